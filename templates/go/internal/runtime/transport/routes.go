package transport

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
)

// Server is a base URL beside the endpoint.
type Server struct {
	URL string
	// Unusable, instead of URL, is why no request can be sent to it.
	Unusable string
}

var placeholder = lazy.Regexp(`\{\+?[^{}]*\}`)

func parseServers(servers map[string]Server) (map[string]*url.URL, error) {
	parsed := map[string]*url.URL{}
	for name, server := range servers {
		if server.Unusable != "" {
			continue
		}
		address, err := ParseEndpoint(server.URL)
		if err != nil {
			return nil, fmt.Errorf("the %s %w", name, err)
		}
		parsed[name] = address
	}
	return parsed, nil
}

// routeOf finds a request's route by the template that it was made from, or else by its address.
func (c *Client) routeOf(request Request) api.Route {
	method := cmp.Or(request.Method, http.MethodGet)
	usual := api.Route{Takes: c.options.Takes}
	switch {
	case len(c.options.Routes) == 0:
		return usual
	case request.Template != "":
		return c.routeByTemplate(method, request.Template, usual)
	case request.URL == "":
		return c.routeByPath(method, request.Path, func(api.Route) bool { return true }, usual)
	}

	address, err := Resolve(c.endpoint.JoinPath("/"), request.URL)
	if err != nil {
		return usual
	}
	for _, name := range append(slices.Sorted(maps.Keys(c.servers)), "") {
		base := cmp.Or(c.servers[name], c.endpoint)
		if path, ok := pathUnder(base, address); ok && SameOrigin(base, address) {
			if route := c.routeByPath(method, path, func(r api.Route) bool { return r.Server == name }, api.Route{}); route.Path != "" {
				return route
			}
		}
	}
	// What else another server has, such as a job, takes what its declared calls do.
	for _, route := range c.options.Routes {
		if base := c.servers[route.Server]; base != nil && SameOrigin(base, address) && !SameOrigin(base, c.endpoint) {
			return route
		}
	}
	return usual
}

// routeByTemplate also finds the call of a handwritten declaration, whose attributes may have other names.
func (c *Client) routeByTemplate(method, template string, fallback api.Route) api.Route {
	shape := placeholder().ReplaceAllString(template, "{}")
	for _, route := range c.options.Routes {
		if route.Method == method && route.Path == template {
			return route
		}
	}
	for _, route := range c.options.Routes {
		if route.Method == method && placeholder().ReplaceAllString(route.Path, "{}") == shape {
			return route
		}
	}
	return fallback
}

// routeByPath gives the route that fits a path with the fewest placeholders.
func (c *Client) routeByPath(method, path string, among func(api.Route) bool, fallback api.Route) api.Route {
	path, _, _ = strings.Cut(path, "?")
	found, fewest := fallback, -1
	for _, route := range c.options.Routes {
		count := strings.Count(route.Path, "{")
		if route.Method == method && among(route) && (fewest < 0 || count < fewest) && pattern(route.Path).MatchString(path) {
			found, fewest = route, count
		}
	}
	return found
}

func pattern(template string) *regexp.Regexp {
	names := placeholder().FindAllString(template, -1)
	var source strings.Builder
	for i, fixed := range placeholder().Split(template, -1) {
		source.WriteString(regexp.QuoteMeta(fixed))
		if i < len(names) && strings.HasPrefix(names[i], "{+") {
			source.WriteString(".+")
		} else if i < len(names) {
			source.WriteString("[^/]+")
		}
	}
	return regexp.MustCompile("^" + source.String() + "$")
}

// baseOf gives the base URL of a route's server, or says why it cannot be called.
func (c *Client) baseOf(route api.Route) (*url.URL, error) {
	if route.Server == "" {
		return c.endpoint, nil
	}
	base := c.servers[route.Server]
	if base == nil {
		return nil, errors.New(cmp.Or(c.options.Servers[route.Server].Unusable, "the provider has no server "+route.Server))
	}
	return base, c.network.admit(base)
}

// ServerOf gives the base URL of a declared call, or "" if it has none.
func (c *Client) ServerOf(method, template string) string {
	base, err := c.baseOf(c.routeOf(Request{Method: method, Template: template}))
	if err != nil {
		return ""
	}
	return base.String()
}

// MayCall returns the error that any request for a declared call would fail with, for want of a setting.
func (c *Client) MayCall(method, template string) error {
	route := c.routeOf(Request{Method: method, Template: template})
	base, err := c.baseOf(route)
	if err == nil {
		_, err = c.sourcesFor(route, base)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, template, err)
	}
	return nil
}

// mayReach refuses a host that the user has not named, once they have named the endpoint.
func (c *Client) mayReach(address *url.URL) error {
	isNamed := func(base *url.URL) bool { return SameHost(base, address) }
	isAllowed := func(host string) bool {
		domain, isWild := strings.CutPrefix(strings.ToLower(host), "*")
		return strings.EqualFold(host, address.Host) || strings.EqualFold(host, address.Hostname()) ||
			isWild && strings.HasSuffix(strings.ToLower(address.Hostname()), domain)
	}
	if !c.options.Confined || isNamed(c.endpoint) ||
		slices.ContainsFunc(slices.Collect(maps.Values(c.servers)), isNamed) || slices.ContainsFunc(c.options.AllowedHosts, isAllowed) {
		return nil
	}
	return fmt.Errorf("the API points to %s, but endpoint is set, so no other host is called unless it is named too; "+
		"if that host belongs to this endpoint, add it to the provider's allowed_hosts", address.Host)
}
