package transport

import (
	"maps"
	"net/url"
	"slices"
	"strings"
)

// AddQuery adds a value to the query, with its spelling in the address.
func (r *Request) AddQuery(name, text, escaped string) {
	r.Query.Add(name, text)
	if escaped != queryEscape(text) {
		spellings := map[string]string{}
		maps.Copy(spellings, r.Escaped)
		spellings[name+"="+text], r.Escaped = escaped, spellings
	}
}

// QueryString is the query as it is sent. A value with no name stands alone.
func (r *Request) QueryString() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r.Query)) {
		for _, text := range r.Query[name] {
			pair, isSpelled := r.Escaped[name+"="+text]
			if !isSpelled {
				pair = queryEscape(text)
			}
			if name != "" {
				pair = queryEscape(name) + "=" + pair
			}
			pairs = append(pairs, pair)
		}
	}
	return strings.Join(pairs, "&")
}

// queryEscape writes a space as %20, which every server reads. Not every one reads a plus sign.
func queryEscape(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}
