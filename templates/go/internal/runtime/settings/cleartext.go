package settings

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
)

// refuseCleartext reports a default that would carry credentials over the network unencrypted.
// The address is the template with its variables filled in. Whoever writes http:// themselves has chosen it.
func (v *values) refuseCleartext(name, template, address string) {
	if !isCleartext(address) || slices.Contains(v.decl.TrustedURLs, template) || v.setsScheme(template) {
		return
	}
	v.require(name, fmt.Sprintf("Credentials and headers are not sent to the default, %s, as plain HTTP would show them to the network. "+
		"Give the https:// address, or this one if you accept that.", address))
}

// setsScheme reports whether a template starts with a variable that the user has set.
func (v *values) setsScheme(template string) bool {
	return slices.ContainsFunc(v.decl.Variables, func(variable api.Setting) bool {
		return strings.HasPrefix(template, "{"+wireName(variable)+"}") && v.get(variable.Name) != ""
	})
}

// isCleartext reports whether a URL is plain HTTP to another machine.
func isCleartext(address string) bool {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Scheme != "http" || strings.EqualFold(parsed.Hostname(), "localhost") {
		return false
	}
	ip, err := netip.ParseAddr(parsed.Hostname())
	return err != nil || !ip.Unmap().IsLoopback()
}

// describeEndpoint says where calls go when the endpoint is left out.
func describeEndpoint(decl *api.Provider) string {
	address := decl.Endpoint
	for _, variable := range decl.Variables {
		address = strings.ReplaceAll(address, "{"+wireName(variable)+"}", variable.Default)
	}
	if isCleartext(address) && !slices.Contains(decl.TrustedURLs, decl.Endpoint) {
		return " It must be set when credentials or `headers` are, since the API's own address, `" + decl.Endpoint + "`, is not encrypted."
	}
	return describeDefault(decl.Endpoint)
}
