package reconcile

import (
	"path"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Leftover is a field of a variant that the user has switched away from. A server that merges an update keeps it.
type Leftover struct {
	// Path is the variant's.
	Path string
	// Read and Update are the field's places in the whole object.
	Read, Update string
	was          any
}

// Leftovers finds the fields that had a value in a former variant, and that the chosen one lacks.
func Leftovers(attributes []api.Attribute, chosen, prior value.Object) []Leftover {
	return leftoversIn(attributes, Leftover{}, chosen, prior)
}

func leftoversIn(attributes []api.Attribute, in Leftover, chosen, prior value.Object) []Leftover {
	var found []Leftover
	within := func(at Leftover, a *api.Attribute) Leftover {
		return Leftover{Path: at.Path, Read: path.Join(at.Read, a.ReadPlace()), Update: path.Join(at.Update, a.UpdatePlace())}
	}
	taken := texts{}
	for _, a := range attributes {
		for _, field := range a.Attributes {
			if a.Has(api.Variant) && chosen[a.Name] != nil {
				taken[field.UpdatePlace()] = true
			}
		}
	}
	for _, a := range api.InSchema(attributes) {
		at := in
		if !a.Has(api.Variant | api.Whole) {
			at = within(in, a)
		}
		at.Path = join(in.Path, a.Name)
		if a.Type == api.Object && chosen[a.Name] != nil {
			found = append(found, leftoversIn(a.Attributes, at, value.Fields(chosen[a.Name]), value.Fields(prior[a.Name]))...)
		} else if a.Has(api.Variant) && len(taken) > 0 {
			for _, field := range api.InSchema(a.Attributes) {
				one := within(at, field)
				if one.was = value.Fields(prior[a.Name])[field.Name]; one.was != nil && field.IsInput() && wire.ForUpdate.Sends(field) && !taken[field.UpdatePlace()] {
					found = append(found, one)
				}
			}
		}
	}
	return found
}

// Clear puts into an update's document what takes the field away.
func (one Leftover) Clear(document value.Object, how Clearing) {
	if blank := blankOf(one.was); how == ByNull {
		value.Set(document, one.Update, nil)
	} else if how == ByBlank && blank != nil {
		value.Set(document, one.Update, blank)
	}
}

// IsIn reports whether a read still shows the field.
func (one Leftover) IsIn(document any) bool {
	shown, _ := value.At(document, one.Read)
	return !value.IsZero(shown)
}

// Lingering lists the maps and free-form values which still hold something that the user took out, and that may as well be
// the server's own: a key whose value is zero, or a field of an entry.
func (m *Memory) Lingering(attributes []api.Attribute, chosen, answer value.Object) []string {
	var paths []string
	eachLeaf(root(attributes), scope{}, chosen, func(a *api.Attribute, at scope, v any) {
		shown, _ := value.At(answer, Place(at.path))
		if record := m.Configured[at.path]; record != nil && !at.frozen && lingers(a, record.Sent, v, shown) {
			paths = append(paths, at.path)
		}
	})
	return paths
}

func lingers(a *api.Attribute, was, is, shown any) bool {
	_, was = opened(a, was)
	_, is = opened(a, is)
	a, shown = opened(a, shown)
	for key, old := range value.Fields(was) {
		field, kept, now := part(a, key), value.Fields(is)[key], value.Fields(shown)[key]
		switch {
		case field == nil || now == nil:
		case kept != nil:
			if lingers(field, old, kept, now) {
				return true
			}
		case a.Type != api.Object:
			if value.IsZero(now) && value.Equal(old, now) {
				return true
			}
		default:
			if usual, _ := wire.Default(field); !isUnset(field, now) && !unmoved(field, usual, now) && holds(field, old, now) {
				return true
			}
		}
	}
	return false
}
