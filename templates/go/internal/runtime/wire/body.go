package wire

import (
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Marshal serialises a body, and names its usual media type. The fields are those of a form.
func Marshal(encoding api.Encoding, document any, fields ...api.Param) (body []byte, mediaType string) {
	switch encoding {
	case api.NoBody:
		return nil, ""
	case api.FormBody:
		return Form(fields, value.Fields(document)), "application/x-www-form-urlencoded"
	case api.MergePatch:
		mediaType = "application/merge-patch+json"
	case api.JSONPatch:
		mediaType = "application/json-patch+json"
	default:
		mediaType = "application/json"
	}
	return []byte(value.JSON(document)), mediaType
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
//
// The two objects have only what changes. Held is the server's whole document, since a member has to be there to be
// replaced or removed, and to add an object that is there would erase its other members.
func JSONPatch(before, after, held value.Object) []any {
	return patchOperations([]any{}, "", before, after, held)
}

func patchOperations(operations []any, at string, before, after, held value.Object) []any {
	for _, name := range value.Names(value.Merge(before, after)) {
		path := at + "/" + value.Place(name)
		field, kept := after[name]
		was, wasObject := before[name].(value.Object)
		now, isObject := field.(value.Object)
		there, holdsObject := held[name].(value.Object)
		// A server may leave out what is zero. Any other value that it does not show is hidden, and there all the same.
		_, isShown := held[name]
		isAbsent := !isShown && isAllZero(before[name])
		switch {
		case value.Equal(before[name], field), !kept && isAbsent:
		case !kept:
			operations = append(operations, value.Object{"op": "remove", "path": path})
		case isObject && (len(there) > 0 || wasObject && len(was) > 0 && (holdsObject || !isAbsent)):
			operations = patchOperations(operations, path, was, now, there)
		case isAbsent || value.IsEmpty(before[name]):
			operations = append(operations, value.Object{"op": "add", "path": path, "value": field})
		default:
			operations = append(operations, value.Object{"op": "replace", "path": path, "value": field})
		}
	}
	return operations
}

func isAllZero(v any) bool {
	fields, isObject := v.(value.Object)
	for _, field := range fields {
		if !isAllZero(field) {
			return false
		}
	}
	return isObject || value.IsZero(v)
}

// SetBy makes every operation of a JSON Patch that sets a member the given one, which is add or replace.
func SetBy(op string, operations []any) {
	for _, operation := range operations {
		if fields := value.Fields(operation); fields["op"] != "remove" {
			fields["op"] = op
		}
	}
}
