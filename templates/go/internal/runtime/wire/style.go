package wire

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Pair is a name and a value in a query, a form or a cookie.
type Pair struct {
	Name string
	// pieces stay apart until they are escaped, so that a comma in one differs from a comma between two.
	pieces   []string
	join     string
	reserved bool
}

// Text is the value with nothing escaped.
func (p Pair) Text() string { return strings.Join(p.pieces, p.join) }

// Escaped is the value as a query or a form has it.
func (p Pair) Escaped() string {
	if p.reserved {
		// The other reserved characters would end the value or change it.
		return joinEscaped(p.pieces, p.join, ":/?@!$'()*,=")
	}
	return joinEscaped(p.pieces, p.join, "")
}

// Pairs writes a value for a query, a form or a cookie.
func Pairs(param api.Param, v any) []Pair {
	pair := func(name string, pieces ...string) Pair { return Pair{name, pieces, param.Join, param.Reserved} }
	fields, isObject := v.(value.Object)
	var pairs []Pair
	switch {
	case param.Style == api.AsJSON:
		return []Pair{pair(param.Name, asJSON(v))}
	case param.Style == api.Deep:
		inBrackets(param.Name, v, func(name, text string) { pairs = append(pairs, pair(name, text)) })
	case isObject && param.Style == api.Stringified:
		return []Pair{pair(param.Name, value.JSON(v))}
	case param.Join != "":
		return []Pair{pair(param.Name, piecesOf(v)...)}
	case isObject:
		for _, name := range value.Names(fields) {
			if fields[name] == nil {
				continue
			}
			for _, text := range elementsOf(fields[name]) {
				pairs = append(pairs, pair(name, text))
			}
		}
	default:
		for _, text := range elementsOf(v) {
			pairs = append(pairs, pair(param.Name, text))
		}
	}
	return pairs
}

// inBrackets gives each leaf a name such as a[b][0]. An empty list is a blank, which is how such servers are told to clear one.
func inBrackets(name string, v any, add func(name, text string)) {
	switch v := v.(type) {
	case value.Object:
		for _, key := range value.Names(v) {
			inBrackets(name+"["+key+"]", v[key], add)
		}
	case []any:
		if len(v) == 0 {
			add(name, "")
		}
		for i, element := range v {
			inBrackets(name+"["+strconv.Itoa(i)+"]", element, add)
		}
	default:
		add(name, value.Text(v))
	}
}

// HeaderText writes a value for a header, where nothing is escaped.
func HeaderText(param api.Param, v any) string {
	if param.Style == api.AsJSON {
		return asJSON(v)
	}
	if param.Join != "" {
		return strings.Join(piecesOf(v), param.Join)
	}
	return exploded(v, ",", ",", func(text string) string { return text })
}

// Cookies writes a value as the name=value pairs of a Cookie header.
func Cookies(param api.Param, v any) ([]string, error) {
	var cookies []string
	for _, pair := range Pairs(param, v) {
		// Many servers never unescape a cookie, so what RFC 6265 lets one hold stays as it is.
		text := joinEscaped(pair.pieces, pair.join, "!#$&'()*+/:<=>?@[]^`{|}")
		if param.Style == api.Verbatim {
			if text = pair.Text(); strings.Contains(text, ";") {
				return nil, fmt.Errorf("the value for the cookie %s holds a semicolon, which must be written %%3B", param.Name)
			}
		}
		cookies = append(cookies, escape(pair.Name, "!#$&'*+^`|[]")+"="+text)
	}
	return cookies, nil
}

// escaped is a part of a path that needs no more escaping.
type escaped string

// InPath writes a list or an object for Expand. One that is empty, or has a blank in it, counts as no value.
func InPath(param api.Param, v any) any {
	if value.Fields(v) == nil && value.Elements(v) == nil {
		return v
	}
	if param.Style == api.AsJSON {
		return escaped(escapeKey(value.JSON(v)))
	}
	pieces := piecesOf(v)
	for _, piece := range pieces {
		if piece == "" {
			return nil
		}
	}
	switch {
	case len(pieces) == 0:
		return nil
	case param.Join != "":
		return escaped(joinEscaped(pieces, param.Join, ""))
	case param.Style == api.Label:
		return escaped(exploded(v, ".", ".", escapeKey))
	case param.Style == api.Matrix:
		return escaped(exploded(v, ";"+escapeKey(param.Name)+"=", ";", escapeKey))
	}
	return escaped(exploded(v, ",", ",", escapeKey))
}

// exploded writes a list's elements, or an object's members as name=value, with a separator for each of the two.
func exploded(v any, betweenElements, betweenMembers string, spell func(string) string) string {
	var text strings.Builder
	for i, piece := range piecesOf(v) {
		switch {
		case i == 0:
		case value.Fields(v) == nil:
			text.WriteString(betweenElements)
		case i%2 == 1:
			text.WriteString("=")
		default:
			text.WriteString(betweenMembers)
		}
		text.WriteString(spell(piece))
	}
	return text.String()
}

// piecesOf is a list's elements, or an object's names and values in turn.
func piecesOf(v any) []string {
	fields, isObject := v.(value.Object)
	if !isObject {
		return elementsOf(v)
	}
	var pieces []string
	for _, name := range value.Names(fields) {
		if fields[name] != nil {
			pieces = append(pieces, name, value.Text(fields[name]))
		}
	}
	return pieces
}

func elementsOf(v any) []string {
	elements, isList := v.([]any)
	if !isList {
		return []string{value.Text(v)}
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = value.Text(element)
	}
	return texts
}

// asJSON does not quote a text that is a document already, as jsonencode gives.
func asJSON(v any) string {
	if text, isText := v.(string); isText {
		if document, err := value.Parse(text); err == nil && (value.Fields(document) != nil || value.Elements(document) != nil) {
			return text
		}
	}
	return value.JSON(v)
}

// joinEscaped escapes each piece. Of the separators, only a comma may stand in a URL as it is.
func joinEscaped(pieces []string, join, allowed string) string {
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i] = escape(piece, allowed)
	}
	return strings.Join(texts, escape(join, ","))
}

// escapeKey escapes all that RFC 3986 reserves. url.PathEscape leaves + : @ = & and $, to which servers give meanings.
func escapeKey(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

func escape(text, allowed string) string {
	text = escapeKey(text)
	for _, character := range allowed {
		text = strings.ReplaceAll(text, escapeKey(string(character)), string(character))
	}
	return text
}
