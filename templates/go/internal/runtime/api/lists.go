package api

import "slices"

// ListUpdate holds the calls that change one list, which no Update carries.
// In them {name} stands for an element of the list of that name, and {name.field} for a field of one.
type ListUpdate struct {
	// Attribute names a root List or Set.
	Attribute string
	// Replace sends the whole list at its Wrap. The other calls are for a list that has none.
	Replace *Call
	// Change, if set, takes the place of a Remove and an Add of two objects that have the same Keys.
	Add, Change, Remove *ElementCall
	// Clear, if set, takes all the links of a resource that OwnsLinks at its Wrap. It is only ever sent the empty list.
	Clear *Call
	// Keys names the fields that tell the list's objects apart.
	Keys []string
	// Deletes is set where the elements are objects that Add creates and Remove deletes, and not links.
	Deletes bool
	// Target is the object that an element points to, if the calls need more of it than its key.
	Target *Target
}

// ElementCall is a call on elements of a list. Its Only names the fields of an object that its body carries.
type ElementCall struct {
	Call Call
	// Fields are the other values that the body has for each element.
	Fields []ElementField
	// Batch is the number of elements that may go in the list that "-" marks in Wrap. With 0 they go one at a time.
	Batch int
}

// ElementField is a value in the body of an ElementCall.
type ElementField struct {
	// Place lies within Wrap. The empty place is all that is sent for the element.
	Place string
	// From is a name as in the call's path. If it is empty, Constant is sent, which is JSON.
	From, Constant string
	// Quoted sends a number as text.
	Quoted bool
}

// ListUpdate returns the calls that change a root attribute, or nil.
func (r *Resource) ListUpdate(name string) *ListUpdate {
	if at := slices.IndexFunc(r.ListUpdates, func(one ListUpdate) bool { return one.Attribute == name }); at >= 0 {
		return &r.ListUpdates[at]
	}
	return nil
}

// UpdateCalls returns every call that changes the object in place, those of its lists included.
func (r *Resource) UpdateCalls() []*Call {
	var calls []*Call
	for i := range r.Update {
		calls = append(calls, &r.Update[i])
	}
	for _, list := range r.ListUpdates {
		calls = append(calls, list.Replace, list.Clear)
		for _, step := range []*ElementCall{list.Add, list.Change, list.Remove} {
			if step != nil {
				calls = append(calls, &step.Call)
			}
		}
	}
	return slices.DeleteFunc(calls, func(call *Call) bool { return call == nil })
}

// Links returns the attribute that holds the links of a resource that OwnsLinks.
func (r *Resource) Links() *Attribute { return Find(r.Attributes, r.ListUpdates[0].Attribute) }
