package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// namingFields are the inputs, besides keys, from which servers derive slugs, URLs and full names.
var namingFields = []string{"name", "slug", "title", "path", "username"}

var separators = lazy.Regexp(`[^\p{L}\p{N}]+`)

// markUnknown makes unknown the outputs that an update will move. All others keep their
// value, because an unknown that feeds another resource's path would replace that resource.
func markUnknown(r *api.Resource, planned, prior value.Object) value.Object {
	u := &unknownMarker{changed: map[string]bool{}}
	for _, a := range api.InSchema(r.Attributes) {
		if a.IsInput() && !Same(a, planned[a.Name], prior[a.Name]) {
			u.changed[a.Name] = true
			if old, ok := prior[a.Name].(string); ok && isName(r, a) {
				u.oldNames = append(u.oldNames, old)
			}
		}
	}
	marked := u.object(r.Attributes, planned)
	for _, key := range r.Keys {
		if a := api.Find(r.Attributes, key); a.Has(api.Output) && len(a.ChangesWith) == 0 {
			if marked[key] = planned[key]; KeySource(r, key, planned, prior) != "" {
				marked[key] = value.Unknown
			}
		}
	}
	for _, name := range wire.Placeholders(r.ID) {
		if !value.Equal(marked[name], prior[name]) {
			marked["id"] = value.Unknown
		}
	}
	return marked
}

type unknownMarker struct {
	changed  map[string]bool
	oldNames []string
}

func (u *unknownMarker) object(attributes []api.Attribute, planned value.Object) value.Object {
	fields := value.Merge(planned)
	for _, a := range api.InSchema(attributes) {
		fields[a.Name] = u.value(a, planned[a.Name])
	}
	return fields
}

func (u *unknownMarker) value(a *api.Attribute, planned any) any {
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

func (u *unknownMarker) mentionsOldName(v any) bool {
	found := false
	for _, name := range u.oldNames {
		value.Leaves(v, func(leaf any) {
			text, _ := leaf.(string)
			found = found || text != "" && strings.Contains(words(text), words(name))
		})
	}
	return found
}

func isName(r *api.Resource, a *api.Attribute) bool {
	return a.IsInput() && (r.IsKey(a.Name) || a.Has(api.Parent) || slices.Contains(namingFields, a.Name))
}

// KeySource names the changing input from which the server made a key, if any: the key is that name, its slug,
// or a full name that ends in it. One that merely contains the name, as a random key may, does not count.
func KeySource(r *api.Resource, key string, planned, prior value.Object) string {
	text, isText := prior[key].(string)
	last := text[strings.LastIndex(text, "/")+1:]
	// An owner may well have the same name as the object: it follows the parent alone.
	isOwn := key == r.Keys[len(r.Keys)-1]
	for _, a := range api.InSchema(r.Attributes) {
		old, wasText := prior[a.Name].(string)
		if isText && wasText && isName(r, a) && a.Has(api.Parent) != isOwn && planned[a.Name] != nil &&
			!Same(a, planned[a.Name], old) && (words(old) == words(text) || words(old) == words(last)) {
			return a.Name
		}
	}
	return ""
}

func words(text string) string {
	return separators().ReplaceAllString(" "+strings.ToLower(text)+" ", " ")
}
