package api

import "slices"

// Predecessor describes a type as the provider that this one took over from served it.
type Predecessor struct {
	// SchemaVersion and IdentityVersion are the last that it stored. The Upgrades count from them.
	SchemaVersion, IdentityVersion int64
	// Identity holds the attributes of its resource identity.
	Identity []Attribute
}

// Version is today's version of the resource's schema.
func (r *Resource) Version() int64 {
	return r.FirstVersion() + int64(len(r.Upgrades))
}

// FirstVersion is the version from which the Upgrades count.
func (r *Resource) FirstVersion() int64 {
	if r.Predecessor == nil {
		return 0
	}
	return r.Predecessor.SchemaVersion
}

// MoveSource is another provider's type for the same objects. With neither ID nor Attributes, its id is an import ID.
type MoveSource struct {
	// Provider is NAMESPACE/NAME, or that after a host.
	Provider, Type string
	// ID is the form of its id, as a template of the resource's keys.
	ID string
	// Attributes gives, for some of the resource's, the dotted path of the value in the other type.
	Attributes map[string]string
}

// Argument gives an argument of the provider block a further name, or further environment variables.
type Argument struct {
	Name string
	Env  []string
}

// IsNeverFilled reports whether the attribute is an input to which Terraform lets no provider give a value.
func (a *Attribute) IsNeverFilled() bool { return a.IsInput() && a.Has(Block|NotComputed) }

// Changed returns a copy of the attributes, with a change made to each at any depth.
func Changed(attributes []Attribute, change func(*Attribute)) []Attribute {
	attributes = slices.Clone(attributes)
	for i := range attributes {
		a := &attributes[i]
		change(a)
		if a.Attributes = Changed(a.Attributes, change); a.Elem != nil {
			a.Elem = &Changed([]Attribute{*a.Elem}, change)[0]
		}
	}
	return attributes
}

// Any reports whether a test holds for one of the attributes, or for a field at any depth.
func Any(attributes []Attribute, holds func(*Attribute) bool) bool {
	for i := range attributes {
		if a := &attributes[i]; holds(a) || Any(a.Fields(), holds) {
			return true
		}
	}
	return false
}

// Fields returns the attributes directly inside this one, looking through any collections.
func (a *Attribute) Fields() []Attribute {
	if a.Elem != nil {
		return a.Elem.Fields()
	}
	return a.Attributes
}
