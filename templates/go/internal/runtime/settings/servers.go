package settings

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

// servers locates the servers beside the endpoint. One whose default cannot be used fails only the calls that need it.
func (v *values) servers(endpoint string, hasSecrets bool) map[string]transport.Server {
	servers := map[string]transport.Server{}
	for _, server := range v.decl.Servers {
		if v.get(server.Setting) != "" || !v.block[server.Setting].IsNull() {
			servers[server.Setting] = transport.Server{URL: v.baseURL(server.Setting, "")}
			continue
		}
		aside := &values{decl: v.decl, block: v.block}
		located := transport.Server{URL: aside.defaultServer(server, endpoint, hasSecrets)}
		if aside.diags.HasError() {
			located = transport.Server{Unusable: strings.TrimSuffix(aside.diags.Errors()[0].Detail(), ".")}
		}
		servers[server.Setting] = located
	}
	return servers
}

func (v *values) defaultServer(server api.Server, endpoint string, hasSecrets bool) string {
	if strings.HasPrefix(server.URL, "/") {
		return v.besideEndpoint(server, endpoint)
	}
	if server.URL == "" {
		v.require(server.Setting, "This call goes to a server that has no default address.")
		return ""
	}
	if address, _ := (&values{decl: v.decl, block: v.block}).expand(server.Setting, server.URL); v.leavesEndpoint(address, endpoint) {
		v.require(server.Setting, fmt.Sprintf("This call goes to another server than the endpoint. As endpoint is set, its default, %s, is not used.", server.URL))
		return ""
	}
	address := v.baseURL(server.Setting, server.URL)
	getsSecrets := func(route api.Route) bool {
		return route.Server == server.Setting && (!route.Open || len(route.Takes) > 0)
	}
	if hasSecrets && originOf(address) != originOf(endpoint) && slices.ContainsFunc(v.decl.Routes, getsSecrets) {
		v.refuseCleartext(server.Setting, server.URL, address)
	}
	return address
}

// besideEndpoint moves a server on the endpoint's host along with the endpoint, where it is clear how.
func (v *values) besideEndpoint(server api.Server, endpoint string) string {
	own, _ := v.expand(server.Setting, strings.TrimRight(server.URL, "/"))
	usual, _ := v.expand(server.Setting, server.Beside)
	endpoint = strings.TrimRight(strings.TrimSpace(endpoint), "/")
	_, path := splitHost(endpoint)
	switch rest, isBelow := strings.CutPrefix(own+"/", usual+"/"); {
	case own != "" && strings.HasSuffix(path, own):
		return endpoint
	case isBelow:
		return endpoint + "/" + rest
	case path == "" || strings.HasSuffix(path, usual):
		return strings.TrimSuffix(endpoint, path) + strings.TrimSuffix(path, usual) + own
	}
	// A sandbox may differ from production in its path alone.
	v.require(server.Setting, fmt.Sprintf("This call goes to %s in the place of the usual %s, which the endpoint does not end in.", server.URL, usual))
	return ""
}

// leavesEndpoint reports whether a default would take a run that names its endpoint to another host, which may be production.
func (v *values) leavesEndpoint(address, endpoint string) bool {
	base, err := url.Parse(strings.TrimSpace(endpoint))
	if v.get("endpoint") == "" || endpoint == "" || err != nil {
		return false
	}
	target, err := transport.Resolve(base, address)
	return err != nil || !transport.SameHost(base, target)
}

// allowedHosts reads the hosts that the API may point to.
func (v *values) allowedHosts() []string {
	hosts := v.words("allowed_hosts", nil)
	isMalformed := func(host string) bool {
		return strings.ContainsAny(strings.TrimPrefix(host, "*."), "/*@") && host != "*"
	}
	if slices.ContainsFunc(hosts, isMalformed) {
		v.reject("allowed_hosts", "must list hosts, such as files.example.com or *.example.com, with no scheme or path")
	}
	return hosts
}
