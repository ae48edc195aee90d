package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Chosen returns the planned values of just the attributes that are configured. The plan has
// the last word, because ignore_changes and named comparisons keep an earlier value.
func Chosen(attributes []api.Attribute, config, plan value.Object) value.Object {
	chosen := value.Object{}
	for _, a := range api.InSchema(attributes) {
		planned := plan[a.Name]
		if a.IsInput() && planned != nil && !value.IsUnknown(planned) && (config[a.Name] != nil || a.Has(api.Shared)) {
			chosen[a.Name] = choose(a, config[a.Name], planned)
		}
	}
	return chosen
}

func choose(a *api.Attribute, config, planned any) any {
	if config == nil {
		config = planned
	}
	switch {
	case planned == nil:
		return nil
	case a.Type == api.Object:
		return Chosen(a.Attributes, value.Fields(config), value.Fields(planned))
	case a.Elem == nil:
		return planned
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(planned) {
			entries[key] = choose(a.Elem, value.Fields(config)[key], entry)
		}
		return entries
	}
	elements, configured := value.Elements(planned), make([]any, len(value.Elements(planned)))
	if a.HoldsObjects() {
		m := matchStrictly(a, value.Elements(config), elements)
		for i, j := range m.partner {
			if j != unmatched {
				configured[j] = m.left[i]
			}
		}
	}
	chosen := make([]any, len(elements))
	for i, element := range elements {
		chosen[i] = choose(a.Elem, configured[i], element)
	}
	return chosen
}

// Fill returns the plan with each unknown taken from the answer, or null.
func Fill(attributes []api.Attribute, plan, answer value.Object) value.Object {
	return value.Fields(fill(&api.Attribute{Type: api.Object, Attributes: attributes}, plan, answer))
}

func fill(a *api.Attribute, planned, answer any) any {
	if value.IsUnknown(planned) {
		return answer
	}
	if value.IsKnown(planned) {
		return planned
	}
	if elements, ok := planned.([]any); ok {
		m := matchAnswer(a, elements, value.Elements(answer))
		filled := make([]any, len(elements))
		for i, element := range elements {
			filled[i] = fill(part(a, ""), element, m.of(i))
		}
		return filled
	}
	filled := value.Object{}
	for key, field := range value.Fields(planned) {
		if declared := part(a, key); declared != nil {
			filled[key] = fill(declared, field, value.Fields(answer)[key])
		}
	}
	return filled
}

// Write is one create or update, and how it turned out.
type Write struct {
	// Chosen is what was configured.
	Chosen value.Object
	// Prior is the state before the write. It is nil for a create.
	Prior value.Object
	// Before is what the object held before any of Chosen reached it, as far as that was seen.
	Before value.Object
	// Answer is a read made after the write. It is nil for an object that cannot be read.
	Answer value.Object
}

// Finding is an attribute whose answer the user should hear of.
type Finding struct {
	Path      string
	Attribute *api.Attribute
	Verdict   Verdict
	Sent      any
	Answer    any
	// Changed is set when this write changed the attribute.
	Changed bool
}

// Remember judges the answer to a write, and returns the records to keep.
func Remember(attributes []api.Attribute, memory *Memory, write Write) (map[string]*Record, []Finding) {
	r := &recorder{memory: memory, records: map[string]*Record{}}
	r.object(attributes, "", write, write.Answer == nil, false)
	return r.records, r.findings
}

type recorder struct {
	memory   *Memory
	records  map[string]*Record
	findings []Finding
}

func (r *recorder) object(attributes []api.Attribute, at string, write Write, unread, frozen bool) {
	for _, a := range api.InSchema(attributes) {
		sent, configured := write.Chosen[a.Name]
		if !configured {
			continue
		}
		path, record := join(at, a.Name), &Record{}
		r.records[path] = record
		unread := unread || a.Has(api.NeverRead|api.URLOnly|api.Parent)
		if old := r.memory.Configured[path]; old != nil {
			record.Before, record.HasBefore = old.Before, old.HasBefore
		} else if before, seen := write.Before[a.Name]; seen && !unread && a.Type != api.Object {
			// What an import finds is often the very value that the user goes on to configure.
			if !value.IsMask(before) && (!r.memory.Imported || (&judge{}).value(a, sent, before, nil) != Applied) {
				record.Before, record.HasBefore = before, true
			}
		}

		switch {
		case a.Type == api.Object:
			r.object(a.Attributes, path, Write{
				Chosen: value.Fields(sent),
				Prior:  value.Fields(write.Prior[a.Name]),
				Before: value.Fields(write.Before[a.Name]),
				Answer: value.Fields(write.Answer[a.Name]),
			}, unread, frozen || a.Replaces())
		case !unread:
			r.leaf(a, path, write, frozen || a.Replaces())
		}
	}
}

func (r *recorder) leaf(a *api.Attribute, path string, write Write, frozen bool) {
	sent, answer, previous := write.Chosen[a.Name], write.Answer[a.Name], write.Prior[a.Name]
	record, old := r.records[path], r.memory.Configured[path]
	record.Sent, record.Answer = sent, answerHash(a, sent, answer)
	if a.Has(api.Additive) {
		record.Answer = answerHash(a, sent, Within(answer, sent))
		record.Before, record.HasBefore = nil, false
		if answer = Within(answer, sent); old != nil {
			answer = Within(write.Answer[a.Name], sent, old.Sent)
		}
		write.Answer = value.Object{a.Name: answer}
	}
	if old != nil && old.Answer == record.Answer && value.Equal(old.Sent, sent) {
		record.Added = old.Added
		return
	}

	j := &judge{addedBefore: map[string]bool{}, unrecorded: old == nil, imported: r.memory.Imported}
	if old != nil {
		for _, sum := range old.Added {
			j.addedBefore[sum] = true
		}
	}
	changed := write.Prior != nil && differs(a, sent, previous)
	if !changed {
		previous = nil
	}
	verdict := j.field(a, sent, write.Answer, a.Name, previous)
	slices.Sort(j.added)
	record.Added = slices.Compact(j.added)
	switch {
	case verdict == NotApplied && frozen:
		// Showing this in the next plan would replace the object, only to get the same answer again.
		verdict = Rewritten
	case verdict == NotApplied:
		record.Answer = ""
		if old != nil {
			record.Added = old.Added
		}
	}
	if verdict != Applied {
		r.findings = append(r.findings, Finding{path, a, verdict, sent, answer, changed})
	}
}

// OnlyCreateTold lists the values that the answer to a create had and the read after it hid.
func OnlyCreateTold(attributes []api.Attribute, created, read value.Object) []string {
	var paths []string
	for _, a := range api.InSchema(attributes) {
		v := created[a.Name]
		switch {
		case value.IsEmpty(v) || a.Has(api.NeverRead):
		case hides(a, v, read, a.Name):
			paths = append(paths, a.Name)
		case a.Type == api.Object:
			for _, path := range OnlyCreateTold(a.Attributes, value.Fields(v), value.Fields(read[a.Name])) {
				paths = append(paths, join(a.Name, path))
			}
		}
	}
	return paths
}

// hides reports whether a read says less of a field than a create did.
func hides(a *api.Attribute, told any, read value.Object, name string) bool {
	shown, present := read[name]
	return !present || value.IsMask(shown) || a.Has(api.Sensitive) && a.Type == api.String && !value.Equal(told, shown)
}

// Overlay returns the read with the values at the given paths taken from another object.
func Overlay(read, from value.Object, paths []string) value.Object {
	merged := value.Merge(read)
	for _, path := range paths {
		v, _ := value.At(from, Place(path))
		value.Set(merged, Place(path), v)
	}
	return merged
}
