package freeform

import (
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

var anything = &api.Attribute{Type: api.Dynamic}

// place leads to one value in a holder, by keys and positions.
type place []string

// exact spells a place so that it can mean no other: a dot inside a key is written `\.`.
func (p place) exact() string {
	escaped := make([]string, len(p))
	for i, segment := range p {
		escaped[i] = strings.ReplaceAll(segment, ".", `\.`)
	}
	return strings.Join(escaped, ".")
}

// spell gives the simplest text that leads to a place, in a document that lacks it.
func (p place) spell(a *api.Attribute, document any) string {
	if simple := strings.Join(p, "."); slices.Equal(resolve(a, document, simple), p) {
		return simple
	}
	return p.exact()
}

func isOpen(a *api.Attribute) bool { return a.Type == api.Dynamic || isJSON(a) }

// inside describes what a value holds under a key or a position, or is nil if it holds nothing there.
func inside(a *api.Attribute, segment string) *api.Attribute {
	switch {
	case isOpen(a):
		return anything
	case a.Type == api.Object:
		return api.Find(a.Attributes, segment)
	}
	return a.Elem
}

// opened gives a value with each JSON string in it decoded.
func opened(a *api.Attribute, v any) any {
	return eachJSON(a, v, func(v any) any {
		if text, isText := v.(string); isText {
			if document, err := value.Parse(text); err == nil {
				return document
			}
		}
		return v
	})
}

// closed undoes opened.
func closed(a *api.Attribute, document any) any {
	return eachJSON(a, document, func(v any) any {
		if !value.IsKnown(v) {
			return value.Unknown
		}
		return value.JSON(v)
	})
}

func eachJSON(a *api.Attribute, v any, change func(any) any) any {
	if v == nil || a == nil || a.Type == api.Dynamic {
		return v
	}
	if isJSON(a) {
		return change(v)
	}
	switch v := v.(type) {
	case value.Object:
		entries := value.Object{}
		for key, entry := range v {
			entries[key] = eachJSON(inside(a, key), entry, change)
		}
		return entries
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = eachJSON(a.Elem, element, change)
		}
		return elements
	}
	return v
}

// resolve reads a dotted path within a document, or gives nil. Keys may have dots of their own, so the path follows
// what is there. The rest is one key where the type says so or other keys have dots, and else a key at each dot.
func resolve(a *api.Attribute, document any, path string) place {
	const dot = "\x00"
	isExact := strings.Contains(path, `\.`)
	rest := strings.Split(strings.ReplaceAll(path, `\.`, dot), ".")
	var at place
	for len(rest) > 0 {
		count := 1
		if _, isList := document.([]any); !isExact && !isList && (a.Type == api.Map || isOpen(a)) {
			count = keyLength(a, value.Fields(document), rest)
		}
		segment := strings.ReplaceAll(strings.Join(rest[:count], "."), dot, ".")
		if a = inside(a, segment); a == nil || segment == "" {
			return nil
		}
		document, _ = value.At(document, value.Place(segment))
		at, rest = append(at, segment), rest[count:]
	}
	// Some APIs hold every value of a map as a list of one.
	if a.Type == api.List || a.Type == api.Set {
		a, at = a.Elem, append(at, "0")
	}
	if a.Elem != nil || a.Type == api.Object {
		return nil
	}
	return at
}

// keyLength counts the words at the start of a path that make up the next key.
func keyLength(a *api.Attribute, entries value.Object, words []string) int {
	for count := len(words) - 1; count > 0; count-- {
		switch entries[strings.Join(words[:count], ".")].(type) {
		case value.Object, []any:
			return count
		}
	}
	next := inside(a, "")
	hasDots := slices.ContainsFunc(value.Names(entries), func(key string) bool { return strings.Contains(key, ".") })
	_, notPosition := strconv.Atoi(words[len(words)-1])
	switch {
	case next.Type == api.Map || isOpen(next) && !hasDots:
		return 1
	case notPosition == nil && len(words) > 1 && (isOpen(next) || next.Elem != nil):
		return len(words) - 1
	}
	return len(words)
}

// with returns a document with a secret at a place, and whether there can be such a place. In a list it is inserted.
func with(a *api.Attribute, document any, at place, v any) (any, bool) {
	if len(at) == 0 {
		if text, isText := v.(string); isText && !isOpen(a) && a.Type != api.String {
			return wire.FromText(a, text)
		}
		return v, true
	}
	elements, isList := document.([]any)
	entries, isObject := document.(value.Object)
	switch {
	case value.IsUnknown(document):
		return document, true
	case isList || document == nil && (a.Type == api.List || a.Type == api.Set || isOpen(a) && at[0] == "0"):
		i, err := strconv.Atoi(at[0])
		if err != nil || i < 0 || i > len(elements) {
			return nil, false
		}
		if elements = slices.Clone(elements); len(at) == 1 || i == len(elements) {
			elements = slices.Insert(elements, i, nil)
		}
		var fits bool
		elements[i], fits = with(inside(a, at[0]), elements[i], at[1:], v)
		return elements, fits
	case isObject || document == nil:
		entry, fits := with(inside(a, at[0]), entries[at[0]], at[1:], v)
		return value.Merge(entries, value.Object{at[0]: entry}), fits
	}
	return nil, false
}

// valueAt returns what a document has at a place.
func valueAt(document any, at place) any {
	for _, segment := range at {
		document, _ = value.At(document, value.Place(segment))
	}
	return document
}
