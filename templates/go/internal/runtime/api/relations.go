package api

import (
	"slices"
	"strings"
)

// Relation is a rule about which attributes are set together.
type Relation struct {
	Kind RelationKind
	// Members are dotted paths through single objects. The first is the attribute that states the rule.
	Members []string
}

// RelationKind says how many members of a Relation may be set.
type RelationKind int

// The kinds of relation. Conflict and Need have two members.
const (
	ExactlyOne RelationKind = iota
	AtLeastOne
	Conflict
	Need
)

// Excludes reports whether one member that is set rules out the others.
func (r Relation) Excludes() bool { return r.Kind == ExactlyOne || r.Kind == Conflict }

// Relations returns the rules of one object: those whose members all lie in it, and not all in one object inside it.
func Relations(attributes []Attribute) []Relation {
	return relationsUnder(nil, nil, attributes)
}

func relationsUnder(found []Relation, holders []string, attributes []Attribute) []Relation {
	for i := range attributes {
		a := &attributes[i]
		add := func(kind RelationKind, others ...string) {
			if len(others) == 0 {
				return
			}
			members, highest := make([]string, 0, len(others)+1), 0
			for _, name := range append([]string{a.Name}, others...) {
				up := strings.Count(name, "../")
				if highest = max(highest, up); up > len(holders) {
					return
				}
				members = append(members, strings.Join(append(slices.Clip(holders[:len(holders)-up]), strings.TrimLeft(name, "./")), "."))
			}
			if highest == len(holders) {
				found = append(found, Relation{kind, members})
			}
		}
		add(ExactlyOne, a.ExactlyOneOf...)
		add(AtLeastOne, a.AtLeastOneOf...)
		for _, other := range a.Conflicts {
			add(Conflict, other)
		}
		for _, other := range a.RequiredWith {
			add(Need, other)
		}
		if a.Type == Object {
			found = relationsUnder(found, append(holders, a.Name), a.Attributes)
		}
	}
	return found
}

// At returns the attribute at a dotted path through single objects, or nil.
func At(attributes []Attribute, path string) *Attribute {
	name, rest, isNested := strings.Cut(path, ".")
	a := Find(attributes, name)
	if a != nil && isNested {
		return At(a.Attributes, rest)
	}
	return a
}

// Removable returns the path of what has to go for the attribute at a path to go: itself, or the object that requires it.
func Removable(attributes []Attribute, path string) string {
	if a, cut := At(attributes, path), strings.LastIndex(path, "."); a != nil && a.Has(Required) && cut > 0 {
		return Removable(attributes, path[:cut])
	}
	return path
}
