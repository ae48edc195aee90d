package settings

import (
	"cmp"
	"fmt"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

// locateTokens takes the first address that there is: the block's, the environment's or the declared one.
func (v *values) locateTokens(grant *transport.OAuth2, scheme api.Scheme, endpoint string) {
	switch {
	case v.get("token_url") != "" && (v.inBlock("token_url") || !v.inBlock("discovery_url")):
		grant.TokenURL = v.givenIssuer("token_url")
	case v.get("discovery_url") != "":
		grant.DiscoveryURL, grant.ChoseDiscovery = v.givenIssuer("discovery_url"), true
	case scheme.TokenURL != "":
		grant.TokenURL = v.defaultIssuer("token_url", scheme.TokenURL, endpoint)
	case scheme.DiscoveryURL != "":
		grant.DiscoveryURL = v.defaultIssuer("discovery_url", scheme.DiscoveryURL, endpoint)
	default:
		v.require("token_url", "This API does not say where OAuth2 tokens come from.")
	}
}

// locateRefresh leaves the URL empty where refresh tokens go to the token endpoint.
func (v *values) locateRefresh(grant *transport.OAuth2, scheme api.Scheme, endpoint string) {
	issuer := cmp.Or(v.get("token_url"), v.get("discovery_url"))
	switch {
	case v.get("refresh_url") != "":
		grant.RefreshURL = v.givenIssuer("refresh_url")
	case scheme.RefreshURL == "":
	case issuer == "" && grant.RefreshToken != "":
		grant.RefreshURL = v.defaultIssuer("refresh_url", scheme.RefreshURL, endpoint)
	case issuer == "":
		// A password can get the next token too, so a default that may not be used is no fault.
		aside := &values{decl: v.decl, block: v.block}
		if address := aside.defaultIssuer("refresh_url", scheme.RefreshURL, endpoint); !aside.diags.HasError() {
			grant.RefreshURL = address
		}
	// The declared URL belongs to the declared issuer. Another issuer's tokens must not go there.
	case issuer == scheme.TokenURL && originOf(issuer) == originOf(scheme.RefreshURL):
		grant.RefreshURL, _ = v.expand("refresh_url", scheme.RefreshURL)
	}
}

func (v *values) givenIssuer(name string) string {
	given := v.get(name)
	if !strings.Contains(given, "://") && !strings.HasPrefix(given, "/") {
		v.reject(name, "must start with https://, http:// or, for a path on the endpoint's host, a slash")
	}
	address, _ := v.expand(name, given)
	return address
}

func (v *values) defaultIssuer(name, declared, endpoint string) string {
	template := v.followEndpoint(declared, endpoint)
	address, ok := v.expand(name, template)
	switch {
	case ok && v.leavesEndpoint(address, endpoint):
		v.require(name, fmt.Sprintf("OAuth2 tokens come from another host than the endpoint's. As endpoint is set, the default, %s, is not used.", address))
	// The endpoint answers for its own origin.
	case originOf(address) != originOf(endpoint):
		v.refuseCleartext(name, template, address)
	}
	return address
}
