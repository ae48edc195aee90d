package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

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

// Finding is an attribute whose answer the user should hear of. Its values are for comparing, and never for showing.
type Finding struct {
	Path      string
	Attribute *api.Attribute
	Verdict   Verdict
	Sent      any
	Answer    any
	// Changed is set when this write changed the attribute, and Frozen when no update can.
	Changed, Frozen bool
	// KeepsKey is set when a key that the user took out is still there.
	KeepsKey bool
}

// Remember judges the answer to a write, and returns the records to keep.
func Remember(attributes []api.Attribute, memory *Memory, write Write) (map[string]*Record, []Finding) {
	r := &recorder{memory: memory, records: map[string]*Record{}}
	r.object(root(attributes), scope{unread: write.Answer == nil}, write)
	return r.records, r.findings
}

type recorder struct {
	memory   *Memory
	records  map[string]*Record
	findings []Finding
}

func (r *recorder) object(parent *api.Attribute, in scope, write Write) {
	for _, a := range fieldsOf(parent) {
		sent, configured := write.Chosen[a.Name]
		if !configured {
			continue
		}
		at, record := in.field(a, r.memory), &Record{}
		r.records[at.path] = record
		if old := r.memory.Configured[at.path]; old != nil {
			record.Before, record.HasBefore, record.Generated = old.Before, old.HasBefore, old.Generated
		} else if before, seen := write.Before[a.Name]; seen && !at.unread {
			r.earlier(a, record, sent, before)
		}

		switch {
		case a.Type == api.Object:
			r.object(a, at, Write{
				Chosen: value.Fields(sent),
				Prior:  fieldsOrEmpty(write.Prior, a.Name),
				Before: value.Fields(write.Before[a.Name]),
				Answer: value.Fields(write.Answer[a.Name]),
			})
		case !at.unread:
			r.leaf(a, at, write)
		}
	}
}

// fieldsOrEmpty is nil only within nil, so that an object which an update adds is not taken for part of a create.
func fieldsOrEmpty(values value.Object, name string) value.Object {
	if values == nil {
		return nil
	}
	return value.Merge(value.Fields(values[name]))
}

// earlier notes the value that an attribute had before it was first configured.
func (r *recorder) earlier(a *api.Attribute, record *Record, sent, before any) {
	switch {
	case r.memory.Imported && before != nil && holds(a, sent, before):
		// What an import finds is often the very value that the user goes on to configure.
	case a.Type == api.Object:
		record.HasBefore = !unmoved(a, before, nil)
	default:
		record.Before, record.HasBefore = before, true
		record.forgetEarlierSecret(a)
	}
}

// forgetEarlierSecret drops an earlier value that is or holds a secret or a mask, so that it is never restored.
func (record *Record) forgetEarlierSecret(a *api.Attribute) {
	if holdsSecret(a, record.Before) || len(masksIn(a, record.Before)) > 0 {
		record.Before, record.HasBefore, record.Generated = nil, false, a.Has(api.Sensitive) && a.Type == api.String
	}
}

// ForgetEarlierSecrets does so for every record: format 1 kept them, and a later release may find more attributes secret.
func (m *Memory) ForgetEarlierSecrets(attributes []api.Attribute) {
	for path, record := range m.Configured {
		if a := AttributeAt(attributes, path); a != nil {
			record.forgetEarlierSecret(a)
		}
	}
}

// AttributeAt returns the attribute at a dotted path through single objects, or nil.
func AttributeAt(attributes []api.Attribute, path string) *api.Attribute {
	a := root(attributes)
	for _, name := range value.Segments(Place(path)) {
		if a = inherit(a, api.Find(a.Attributes, name), name); a == nil {
			return nil
		}
	}
	return a
}

func (r *recorder) leaf(a *api.Attribute, at scope, write Write) {
	sent, previous := write.Chosen[a.Name], write.Prior[a.Name]
	answer := answerFor(a, sent, write.Answer)
	record, old := r.records[at.path], r.memory.Configured[at.path]
	record.Sent, record.Answer = sent, answerHash(a, sent, answer)
	record.Masked = len(borrowedMasks(a, sent, previous, old)) > 0
	if a.HoldsObjects() && takesServerKeys(a) {
		record.Answer = answerHash(a, sent, lessServerKeys(a, answer, sent))
	}
	if isByKey(a) {
		record.Answer = answerHash(a, sent, record.own(a, answer, nil))
		if a.Has(api.Additive) {
			record.Before, record.HasBefore = nil, false
		} else if value.Fields(record.Before) != nil {
			// A key that the writes have left alone is never put back to what it was.
			record.Before = (&Record{}).others(a, record.Before, record.others(a, answer, nil))
		}
		answer, previous = old.own(a, answer, sent), old.own(a, previous, sent)
	}
	same := old != nil && value.Equal(old.Sent, sent)
	if same && old.Answer == record.Answer && !old.Unapplied && !old.Unchecked {
		record.Added = old.Added
		return
	}

	j := &judge{addedBefore: texts{}, unrecorded: old == nil}
	changed := write.Prior != nil && differs(a, sent, previous)
	if old != nil {
		for _, sum := range old.Added {
			j.addedBefore[sum] = true
		}
		j.replaced = textsIn(a, old.Sent, func(*api.Attribute, string) bool { return true })
		if drifted, isText := previous.(string); isText && same && changed && !old.Unchecked && old.Answer != "" {
			j.replaced[drifted] = !old.Unapplied || old.Answer == record.Answer
		}
	}
	if !changed {
		previous = nil
	}
	verdict := j.value(a, sent, answer, previous)
	if verdict == absent && at.frozen {
		// This counts as never read: a diff would replace the object, only to get the same answer again.
		verdict = Applied
	}
	if record.Unapplied = verdict >= absent; record.Unapplied {
		if verdict = NotApplied; old != nil {
			j.added = append(j.added, old.Added...)
		}
	}
	if isByKey(a) && j.keepsKey {
		record.Left = value.Names(record.others(a, answer, nil))
	}
	slices.Sort(j.added)
	record.Added = slices.Compact(j.added)
	if record.Unapplied && same && changed && !old.Unapplied && !old.Unchecked && old.Answer != "" {
		// Drift that a write did not undo leaves the spelling as good as it was, for when someone puts the value back.
		*record = *old
	}
	if verdict != Applied {
		r.findings = append(r.findings, Finding{at.path, a, verdict, sent, answer, changed, at.frozen, j.keepsKey})
	}
}

// standsFor reports whether an answer is the server's spelling of what was last sent.
func (record *Record) standsFor(a *api.Attribute, answer any) bool {
	return record != nil && (!record.Unapplied || a.Has(api.Rewritten)) && record.Answer == answerHash(a, record.Sent, answer)
}

// check judges a record of format 1, if the answer is still the one that it has the hash of.
func (record *Record) check(a *api.Attribute, frozen bool, answer any) {
	sum := answerHash(a, record.Sent, answer)
	// Format 1 hashed an inverted boolean in another way.
	if sum != record.Answer && !holdsInverted(a) {
		return
	}
	j := &judge{}
	verdict := j.value(a, record.Sent, answer, nil)
	if sum != record.Answer && slices.ContainsFunc(j.added, func(added string) bool { return !slices.Contains(record.Added, added) }) {
		return
	}
	record.Answer, record.Unchecked = sum, false
	record.Unapplied = verdict == NotApplied || verdict == absent && !frozen
}

func holdsInverted(a *api.Attribute) bool {
	return a.Format == api.Inverted || a.Elem != nil && holdsInverted(a.Elem) ||
		slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool { return holdsInverted(&field) })
}

// NoteCreate records that this resource made the object, and with which of the values that are never seen again.
func (m *Memory) NoteCreate(attributes []api.Attribute, chosen value.Object) {
	m.Origin, m.MadeWith = Made, map[string]string{}
	eachLeaf(root(attributes), scope{}, chosen, func(a *api.Attribute, at scope, v any) {
		switch {
		case !at.frozen || !at.unread || a.Has(api.Parent|api.CreateOption):
		case slices.Contains(m.WriteOnly, at.path):
			m.MadeWith[at.path] = ""
		default:
			m.MadeWith[at.path] = valueHash(a, v)
		}
	})
}
