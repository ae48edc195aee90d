package transport

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// ParseEndpoint checks a base URL. An error completes a sentence that starts
// with the URL's name, and does not quote the URL, which may hold a password.
func ParseEndpoint(text string) (*url.URL, error) {
	endpoint, err := parseAbsolute(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(text, "?#") {
		return nil, errors.New("must not have a query or a fragment")
	}
	return endpoint, nil
}

func parseAbsolute(text string) (*url.URL, error) {
	if lower := strings.ToLower(text); !strings.HasPrefix(lower, "https://") && !strings.HasPrefix(lower, "http://") {
		return nil, errors.New("must start with https:// or http://, followed by a host")
	}
	address, err := url.Parse(text)
	switch {
	case err != nil:
		return nil, errors.New("is not a valid URL")
	case address.Hostname() == "":
		return nil, errors.New("has no host")
	case address.User != nil:
		return nil, errors.New("must not hold a username or a password, which have settings of their own")
	}
	if _, err := strconv.ParseUint(port(address), 10, 16); err != nil {
		return nil, errors.New("has a port that is out of range")
	}
	return address, nil
}

// RelativePath gives the escaped path of an address, relative to the server of a request,
// if it lies under that server's path. The host is not compared, because a
// server behind a proxy often does not know its public name.
func (c *Client) RelativePath(request Request, address *url.URL) (escapedPath string, ok bool) {
	return pathUnder(cmp.Or(c.servers[c.routeOf(request).Server], c.endpoint), address)
}

func pathUnder(base, address *url.URL) (escapedPath string, ok bool) {
	rest, ok := strings.CutPrefix(address.EscapedPath(), base.EscapedPath())
	if !ok || rest != "" && rest[0] != '/' {
		return "", false
	}
	return rest, true
}

// SameOrigin reports whether two addresses have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

// SameHost is SameOrigin, but for a step between http and https on their usual ports.
func SameHost(a, b *url.URL) bool {
	return strings.EqualFold(a.Hostname(), b.Hostname()) && (port(a) == port(b) || a.Port() == "" && b.Port() == "")
}

func port(address *url.URL) string {
	if address.Scheme == "https" {
		return cmp.Or(address.Port(), "443")
	}
	return cmp.Or(address.Port(), "80")
}

func origin(address *url.URL) string { return address.Scheme + "://" + address.Host }

// resolve works out where a request goes.
func resolve(base *url.URL, request Request) (*url.URL, error) {
	reference := request.URL
	if reference == "" {
		path := request.Path
		if path != "" && path[0] != '/' && path[0] != '?' {
			path = "/" + path
		}
		// A server would take such a key for a step to another object.
		if hasDotSegment(path) {
			return nil, errors.New(`"." and ".." cannot be segments of a path`)
		}
		reference = base.String() + path
	}
	address, err := Resolve(base.JoinPath("/"), reference)
	if err != nil {
		return nil, err
	}
	dropParameters(address, func(name, _ string) bool { return request.Query.Has(name) })
	extendQuery(address, request.QueryString())
	return address, nil
}

// Resolve reads an address that a server gave, which may be relative to base.
func Resolve(base *url.URL, reference string) (*url.URL, error) {
	address, err := base.Parse(escapeStrays(strings.TrimSpace(reference)))
	if err != nil {
		return nil, errors.New("the address is not a valid URL")
	}
	if address.Scheme != "https" && address.Scheme != "http" || address.Host == "" {
		return nil, errors.New("the address is not an HTTP URL")
	}
	address.User, address.Fragment, address.RawFragment = nil, "", ""
	return address, nil
}

func hasDotSegment(path string) bool {
	path, _, _ = strings.Cut(path, "?")
	return slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool {
		segment, _ = url.PathUnescape(segment)
		return segment == "." || segment == ".."
	})
}

// escapeStrays escapes the bytes that no URL may hold. Given one in a path,
// net/url would escape the path afresh, and turn a key's %2F into a slash.
func escapeStrays(reference string) string {
	var escaped strings.Builder
	for _, b := range []byte(reference) {
		if b <= ' ' || b >= 0x7f || strings.IndexByte("\"<>\\^`{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// dropParameters leaves the other parameters as they were written: a server's link may be signed.
func dropParameters(address *url.URL, unwanted func(name, value string) bool) {
	pairs := slices.DeleteFunc(strings.Split(address.RawQuery, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return unwanted(unescape(name), unescape(value))
	})
	address.RawQuery = strings.Join(pairs, "&")
}

func addParameters(address *url.URL, query url.Values) {
	extendQuery(address, (&Request{Query: query}).QueryString())
}

func extendQuery(address *url.URL, added string) {
	if address.RawQuery != "" && added != "" {
		address.RawQuery += "&"
	}
	address.RawQuery += added
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
