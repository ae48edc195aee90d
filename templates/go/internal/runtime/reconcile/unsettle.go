package reconcile

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// namingFields are the inputs, besides keys, from which servers derive slugs, URLs and full names.
var namingFields = []string{"name", "slug", "title", "path", "username"}

var separators = regexp.MustCompile(`[^\p{L}\p{N}]+`)

// unsettle makes unknown the outputs that an update will move. All others keep their
// value, because an unknown that feeds another resource's path would replace that resource.
func unsettle(r *api.Resource, planned, prior value.Object) value.Object {
	u := &unsettler{changed: map[string]bool{}}
	for _, a := range api.InSchema(r.Attributes) {
		if a.IsInput() && !Same(a, planned[a.Name], prior[a.Name]) {
			u.changed[a.Name] = true
			if old, ok := prior[a.Name].(string); ok && (r.IsKey(a.Name) || a.Has(api.Parent) || slices.Contains(namingFields, a.Name)) {
				u.oldNames = append(u.oldNames, old)
			}
		}
	}
	unsettled := u.object(r.Attributes, planned)
	for _, key := range r.Keys {
		// A key that merely contains the old name, as a random one may, is not made from it.
		if a := api.Find(r.Attributes, key); a.Has(api.Output) && len(a.ChangesWith) == 0 && !u.isOldName(prior[key]) {
			unsettled[key] = planned[key]
		}
	}
	for _, name := range wire.Placeholders(r.ID) {
		if !value.Equal(unsettled[name], prior[name]) {
			unsettled["id"] = value.Unknown
		}
	}
	return unsettled
}

type unsettler struct {
	changed  map[string]bool
	oldNames []string
}

func (u *unsettler) object(attributes []api.Attribute, planned value.Object) value.Object {
	fields := value.Merge(planned)
	for _, a := range api.InSchema(attributes) {
		fields[a.Name] = u.value(a, planned[a.Name])
	}
	return fields
}

func (u *unsettler) value(a *api.Attribute, planned any) any {
	output := a.Has(api.Output) && !a.Has(api.NeverRead)
	if output && (a.Has(api.Volatile) || slices.ContainsFunc(a.ChangesWith, func(name string) bool { return u.changed[name] })) {
		return value.Unknown
	}
	fields, isObject := planned.(value.Object)
	elements, isList := planned.([]any)
	switch {
	case isObject && a.Type == api.Object:
		return u.object(a.Attributes, fields)
	case isList && a.Type == api.List && a.HoldsObjects() && a.IsInput():
		elements = slices.Clone(elements)
		for i := range elements {
			elements[i] = u.value(a.Elem, elements[i])
		}
		return elements
	case output && u.mentionsOldName(planned):
		return value.Unknown
	}
	return planned
}

func (u *unsettler) mentionsOldName(v any) bool {
	found := false
	for _, name := range u.oldNames {
		value.Leaves(v, func(leaf any) {
			text, _ := leaf.(string)
			found = found || text != "" && strings.Contains(words(text), words(name))
		})
	}
	return found
}

// isOldName reports whether a key is one of the changing names, its slug, or a full name that ends in it.
func (u *unsettler) isOldName(key any) bool {
	text, ok := key.(string)
	last := text[strings.LastIndex(text, "/")+1:]
	return ok && slices.ContainsFunc(u.oldNames, func(name string) bool {
		return words(name) == words(text) || words(name) == words(last)
	})
}

func words(text string) string {
	return separators.ReplaceAllString(" "+strings.ToLower(text)+" ", " ")
}
