package mock

import (
	"maps"

	"terraform-provider-template/internal/runtime/value"
)

// Place leads to a value in a JSON document. "-" and "0" are the element of a list of one.
type Place []string

func isIndex(segment string) bool { return segment == "-" || segment == "0" }

func (p Place) in(document any) (any, bool) {
	for _, segment := range p {
		if elements := value.Elements(document); isIndex(segment) && len(elements) > 0 {
			document = elements[0]
		} else if field, ok := value.Fields(document)[segment]; ok {
			document = field
		} else {
			return nil, false
		}
	}
	return document, true
}

// put returns a copy of the document with v at the place.
func (p Place) put(document, v any) any {
	switch {
	case len(p) == 0:
		return v
	case isIndex(p[0]):
		return []any{p[1:].put(nil, v)}
	}
	fields := value.Merge(value.Fields(document))
	fields[p[0]] = p[1:].put(fields[p[0]], v)
	return fields
}

// remove returns a copy of the document without the place.
func (p Place) remove(document any) any {
	if _, present := p.in(document); !present || len(p) == 0 || isIndex(p[0]) {
		return document
	}
	fields := maps.Clone(value.Fields(document))
	if len(p) == 1 {
		delete(fields, p[0])
	} else {
		fields[p[0]] = p[1:].remove(fields[p[0]])
	}
	return fields
}

// eachElement changes a value or, if it is a list, everything in it.
func eachElement(v any, change func(any) any) any {
	elements, isList := v.([]any)
	if !isList {
		return change(v)
	}
	changed := make([]any, len(elements))
	for i, element := range elements {
		changed[i] = eachElement(element, change)
	}
	return changed
}

// naming picks one of a field's names. Objects are stored under the create's.
type naming func(Field) Place

func asCreated(f Field) Place { return f.Create }
func asUpdated(f Field) Place { return f.Update }

// rename moves each field from one of its names to another.
func rename(document any, fields []Field, from, to naming) any {
	return convert(document, fields, from, to, func(_ Field, v any) any { return v })
}

// asRead gives a stored object the form that a read has.
func asRead(document any, fields []Field) any {
	return convert(document, fields, asCreated, func(f Field) Place { return f.Read }, func(f Field, v any) any {
		if f.Pick == nil || v == nil {
			return v
		}
		return eachElement(v, func(key any) any { return f.Pick.put(nil, key) })
	})
}

func convert(document any, fields []Field, from, to naming, change func(Field, any) any) any {
	converted := document
	for _, f := range fields {
		converted = from(f).remove(converted)
	}
	for _, f := range fields {
		v, present := from(f).in(document)
		if !present || to(f) == nil {
			continue
		}
		inner := func(v any) any { return convert(v, f.Fields, from, to, change) }
		v = eachElement(v, func(element any) any {
			if !f.InMap {
				return inner(element)
			}
			entries := value.Object{}
			for key, entry := range value.Fields(element) {
				entries[key] = eachElement(entry, inner)
			}
			return entries
		})
		converted = to(f).put(converted, change(f, v))
	}
	return converted
}

// accept keeps what a request may set: its declared properties that are not read-only.
func (s *Spec) accept(document any, schema *Schema) any {
	return s.filter(document, schema, func(property *Schema) bool { return !property.ReadOnly })
}

// show keeps what a response may hold.
func (s *Spec) show(document any, schema *Schema) any {
	return s.filter(document, schema, func(property *Schema) bool { return !property.WriteOnly })
}

func (s *Spec) filter(document any, schema *Schema, keep func(*Schema) bool) any {
	resolved := s.resolve(schema)
	if resolved == nil {
		return document
	}
	if _, isList := document.([]any); isList {
		return eachElement(document, func(element any) any { return s.filter(element, s.elements(schema), keep) })
	}
	fields, isObject := document.(value.Object)
	if !isObject {
		return document
	}
	properties, kept := s.properties(schema), value.Object{}
	for name, field := range fields {
		property, declared := properties[name]
		switch {
		case declared && (property == nil || keep(property)):
			kept[name] = s.filter(field, property, keep)
		case !declared && s.isOpen(resolved):
			kept[name] = s.filter(field, resolved.Values, keep)
		}
	}
	return kept
}

// isOpen reports whether an object is meant to have properties that are not declared.
func (s *Spec) isOpen(schema *Schema) bool {
	for _, alternative := range schema.AnyOf {
		if one := s.resolve(alternative); (one.Type == "" || one.Type == "object") && s.isOpen(one) {
			return true
		}
	}
	return schema.Values != nil || len(s.properties(schema)) == 0
}

// withDefaults fills in the defaults of what an object, and each object in it, leaves out.
func (s *Spec) withDefaults(document any, schema *Schema) any {
	if _, isList := document.([]any); isList {
		return eachElement(document, func(element any) any { return s.withDefaults(element, s.elements(schema)) })
	}
	fields, isObject := document.(value.Object)
	if schema = s.resolve(schema); !isObject || schema == nil {
		return document
	}
	filled := value.Merge(fields)
	for name, property := range schema.Properties {
		if field, present := fields[name]; present {
			filled[name] = s.withDefaults(field, property)
		} else if property != nil && property.Default != nil {
			filled[name] = property.Default
		}
	}
	return filled
}
