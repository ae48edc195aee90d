package api

import (
	"slices"
	"strings"
)

// Lookup says how an object is found by what people call it, when its key is not known.
type Lookup struct {
	// Key is the root attribute that it finds.
	Key string
	// By holds the dotted paths of the natural keys, the most usual first.
	By []string
	// Within holds those of the fields that only narrow a search, such as a region.
	Within []string
	// Lists show the objects. The first that takes the most of the given values is used.
	Lists []Search
	// Reads each take a natural key in their path, and answer with one object.
	Reads []Call
}

// Search is a list that a lookup reads. Its KeyAt is the key's place in an element, if that is not the key's own.
type Search struct {
	List Call
	// Filters shorten the list. They may match parts of a value, or be ignored.
	Filters []Param
}

// NaturalKeys returns the arguments by which the object can be looked up.
func (r *Resource) NaturalKeys() []Attribute {
	if r.Lookup == nil {
		return nil
	}
	return lifted(r.Attributes, r.Lookup.By)
}

// LookupArguments returns the natural keys, and then the arguments that narrow a search.
func (r *Resource) LookupArguments() []Attribute {
	if r.Lookup == nil {
		return nil
	}
	return lifted(r.Attributes, slices.Concat(r.Lookup.By, r.Lookup.Within))
}

// lifted returns the attributes at some dotted paths as optional root attributes, each with its whole place in a response.
func lifted(attributes []Attribute, paths []string) []Attribute {
	var arguments []Attribute
	for _, path := range paths {
		a, place := &Attribute{Attributes: attributes}, []string{}
		for name := range strings.SplitSeq(path, ".") {
			if a = Find(a.Attributes, name); a == nil {
				break
			}
			if !a.Has(Variant) {
				place = append(place, a.ReadPlace())
			}
		}
		if a == nil {
			continue
		}
		argument := Attribute{Name: a.Name, Type: a.Type, Is: Optional, Wire: strings.Join(place, "/"), Pick: a.Pick, Format: a.Format, Doc: a.Doc}
		if a.ReadAs == "" {
			argument.Is |= a.Is & NeverRead
		}
		arguments = append(arguments, argument)
	}
	return arguments
}
