package transport

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
)

// namedSource is a source under the name by which routes take it.
type namedSource struct {
	source
	name string
}

// sourcesFor chooses the credentials of a call to a server.
func (c *Client) sourcesFor(route api.Route, base *url.URL) ([]source, error) {
	where := func(holds func(name string) bool) []namedSource {
		return slices.DeleteFunc(slices.Clone(c.sources), func(s namedSource) bool { return !holds(s.name) })
	}
	reach := c.options.Credentials.Reach
	taken := where(func(name string) bool { return slices.Contains(route.Takes, name) })
	isMet := slices.ContainsFunc(taken, func(s namedSource) bool { return reach[s.name] != api.Everywhere })
	atEndpoint := SameOrigin(base, c.endpoint)
	switch {
	case isMet && atEndpoint:
		taken = append(taken, where(func(name string) bool { return reach[name] == api.Everywhere })...)
	case isMet || route.Open:
	// Specs often list too few schemes, and without credentials an API may say that a private object is not there.
	case atEndpoint || len(route.Takes) == 0:
		taken = where(func(name string) bool { return reach[name] != api.OnlyWhereTaken })
	case len(taken) == 0 && len(c.sources) > 0 && len(c.options.SecretHeaders) == 0 && c.options.TLS.ClientCertificate == "":
		return nil, fmt.Errorf("%s takes other credentials than the endpoint does; set the provider's %s", base.Host, describeNames(route.Takes))
	}
	return firstAtEachPlace(taken), nil
}

func firstAtEachPlace(all []namedSource) []source {
	var sources []source
	claimed := map[credential]bool{}
	for _, named := range all {
		held := named.held()
		if place := (credential{in: held.in, name: strings.ToLower(held.name)}); !claimed[place] {
			claimed[place] = true
			sources = append(sources, named.source)
		}
	}
	return sources
}

func describeNames(names []string) string {
	var arguments []string
	for _, name := range names {
		switch name {
		case api.BasicName, api.DigestName:
			name = "username and password"
		case api.OAuth2Name:
			name = "client_id and client_secret"
		}
		arguments = append(arguments, name)
	}
	return strings.Join(slices.Compact(arguments), ", or ")
}

// isAnonymous reports whether a call shows nothing of the user's: no header of theirs, and no client certificate.
func (c *call) isAnonymous() bool {
	return c.away || c.route.Open && len(c.route.Takes) == 0 && !SameOrigin(c.base, c.endpoint)
}

// dropOpenness gives an open call the endpoint's credentials, once the endpoint's host has asked for some.
func (c *call) dropOpenness() bool {
	if !c.route.Open || len(c.chosen) > 0 || !SameOrigin(c.base, c.endpoint) {
		return false
	}
	c.route.Open = false
	c.chosen, _ = c.sourcesFor(c.route, c.base)
	return len(c.chosen) > 0
}
