package engine

import (
	"errors"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// objectIn finds the object in a response: where the declaration puts it, or
// else wherever its fields are, since specs often misstate their envelopes.
func objectIn(body any, call *api.Call, attributes []api.Attribute) (any, bool) {
	if isOneOfSeveral(body, call.Unwrap) {
		return nil, false
	}
	declared, present := value.At(body, call.Unwrap)
	if slices.ContainsFunc(attributes, func(a api.Attribute) bool { return a.Has(api.Whole) && wire.IsReturned(&a) }) {
		return declared, present && body != nil
	}

	best, bestScore := declared, fieldsFound(attributes, declared)
	// The level outside has fields of the object too, so it would be a rival.
	if bestScore > 0 && len(call.Beside) > 0 {
		return withBeside(declared, body, call), true
	}
	candidates := []any{body}
	for _, name := range value.Names(value.Fields(body)) {
		// A field of the object itself is no envelope.
		if !isField(attributes, name) || bestScore <= 1 && !holdsObject(attributes, name) {
			inner := value.Fields(body)[name]
			candidates = append(candidates, inner)
			// A second envelope holds nothing but the object.
			if names := value.Names(value.Fields(inner)); len(names) == 1 && !isField(attributes, names[0]) {
				candidates = append(candidates, value.Fields(inner)[names[0]])
			}
		}
	}
	// An envelope's own "status" or "id" may pass for one field of the object, but not for several.
	if bestScore <= 1 {
		for _, candidate := range candidates {
			if only := value.Elements(candidate); len(only) == 1 {
				candidate = only[0]
			}
			if score := fieldsFound(attributes, candidate); score > bestScore {
				best, bestScore = candidate, score
			}
		}
	}
	if bestScore == 0 {
		return nil, false
	}
	return withBeside(best, body, call), true
}

// withBeside adds to an object its fields that lie outside its envelope. The level nearest to the object goes first.
func withBeside(object, body any, call *api.Call) any {
	if len(call.Beside) == 0 {
		return object
	}
	fields := value.Merge(value.Fields(object))
	for _, segment := range value.Segments(call.Unwrap) {
		for _, name := range call.Beside {
			if v, ok := value.Fields(body)[name]; ok {
				fields[name] = v
			}
		}
		body = value.Fields(body)[segment]
	}
	return fields
}

// elementIn takes off the envelope that a list's element has, if it is that of the object's read.
func elementIn(element any, r *api.Resource) any {
	if r.Read == nil || len(r.Read.Match) > 0 || r.Read.Unwrap == "" {
		return element
	}
	segments := value.Segments(r.Read.Unwrap)
	holder := segments[len(segments)-1]
	inner := value.Fields(element)[holder]
	if isField(r.Attributes, holder) || fieldsFound(r.Attributes, inner) == 0 {
		return element
	}
	return withBeside(inner, element, &api.Call{Unwrap: holder, Beside: r.Read.Beside})
}

// isOneOfSeveral reports whether what should be a list of one holds more. Its first element may then be anybody's.
func isOneOfSeveral(body any, place string) bool {
	segments := value.Segments(place)
	if len(segments) == 0 || segments[len(segments)-1] != "0" {
		return false
	}
	list, _ := value.At(body, strings.TrimSuffix(strings.TrimSuffix(place, "0"), "/"))
	return len(value.Elements(list)) > 1
}

func fieldsFound(attributes []api.Attribute, document any) int {
	found := 0
	for name := range value.Fields(document) {
		if isField(attributes, name) {
			found++
		}
	}
	return found
}

func isField(attributes []api.Attribute, property string) bool {
	return fieldFor(attributes, property) != nil
}

func holdsObject(attributes []api.Attribute, property string) bool {
	a := fieldFor(attributes, property)
	return a.Type == api.Object || a.Elem != nil || a.IsFreeForm() || a.Pick != "" || len(value.Segments(a.ReadPlace())) > 1
}

// fieldFor returns an attribute that is read from a property of the object.
func fieldFor(attributes []api.Attribute, property string) *api.Attribute {
	for i := range attributes {
		a := &attributes[i]
		if a.Has(api.Variant) {
			if field := fieldFor(a.Attributes, property); field != nil {
				return field
			}
		} else if wire.IsReturned(a) && value.Segments(a.ReadPlace())[0] == property {
			return a
		}
	}
	return nil
}

var errNoList = errors.New("the response holds no list")

// listIn finds the elements in a page. What is absent from a list counts as deleted,
// so an answer that may be something other than an empty list is an error.
func listIn(body any, place string) ([]any, error) {
	declared, present := value.At(body, place)
	if elements, ok := declared.([]any); ok {
		return elements, nil
	}
	if elements, ok := body.([]any); ok {
		return elements, nil
	}
	fields, isObject := body.(value.Object)
	if saysFailed(body, nil) || isObject && slices.ContainsFunc([]string{"error", "errors", "error_code", "errorCode"}, func(name string) bool {
		return !value.IsZero(fields[name])
	}) {
		return nil, errNoList
	}
	if present && value.IsEmpty(declared) {
		return nil, nil
	}

	var lists [][]any
	for _, name := range value.Names(fields) {
		if elements, ok := fields[name].([]any); ok && name != "errors" && name != "messages" && name != "links" {
			lists = append(lists, elements)
		}
	}
	if place != "" && !present && isObject && fields["message"] == nil {
		// Many servers leave an empty list out. But objects in another place may be the list itself.
		if !slices.ContainsFunc(lists, func(list []any) bool { return len(list) > 0 && value.Fields(list[0]) != nil }) {
			return nil, nil
		}
	}
	if len(lists) != 1 {
		return nil, errNoList
	}
	return lists[0], nil
}
