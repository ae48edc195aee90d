package wire

import (
	"net/url"
	"strconv"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Marshal serialises a body, and names its usual media type.
func Marshal(encoding api.Encoding, document any) (body []byte, mediaType string) {
	switch encoding {
	case api.NoBody:
		return nil, ""
	case api.FormBody:
		form := url.Values{}
		for name, field := range value.Fields(document) {
			addToForm(form, name, field)
		}
		return []byte(form.Encode()), "application/x-www-form-urlencoded"
	case api.MergePatch:
		mediaType = "application/merge-patch+json"
	case api.JSONPatch:
		mediaType = "application/json-patch+json"
	default:
		mediaType = "application/json"
	}
	return []byte(value.JSON(document)), mediaType
}

// addToForm repeats the name for a list of scalars, and uses brackets for anything deeper.
func addToForm(form url.Values, name string, field any) {
	switch field := field.(type) {
	case value.Object:
		for key, child := range field {
			addToForm(form, name+"["+key+"]", child)
		}
	case []any:
		for i, element := range field {
			if _, nested := element.(value.Object); nested {
				addToForm(form, name+"["+strconv.Itoa(i)+"]", element)
			} else {
				addToForm(form, name, element)
			}
		}
	default:
		form.Add(name, value.Text(field))
	}
}

// MergePatch returns the RFC 7386 patch from one object to another.
func MergePatch(before, after value.Object) value.Object {
	patch := value.Object{}
	for name, field := range before {
		if _, kept := after[name]; !kept && field != nil {
			patch[name] = nil
		}
	}
	for name, field := range after {
		was, wasObject := before[name].(value.Object)
		now, isObject := field.(value.Object)
		switch {
		case value.Equal(before[name], field):
		case wasObject && isObject:
			patch[name] = MergePatch(was, now)
		default:
			patch[name] = field
		}
	}
	return patch
}

// JSONPatch returns the RFC 6902 operations from one object to another. Lists are replaced whole.
func JSONPatch(before, after value.Object) []any {
	return patchOperations([]any{}, "", before, after)
}

func patchOperations(operations []any, at string, before, after value.Object) []any {
	for _, name := range value.Names(value.Merge(before, after)) {
		path := at + "/" + value.Place(name)
		field, kept := after[name]
		was, wasObject := before[name].(value.Object)
		now, isObject := field.(value.Object)
		switch {
		case value.Equal(before[name], field):
		case !kept:
			operations = append(operations, value.Object{"op": "remove", "path": path})
		// A server that left an empty object out of its answer has no place to add to.
		case wasObject && isObject && len(was) > 0:
			operations = patchOperations(operations, path, was, now)
		case value.IsEmpty(before[name]):
			operations = append(operations, value.Object{"op": "add", "path": path, "value": field})
		default:
			operations = append(operations, value.Object{"op": "replace", "path": path, "value": field})
		}
	}
	return operations
}
