package wire

import (
	"net/url"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
)

// bareLiteral matches the keys that OData writes without quotes: a number, a GUID, a date or a time.
var bareLiteral = lazy.Regexp(`^(-?\d+(\.\d+)?|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-][\d:]+))?)$`)

// keyPlace is where a placeholder stands in a path, as far as OData cares.
type keyPlace int

const (
	plain keyPlace = iota
	// quoted is things('{id}') or things(a='{a}').
	quoted
	// alone is things({id}), where the quotes are part of the value's spelling.
	alone
	// named is things(a={a}).
	named
)

// placeBetween judges a placeholder by the parts of its template before and after it.
func placeBetween(before, after string) keyPlace {
	segment := before[strings.LastIndex(before, "/")+1:]
	switch {
	case !strings.Contains(segment, "(") || strings.Contains(segment, ")"):
		return plain
	case strings.HasSuffix(before, "'") && strings.HasPrefix(after, "'"):
		return quoted
	case strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")"):
		return alone
	case strings.HasSuffix(before, "="):
		return named
	}
	return plain
}

// escape spells a value for its place, with the path's own escaping. It fails for one that would end the key early.
func (p keyPlace) escape(v any) (string, bool) {
	text := value.Text(v)
	_, isText := v.(string)
	switch {
	case p == quoted:
		return escapeKey(strings.ReplaceAll(text, "'", "''")), true
	case p == alone && isText && !bareLiteral().MatchString(text):
		return "'" + escapeKey(strings.ReplaceAll(text, "'", "''")) + "'", true
	}
	return url.PathEscape(text), p != named || !strings.ContainsAny(text, "',()=")
}

// unquote undoes OData's part of escape.
func (p keyPlace) unquote(text string) string {
	if p == alone && len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return quoted.unquote(text[1 : len(text)-1])
	}
	if p == quoted {
		return strings.ReplaceAll(text, "''", "'")
	}
	return text
}
