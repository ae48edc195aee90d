// Package freeform takes secrets out of maps and free-form values, and puts them back. Terraform cannot
// hide one key of a map, so it sees them apart, in one sensitive map whose keys are dotted paths.
package freeform

import (
	"strconv"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// Holder is one map or free-form value of an object.
type Holder struct {
	Attribute *api.Attribute
	// Key is its dotted path, with the position or the key of each element that it lies in.
	Key string
	// Path is the dotted path of the attribute, or of the outermost collection that it lies in.
	Path string
	// Output, Frozen and Unread hold if the server alone sets it, no update changes it, and no read shows it.
	Output, Frozen, Unread bool
	// exempt holds where keys are not told by name: in what is hidden whole, and in labels and tags.
	exempt bool
}

// InCollection reports whether it lies in an element of a list, a set or a map.
func (h Holder) InCollection() bool { return h.Key != h.Path }

// SecretValues returns the attribute that shows the secrets of the others, or nil.
func SecretValues(attributes []api.Attribute) *api.Attribute {
	for i := range attributes {
		if a := &attributes[i]; a.Type == api.Map && a.Has(api.Managing) && a.Has(api.Sensitive) && a.TwinOf == "" && !a.Has(api.Retired) {
			return a
		}
	}
	return nil
}

// IsIn reports whether any of the attributes is a holder, or has one.
func IsIn(attributes []api.Attribute) bool {
	for i := range attributes {
		if leadsToHolder(&attributes[i]) {
			return true
		}
	}
	return false
}

func leadsToHolder(a *api.Attribute) bool {
	switch {
	case a.Has(api.Constant | api.Managing):
		return false
	case a.IsFreeForm() || isJSON(a) || a.Type == api.Map && !a.HoldsObjects():
		return true
	case a.Elem != nil:
		return leadsToHolder(a.Elem)
	}
	return IsIn(a.Attributes)
}

func isJSON(a *api.Attribute) bool { return a.Type == api.JSON || a.Compare == api.SameJSON }

// Each returns the values with each holder changed, those that are null included.
func Each(attributes []api.Attribute, values value.Object, change func(Holder, any) any) value.Object {
	return Holder{}.fields(attributes, values, change)
}

func (h Holder) fields(attributes []api.Attribute, values value.Object, change func(Holder, any) any) value.Object {
	if values == nil {
		return nil
	}
	changed := value.Merge(values)
	for i := range attributes {
		a := &attributes[i]
		if !leadsToHolder(a) {
			continue
		}
		field := Holder{
			Attribute: a, Key: join(h.Key, a.Name), Path: h.Path,
			Output: h.Output || a.Has(api.Output), Frozen: h.Frozen || a.Replaces(), Unread: h.Unread || a.Has(api.NeverRead),
			exempt: h.exempt || a.Has(api.Sensitive) || a.Elem != nil && a.Elem.Has(api.Sensitive) || secret.IsLabels(a.Name),
		}
		if !h.InCollection() {
			field.Path = field.Key
		}
		v, present := values[a.Name]
		if v = field.value(v, change); present || v != nil {
			changed[a.Name] = v
		}
	}
	return changed
}

func (h Holder) value(v any, change func(Holder, any) any) any {
	a := h.Attribute
	if a.Type != api.Object && !a.HoldsObjects() {
		return change(h, v)
	}
	element := func(segment string, v any) any {
		fields, isObject := v.(value.Object)
		if !isObject {
			return v
		}
		inner := h
		inner.Key = join(h.Key, segment)
		return inner.fields(a.Elem.Attributes, fields, change)
	}
	switch v := v.(type) {
	case value.Object:
		if a.Type == api.Object {
			return h.fields(a.Attributes, v, change)
		}
		entries := value.Object{}
		for key, entry := range v {
			entries[key] = element(key, entry)
		}
		return entries
	case []any:
		key := setKey(a)
		if key == "" && a.Type == api.Set && !h.Output {
			// Nothing could name an element, so the generator makes what it holds sensitive.
			return v
		}
		elements := make([]any, len(v))
		for i := range v {
			segment := strconv.Itoa(i)
			if key != "" {
				segment = value.Text(value.Fields(v[i])[key])
			}
			elements[i] = element(segment, v[i])
		}
		return elements
	}
	return v
}

// setKey names the field that stands for an element of a set, which has no position.
func setKey(a *api.Attribute) string {
	for _, name := range []string{a.Key, "name", "key"} {
		if field := api.Find(a.Elem.Attributes, name); a.Type == api.Set && field != nil && !field.Has(api.Sensitive) && (name == a.Key || field.Has(api.Required)) {
			return name
		}
	}
	return ""
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
