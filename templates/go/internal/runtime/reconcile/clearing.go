package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Clearing is a way to take a key out of a map. No spec says which one a server wants, so they are tried in this order.
type Clearing int

const (
	// ByOmitting leaves the key out.
	ByOmitting Clearing = iota
	// ByNull sends it as null, for a server that merges what it is sent.
	ByNull
	// ByBlank sends it as an empty string or list, for one that also skips or refuses a null.
	ByBlank
)

// cleared adds to a map or a document each key that it has lost, in one of the ways, and reports whether there is any.
func cleared(a *api.Attribute, v, prior any, how Clearing) (any, bool) {
	within, document := opened(a, v)
	_, prior = opened(a, prior)
	entries, isObject := document.(value.Object)
	if !isObject || how == ByOmitting {
		return v, false
	}
	marked, found := value.Merge(entries), false
	for key, old := range value.Fields(prior) {
		switch entry, kept := entries[key]; {
		case kept && part(within, key) != nil:
			entry, deeper := cleared(part(within, key), entry, old, how)
			marked[key], found = entry, found || deeper
		case a.Type == api.Object:
			// A field that is left out need not be one that the user removed.
		case how == ByNull:
			marked[key], found = nil, true
		case blankOf(old) != nil:
			marked[key], found = blankOf(old), true
		}
	}
	if a.Type == api.JSON {
		return value.JSON(marked), found
	}
	return marked, found
}

// blankOf is nil for a boolean or a number, since false and 0 are settings like any other.
func blankOf(v any) any {
	switch v.(type) {
	case string:
		return ""
	case []any:
		return []any{}
	}
	return nil
}

// spellsNull reports whether a server has stored a null as its language prints one.
func spellsNull(entry any) bool {
	text, _ := entry.(string)
	return slices.Contains([]string{"null", "None", "<nil>"}, text)
}

// Blanked lists those of some attributes that have a key which is not configured, and which a write emptied but did not remove.
func Blanked(attributes []api.Attribute, paths []string, chosen, before, after value.Object) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		a := AttributeAt(attributes, path)
		entries := func(values value.Object) value.Object {
			v, _ := value.At(values, Place(path))
			_, v = opened(a, v)
			return value.Fields(v)
		}
		if a.Type == api.Object {
			return true
		}
		for key, entry := range entries(after) {
			if entry != nil && value.IsEmpty(entry) && !value.IsEmpty(entries(before)[key]) && entries(chosen)[key] == nil {
				return false
			}
		}
		return true
	})
}
