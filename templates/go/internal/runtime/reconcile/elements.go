package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// ListChange is a list on its way from one value to another.
type ListChange struct {
	// Chosen is what is configured, and Planned the same elements in the same order with what the server supplies.
	Chosen, Planned, Prior []any
	// Present is what a read has just shown, if IsRead.
	Present []any
	IsRead  bool
	// IsServers is set when Prior is in the server's spelling, and was never the user's.
	IsServers bool
}

// Elements are the steps of a ListChange.
type Elements struct {
	// Kept elements need no call. They are as state has them.
	Kept   []any
	Add    []any
	Remove []Leaving
}

// Leaving is an element to remove, as state and as the server have it.
type Leaving struct {
	Prior, Present any
}

// Steps works out what to add and to remove. It removes nothing that Prior lacks, since no plan has shown that.
func (c ListChange) Steps(a *api.Attribute) Elements {
	var steps Elements
	planned := c.Planned
	if c.IsServers {
		planned = c.Chosen
	}
	was, now := matchStrictly(a, planned, c.Prior), matchStrictly(a, c.Prior, c.Present)
	stays := make([]bool, len(c.Prior))
	// Someone may have added an element since the plan.
	arrived := now.spare()
	for i, wanted := range c.Chosen {
		isWanted := func(other any) bool { return Same(a.Elem, wanted, other) }
		switch old := was.of(i); {
		case old != nil && (Same(a.Elem, planned[i], old) || c.IsServers && holds(a.Elem, wanted, old)):
			stays[was.partner[i]] = true
			steps.Kept = append(steps.Kept, old)
		case slices.ContainsFunc(arrived, isWanted):
			steps.Kept = append(steps.Kept, wanted)
		case !slices.ContainsFunc(steps.Add, isWanted) && !slices.ContainsFunc(steps.Kept, isWanted):
			steps.Add = append(steps.Add, wanted)
		}
	}
	for i, old := range c.Prior {
		switch {
		// To remove a repeat would remove the element that stays.
		case stays[i], slices.ContainsFunc(steps.Kept, func(kept any) bool { return value.Equal(kept, old) }):
		case now.of(i) != nil:
			steps.Remove = append(steps.Remove, Leaving{old, now.of(i)})
		// An object that was not recognised may still be there.
		case !c.IsRead || a.HoldsObjects():
			steps.Remove = append(steps.Remove, Leaving{old, old})
		}
	}
	return steps
}

// InPlace returns what a call that takes the named fields is to be given, to turn an element into the wanted one.
// It is false if another field differs. What is not configured keeps its value, and what no longer is goes back to the server.
func InPlace(a *api.Attribute, takes []string, leaving Leaving, wanted any, lastSent []any) (any, bool) {
	sent := value.Fields(matchStrictly(a, []any{leaving.Prior}, lastSent).of(0))
	element := value.Merge(value.Fields(wanted))
	for _, field := range api.InSchema(a.Elem.Attributes) {
		switch name, present := field.Name, value.Fields(leaving.Present)[field.Name]; {
		case element[name] != nil:
			if !slices.Contains(takes, name) && !holds(field, element[name], value.Fields(leaving.Prior)[name]) {
				return nil, false
			}
		case field.Has(api.Output), sent[name] == nil && !field.HoldsSecret():
			element[name] = present
		}
	}
	return element, true
}

// Unconfigured returns the elements of an answer that no configured one stands for. Objects go by the named fields alone.
func Unconfigured(a *api.Attribute, keys []string, chosen, answer []any) []any {
	return slices.DeleteFunc(slices.Clone(answer), func(element any) bool {
		return slices.ContainsFunc(chosen, func(wanted any) bool { return SameElement(a, keys, wanted, element) })
	})
}

// SameElement reports whether a server may take two elements for one.
func SameElement(a *api.Attribute, keys []string, x, y any) bool {
	if !a.HoldsObjects() {
		return value.SameSpelling(x, y) || holds(a.Elem, x, y)
	}
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool {
		ours, theirs := value.Fields(x)[key], value.Fields(y)[key]
		return !value.SameSpelling(ours, theirs) && (!value.IsEmpty(ours) || !value.IsEmpty(theirs))
	})
}
