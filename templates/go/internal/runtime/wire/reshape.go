package wire

import (
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Reshape reads a field that a response gives in another shape than a request takes, in the ways in which the two
// usually differ. It returns nil if none fits.
func Reshape(a *api.Attribute, field any) any {
	v, _ := decoder{}.value(a, reshaped(a, field), nil)
	return v
}

func reshaped(a *api.Attribute, field any) any {
	fields, isObject := field.(value.Object)
	elements, isList := field.([]any)
	switch {
	case a.IsFreeForm():
		return field
	case a.Type == api.Object && !isObject && !isList && api.Find(a.Attributes, "id") != nil:
		return value.Object{"id": field}
	case a.Type == api.Map && isList:
		entries := value.Object{}
		for _, element := range elements {
			key, v := firstOf(value.Fields(element), "key", "name"), value.Fields(element)["value"]
			if key == nil || v == nil {
				return field
			}
			entries[value.Text(key)] = v
		}
		return entries
	case a.Type == api.Object || a.Type == api.Map:
		return field
	case a.Elem != nil:
		return reshapedElements(a.Elem, field)
	case isList && a.Type == api.String:
		texts := make([]string, len(elements))
		for i, element := range elements {
			text, ok := scalar(api.String, reshaped(a, element))
			if !ok {
				return field
			}
			texts[i] = value.Text(text)
		}
		return strings.Join(texts, ",")
	case isObject:
		if key := firstOf(fields, "id", "value", "key", "slug", "name"); key != nil {
			return key
		}
	}
	return field
}

func reshapedElements(element *api.Attribute, field any) any {
	var elements []any
	switch field := field.(type) {
	case string:
		for text := range strings.SplitSeq(field, ",") {
			elements = append(elements, reshaped(element, strings.TrimSpace(text)))
		}
	case []any:
		for _, one := range field {
			elements = append(elements, reshaped(element, one))
		}
	case value.Object:
		key := api.Find(element.Attributes, "key")
		if key == nil {
			key = api.Find(element.Attributes, "name")
		}
		if key == nil || api.Find(element.Attributes, "value") == nil {
			return nil
		}
		for _, name := range value.Names(field) {
			elements = append(elements, value.Object{key.ReadPlace(): name, "value": field[name]})
		}
	default:
		return field
	}
	return elements
}

func firstOf(fields value.Object, names ...string) any {
	for _, name := range names {
		if fields[name] != nil {
			return fields[name]
		}
	}
	return nil
}
