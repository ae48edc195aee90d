package mock

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// form holds the values of a query, a form or the cookies by name. They are still escaped, so that separators show.
type form map[string][]string

func parseForm(text, between string) form {
	pairs := form{}
	for pair := range strings.SplitSeq(text, between) {
		if name, escaped, _ := strings.Cut(strings.TrimSpace(pair), "="); pair != "" {
			pairs[unescaped(name)] = append(pairs[unescaped(name)], escaped)
		}
	}
	return pairs
}

func unescaped(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

var errNoJSON = errors.New("it is not JSON")

// decodeParameter reads a parameter as its style has it.
func (s *Spec) decodeParameter(r *request, p Parameter) (v any, given bool, err error) {
	switch {
	case p.Whole && r.URL.RawQuery != "":
		return s.field(form{p.Name: {r.URL.RawQuery}}, p.Name, p.Spelling, p.Schema)
	case p.In == "query":
		pairs := parseForm(r.URL.RawQuery, "&")
		for _, other := range r.route.Parameters {
			if other.In == "query" && other.Name != p.Name {
				delete(pairs, other.Name)
			}
		}
		return s.field(pairs, p.Name, p.Spelling, p.Schema)
	case p.In == "cookie":
		return s.field(parseForm(strings.ReplaceAll(r.Header.Get("Cookie"), "+", "%2B"), ";"), p.Name, p.Spelling, p.Schema)
	}
	text, given := r.parameter(p.In, p.Name)
	if !given || !s.isComposite(p.Schema) && (p.Style != "json" || p.In == "path") {
		return s.typed(text, p.Schema), given, nil
	}
	if p.Style == "json" || p.Separator != "" {
		return s.field(form{p.Name: {strings.ReplaceAll(url.QueryEscape(text), "%2C", ",")}}, p.Name, p.Spelling, p.Schema)
	}
	between := map[string]string{"label": ".", "matrix": ";"}[p.Style]
	pieces := strings.Split(text, cmp.Or(between, ","))
	pairs := form{}
	for i, piece := range pieces {
		name, member, isNamed := strings.Cut(piece, "=")
		if !isNamed || s.elements(p.Schema) != nil && (p.Style != "matrix" || i == 0) {
			name, member = p.Name, piece
		}
		pairs[name] = append(pairs[name], url.QueryEscape(member))
	}
	return s.field(pairs, p.Name, Spelling{}, p.Schema)
}

// key reads a parameter that stands for one object, which a list of one does too.
func (s *Spec) key(r *request, p Parameter) (any, bool) {
	v, given, _ := s.decodeParameter(r, p)
	if keys := value.Elements(v); len(keys) == 1 {
		return keys[0], true
	}
	if text, isPlain := r.parameter(p.In, p.Name); isPlain && (!given || value.Fields(v) != nil) {
		return text, true
	}
	return v, given
}

// isDefined reports whether the spec says all of how a parameter is written, so that a value can be judged.
func (s *Spec) isDefined(p Parameter) bool {
	switch {
	case p.In == "path":
		// A key is one value, whatever its schema says.
		return !s.isComposite(p.Schema)
	case p.Style == "json" || p.Style == "deepObject":
		return true
	case s.isObject(p.Schema):
		return len(s.properties(p.Schema)) > 0
	}
	return !s.isComposite(s.elements(p.Schema))
}

func (s *Spec) isComposite(schema *Schema) bool {
	return s.elements(schema) != nil || s.isObject(schema)
}

func (s *Spec) isObject(schema *Schema) bool {
	return len(s.properties(schema)) > 0 || s.resolve(schema) != nil && s.resolve(schema).Type == "object"
}

// field takes one value out of some pairs.
func (s *Spec) field(pairs form, name string, how Spelling, schema *Schema) (any, bool, error) {
	texts := pairs[name]
	delete(pairs, name)
	var v any
	switch {
	case how.Style == "deepObject":
		if len(texts) > 1 || len(texts) == 1 && texts[0] != "" && s.resolve(schema) != nil && s.resolve(schema).Type == "array" {
			return nil, true, errors.New("its elements must be in brackets")
		}
		own := form{}
		for key, values := range pairs {
			if strings.HasPrefix(key, name+"[") {
				own["v"+key[len(name):]] = values
				delete(pairs, key)
			}
		}
		if len(texts) > 0 {
			own["v"] = texts
		}
		v = bracketed(own)["v"]
	case len(texts) > 1 && (how.Separator != "" || how.Style == "json"):
		return nil, true, errors.New("it must be sent once")
	case len(texts) == 1 && how.Style == "json":
		document, err := value.Parse(unescaped(texts[0]))
		if err != nil {
			return nil, true, errNoJSON
		}
		return document, true, nil
	case len(texts) == 1 && how.Separator != "" && s.isComposite(schema):
		v = s.split(texts[0], how.Separator, schema)
	case len(texts) > 0:
		v = repeated(texts)
	case how.Style != "json" && how.Separator == "" && s.isObject(schema):
		members := value.Object{}
		for key, values := range pairs {
			if _, declared := s.properties(schema)[key]; declared || len(s.properties(schema)) == 0 {
				members[key] = repeated(values)
				delete(pairs, key)
			}
		}
		if len(members) > 0 {
			v = members
		}
	}
	if v == nil {
		return nil, false, nil
	}
	return s.typed(v, schema), true, nil
}

// split reads a list, or an object's names and values in turn. A server takes an escaped comma for a separator too, if it sees no other.
func (s *Spec) split(text, separator string, schema *Schema) any {
	pieces := strings.Split(unescaped(text), separator)
	if separator == "," && strings.Contains(text, ",") {
		pieces = strings.Split(text, ",")
		for i, piece := range pieces {
			pieces[i] = unescaped(piece)
		}
	}
	if text == "" {
		pieces = nil
	}
	elements, members := []any{}, value.Object{}
	for i, piece := range pieces {
		if elements = append(elements, piece); i%2 == 1 {
			members[pieces[i-1]] = piece
		}
	}
	if s.elements(schema) != nil {
		return elements
	}
	return members
}

func repeated(texts []string) any {
	if len(texts) == 1 {
		return unescaped(texts[0])
	}
	elements := make([]any, len(texts))
	for i, text := range texts {
		elements[i] = unescaped(text)
	}
	return elements
}

// bracketed reads a[b]=1 as an object, and a repeated name as a list.
func bracketed(pairs form) value.Object {
	var document any = value.Object{}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		names := strings.Split(strings.ReplaceAll(strings.TrimSuffix(name, "[]"), "]", ""), "[")
		document = setIn(document, names, repeated(pairs[name]))
	}
	return value.Fields(document)
}

// decodeForm reads each field as its encoding says, and the others by their brackets.
func (s *Spec) decodeForm(pairs form, encodings map[string]Spelling, schema *Schema) (value.Object, error) {
	properties := s.properties(schema)
	plain := form{}
	for name, texts := range pairs {
		head, _, _ := strings.Cut(name, "[")
		_, isProperty := properties[head]
		_, isItself := properties[name]
		_, isEncoded := encodings[head]
		if _, hasOwn := encodings[name]; (isProperty || isItself) && !isEncoded && !hasOwn {
			plain[name] = texts
			delete(pairs, name)
		}
	}
	document := value.Object{}
	for _, name := range slices.Sorted(maps.Keys(encodings)) {
		v, given, err := s.field(pairs, name, encodings[name], properties[name])
		if err != nil {
			return nil, fmt.Errorf("the field %s: %w", name, err)
		} else if given {
			document[name] = v
		}
	}
	maps.Copy(plain, pairs)
	for name, texts := range plain {
		// A field's own name may have brackets.
		if _, isItself := properties[name]; isItself && strings.Contains(name, "[") {
			document[name] = s.typed(repeated(texts), properties[name])
			delete(plain, name)
		}
	}
	for name, v := range bracketed(plain) {
		document[name] = s.typed(v, cmp.Or(properties[name], s.valuesOf(schema)))
	}
	return document, nil
}

func (s *Spec) valuesOf(schema *Schema) *Schema {
	if resolved := s.resolve(schema); resolved != nil {
		return resolved.Values
	}
	return nil
}
