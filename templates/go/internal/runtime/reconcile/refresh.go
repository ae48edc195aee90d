package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Place turns an attribute's dotted path into a place.
func Place(path string) string {
	return strings.ReplaceAll(path, ".", "/")
}

// RootOf names the root attribute in which a dotted path starts.
func RootOf(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}

// Refresh returns the state that an answer calls for. The answer that followed
// the last write brings back the value that was sent; any other is drift.
func Refresh(r *api.Resource, memory *Memory, prior, answer value.Object) value.Object {
	state := refresher{memory}.object(root(Under(r.Attributes, prior)), scope{}, prior, answer)
	for _, key := range r.Keys {
		if value.IsEmpty(state[key]) {
			state[key] = prior[key]
		}
	}
	return state
}

type refresher struct {
	memory *Memory
}

func (r refresher) object(parent *api.Attribute, in scope, prior, answer value.Object) value.Object {
	state := value.Object{}
	for _, a := range fieldsOf(parent) {
		at := in.field(a, r.memory)
		record := r.memory.Configured[at.path]
		old := prior[a.Name]
		_, present := answer[a.Name]
		got := answerFor(a, at.sent, answer)
		if a.Has(api.Additive) && record != nil && got == nil {
			got = value.Object{}
		} else if record != nil && !at.unread {
			got = record.own(a, got, nil)
			if a.HoldsObjects() && !record.Unapplied && !record.Unchecked && !record.standsFor(a, got) {
				got = lessServerKeys(a, got, record.Sent)
			}
		}
		if record != nil && record.Unchecked && a.Type != api.Object {
			record.check(a, at.frozen, got)
		}
		switch {
		case prior != nil && record == nil && !r.memory.Imported && isLeftOut(a, old):
			state[a.Name] = old
		case a.Has(api.NeverRead | api.URLOnly | api.Parent):
			state[a.Name] = old
			if old == nil && (r.memory.Imported || a.IsComputed()) {
				state[a.Name] = got
			}
		case record == nil && slices.Contains(r.memory.CreateOnly, at.path) && (value.IsEmpty(got) || value.IsMask(got) || a.Has(api.Sensitive)):
			state[a.Name] = old
		case a.Has(api.Variant) && present && got == nil:
			state[a.Name] = nil
		case a.Type == api.Object && (got != nil || record != nil):
			state[a.Name] = r.object(a, at, value.Fields(old), value.Fields(got))
		case record.standsFor(a, got):
			state[a.Name] = restore(a, record.Sent, align(a, old, got))
		default:
			state[a.Name] = align(a, old, got)
		}
	}
	return state
}

// isLeftOut reports whether state has no value for an input that only a configuration may fill in.
func isLeftOut(a *api.Attribute, prior any) bool {
	return a.IsNeverFilled() && !a.Has(api.Required) && (prior == nil || a.Has(api.Inherited) && wire.IsZero(a, prior))
}

// align returns the answer, in the prior value's order and form wherever the two mean the same.
func align(a *api.Attribute, prior, answer any) any {
	switch {
	case prior == nil:
		return answer
	case wire.IsZero(a, prior) && value.IsEmpty(answer), a.Has(api.Sensitive) && Masks(a, answer) && !Masks(a, prior) && holds(a, prior, answer):
		return prior
	case answer == nil && a.Format == api.Inverted:
		return true
	case answer == nil:
		return nil
	case a.Type == api.Object:
		return refresher{&Memory{}}.object(a, scope{}, value.Fields(prior), value.Fields(answer))
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(answer) {
			entries[key] = align(inner(a, key), value.Fields(prior)[key], entry)
		}
		return entries
	case a.Elem != nil:
		return alignElements(a, value.Elements(prior), value.Elements(answer))
	case Same(a, prior, answer):
		return prior
	}
	return answer
}

func alignElements(a *api.Attribute, prior, answer []any) []any {
	m := matchAnswer(a, prior, answer)
	aligned := slices.Clone(answer)
	sorted := make([]any, 0, len(answer))
	for i, j := range m.partner {
		if j != unmatched {
			aligned[j] = align(a.Elem, prior[i], answer[j])
			sorted = append(sorted, aligned[j])
		}
	}
	if a.Has(api.Ordered) {
		return aligned
	}
	return append(sorted, m.spare()...)
}

// restore returns what was sent, with the fields that the server supplies taken from its answer.
func restore(a *api.Attribute, sent, answer any) any {
	switch {
	case sent == nil || a.Type != api.Object && !a.HoldsObjects():
		return sent
	case a.Type == api.Object:
		state := value.Object{}
		for _, field := range api.InSchema(a.Attributes) {
			got := value.Fields(answer)[field.Name]
			if v := value.Fields(sent)[field.Name]; v != nil {
				state[field.Name] = restore(field, v, got)
			} else if field.IsComputed() {
				state[field.Name] = got
			}
		}
		return state
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(sent) {
			entries[key] = restore(a.Elem, entry, value.Fields(answer)[key])
		}
		return entries
	}
	m := matchAnswer(a, value.Elements(sent), value.Elements(answer))
	elements := make([]any, len(m.left))
	for i, element := range m.left {
		elements[i] = restore(a.Elem, element, m.of(i))
	}
	return elements
}

// Moved lists the root outputs that an update changed although the plan kept them.
func Moved(attributes []api.Attribute, plan, before, after value.Object) []string {
	var names []string
	for _, a := range api.InSchema(attributes) {
		was, now := before[a.Name], after[a.Name]
		if a.Has(api.Output) && !a.Has(api.NeverRead) && value.IsKnown(plan[a.Name]) &&
			!unmoved(a, was, now) {
			names = append(names, a.Name)
		}
	}
	return names
}
