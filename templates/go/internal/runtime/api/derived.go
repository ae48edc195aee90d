package api

import (
	"cmp"
	"slices"
)

// Has reports whether the attribute has any of the traits.
func (a *Attribute) Has(traits Trait) bool { return a.Is&traits != 0 }

// IsInput reports whether the attribute can be configured.
func (a *Attribute) IsInput() bool { return a.Has(Required | Optional) }

// IsComputed reports whether the provider may give the attribute a value.
func (a *Attribute) IsComputed() bool {
	return a.Has(Output|Shared|Retired|Fallback) || a.Has(Optional) && !a.Has(NeverRead|Variant)
}

// Replaces reports whether a change to the attribute needs a new object.
func (a *Attribute) Replaces() bool {
	return a.IsInput() && a.Has(CreateOnly|Immutable|Parent) && !a.Has(CreateOption)
}

// IsFreeForm reports whether the attribute holds any JSON value.
func (a *Attribute) IsFreeForm() bool { return a.Type == Dynamic || a.Type == JSON }

// IsTime reports whether the attribute holds an RFC 3339 time.
func (a *Attribute) IsTime() bool {
	return a.Format == Time || a.Format == LocalTime || a.Format == EpochSeconds || a.Format == EpochMillis
}

// IsFile reports whether the attribute is a file, or a list of them.
func (a *Attribute) IsFile() bool { return a.Format == File || a.Elem != nil && a.Elem.Format == File }

// HoldsObjects reports whether the attribute is a collection whose elements have attributes of their own.
func (a *Attribute) HoldsObjects() bool { return a.Elem != nil && a.Elem.Type == Object }

// HoldsSecret reports whether the attribute, or anything in it, is Sensitive.
func (a *Attribute) HoldsSecret() bool {
	if a.Has(Sensitive) || a.Elem != nil && a.Elem.HoldsSecret() {
		return true
	}
	return slices.ContainsFunc(a.Attributes, func(field Attribute) bool { return field.HoldsSecret() })
}

// HoldsEchoed reports whether the attribute, or a field of its object, is Echoed.
func (a *Attribute) HoldsEchoed() bool {
	return a.Has(Echoed) || slices.ContainsFunc(a.Attributes, func(field Attribute) bool { return field.Has(Echoed) })
}

// CreatePlace is the field's place in a create request.
func (a *Attribute) CreatePlace() string { return cmp.Or(a.Wire, a.Name) }

// UpdatePlace is the field's place in an update request.
func (a *Attribute) UpdatePlace() string { return cmp.Or(a.UpdateAs, a.CreatePlace()) }

// ReadPlace is the field's place in a response.
func (a *Attribute) ReadPlace() string { return cmp.Or(a.ReadAs, a.CreatePlace()) }

// Find returns the attribute of that name, or nil.
func Find(attributes []Attribute, name string) *Attribute {
	for i := range attributes {
		if attributes[i].Name == name {
			return &attributes[i]
		}
	}
	return nil
}

// InSchema returns the attributes that Terraform sees: all but the constants.
func InSchema(attributes []Attribute) []*Attribute {
	visible := make([]*Attribute, 0, len(attributes))
	for i := range attributes {
		if !attributes[i].Has(Constant) {
			visible = append(visible, &attributes[i])
		}
	}
	return visible
}

// IsKey reports whether the root attribute of that name addresses the object.
func (r *Resource) IsKey(name string) bool { return slices.Contains(r.Keys, name) }

// OneWay returns the condition of the call that switches a flag, if there is none that switches it back.
func (r *Resource) OneWay(name string) Condition {
	switches := slices.DeleteFunc(slices.Clone(r.Update), func(call Call) bool { return call.When == Always || !slices.Contains(call.Only, name) })
	if len(switches) != 1 || Find(r.Attributes, name).Type != Bool {
		return Always
	}
	return switches[0].When
}

// RefusesDestroy reports whether the object can be neither deleted, nor forgotten, nor reset.
func (r *Resource) RefusesDestroy() bool {
	return r.Delete == nil && (r.OnDestroy == Refuse || r.OnDestroy == ByKind && (r.Kind != Singleton || r.WhyNoDelete != ""))
}

// ImportKeys names the parts of the import ID: the keys, then any other parameter that a read cannot do without.
func (r *Resource) ImportKeys() []string {
	keys := slices.Clone(r.Keys)
	if r.Read == nil {
		return keys
	}
	for _, param := range r.Read.Params {
		if a := Find(r.Attributes, param.From); a != nil && a.Has(Required) && !slices.Contains(keys, a.Name) {
			keys = append(keys, a.Name)
		}
	}
	return keys
}

// Scopes returns the parameters with a default that say where the object is: the create takes them, and so does the read or the delete.
func (r *Resource) Scopes() []Param {
	var scopes []Param
	for _, call := range []*Call{r.Read, r.Delete} {
		if call == nil {
			continue
		}
		for _, param := range call.Params {
			a := Find(r.Attributes, param.From)
			if param.Default != "" && a != nil && a.Has(URLOnly) && a.Has(CreateOnly) && !a.Has(CreateOption) {
				scopes = append(scopes, param)
			}
		}
	}
	return scopes
}

// Resource returns the resource of that name, or nil.
func (p *Provider) Resource(name string) *Resource {
	if at := slices.IndexFunc(p.Resources, func(r *Resource) bool { return r.Name == name }); at >= 0 {
		return p.Resources[at]
	}
	return nil
}
