package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Update is what an update's body is made from.
type Update struct {
	Call                *api.Call
	Chosen, Plan, Prior value.Object
	// Base supplies what is neither configured nor removed. Many servers reset whatever an update leaves out.
	Base value.Object
	// Unread is set for an object that cannot be read.
	Unread   bool
	Removals Removals
	// WholeMaps sends each ServerKeys map just as it is chosen, as when an object is put back.
	WholeMaps bool
	// Keys names the root attributes that address the object.
	Keys []string
	Wording
}

// Wording is what a server's answers have shown of how it wants an update. Each list holds dotted paths.
type Wording struct {
	// Refused are the undeclared properties and the echoes that it does not take. Of these, it has said that no update
	// may carry the Fixed ones, and that the Yielded ones exclude what the user sets.
	Refused, Fixed, Yielded []string
	// Restored are the values that moved for being left out, and that go back as they were.
	Restored []string
	// Needed are the hidden values that it refuses to do without, or erases.
	Needed []string
	// Clearings says how a key is taken out of each map in which it keeps one that is left out.
	Clearings map[string]Clearing
	// Attempts says in which of its ways a removal is tried.
	Attempts map[string]int
	// Leftovers says how the fields of a former variant are taken away.
	Leftovers Clearing
	// Nulls sends each nullable field that has no value as null.
	Nulls bool
	// PatchOp, if set, is the one operation by which a JSON Patch sets a member.
	PatchOp string
}

// Body is what an update sends.
type Body struct {
	Values value.Object
	// Before is what a patch takes Values to differ from.
	Before value.Object
	// Undeclared lists the properties in Values that the provider does not know.
	Undeclared []string
	// Echoes lists the values that go only so that they stay.
	Echoes []Echo
	// Withheld lists the secrets and other hidden values that it leaves out, in whole or in part.
	Withheld []string
	// Unsafe lists those that the server would lose by that.
	Unsafe []string
}

// Outgoing words an update.
func Outgoing(attributes []api.Attribute, memory *Memory, update Update) Body {
	o := &outgoing{memory: memory, Update: update, undeclared: texts{}}
	base := update.Base
	if !o.replacesObject() || len(update.Call.Only) > 0 {
		base = value.Merge(base)
		delete(base, wire.Undeclared)
	}
	o.body.Values = o.object(root(attributes), scope{rivals: rivalsIn(attributes, "", update.Chosen)}, update.Chosen, update.Plan, base)
	o.withhold(root(attributes), scope{}, o.body.Values, false)
	if o.isPatch() {
		o.body.Before = o.before(root(attributes), "", o.body.Values, update.Chosen, Chosen(attributes, update.Prior, update.Prior))
	}
	for path := range o.undeclared {
		o.body.Undeclared = append(o.body.Undeclared, path)
	}
	slices.Sort(o.body.Undeclared)
	return o.body
}

type outgoing struct {
	memory *Memory
	Update
	body       Body
	undeclared texts
}

func (o *outgoing) object(parent *api.Attribute, in scope, chosen, plan, base value.Object) value.Object {
	values := value.Object{}
	if rest := o.carryOver(in.path, value.Fields(base[wire.Undeclared])); len(rest) > 0 {
		values[wire.Undeclared] = rest
	}
	variantChosen := slices.ContainsFunc(parent.Attributes, func(a api.Attribute) bool {
		return a.Has(api.Variant) && chosen[a.Name] != nil
	})
	for _, a := range fieldsOf(parent) {
		at := in.field(a, o.memory)
		removal := o.Removals[at.path]
		var v any
		var send bool
		switch {
		case chosen[a.Name] != nil:
			v, send = o.configured(a, at, chosen[a.Name], plan[a.Name], base[a.Name]), true
			if !at.inCollection && base[a.Name] != nil && !o.changes(a, at) && holds(a, chosen[a.Name], base[a.Name]) {
				send = o.repeats(parent, a, at, v, true)
			}
		case a.Has(api.Variant) && variantChosen:
		case at.inCollection && (at.sent != nil || chosen != nil && a.Has(api.NotComputed)) && !at.frozen:
			send = o.clearsWithin(at.path) || o.keepsNull(a, at, base)
		case !at.inCollection && removal != nil && len(removal.ways) > 0:
			v, send = o.undo(a, at, removal, plan[a.Name], base[a.Name])
		case base[a.Name] != nil && len(at.rivals[at.path]) == 0:
			v, send = o.echo(a, at, base[a.Name])
			send = send && o.repeats(parent, a, at, v, false)
		case o.keepsNull(a, at, base):
			send = o.repeats(parent, a, at, nil, false)
		}
		if isByKey(a) && send && (chosen[a.Name] != nil || removal != nil) {
			v = o.withOthers(a, at, v, base[a.Name])
		}
		if how := o.Clearings[at.path]; how != ByOmitting && !at.inCollection {
			prior, _ := value.At(o.Prior, Place(at.path))
			v, _ = cleared(a, v, o.memory.Configured[at.path].own(a, prior, nil), how)
			if how == ByNull && value.IsEmpty(v) {
				// The server has skipped the empty value.
				v = nil
			}
		}
		if send {
			values[a.Name] = v
		}
	}
	return values
}

// clearsWithin reports whether a field lies in a map that the server merges, so that to leave it out does not remove it.
func (o *outgoing) clearsWithin(path string) bool {
	for holder, how := range o.Clearings {
		if how == ByNull && strings.HasPrefix(path, holder+".") {
			return true
		}
	}
	return false
}

// carryOver returns the undeclared properties of an object that go back with it, which an overwrite would lose.
func (o *outgoing) carryOver(at string, undeclared value.Object) value.Object {
	if len(undeclared) == 0 || o.isPatch() {
		return nil
	}
	anything := &api.Attribute{Type: api.Dynamic}
	rest := value.Fields(withoutMasks(anything, undeclared, withBareEnds(masksIn(anything, undeclared), anything, undeclared, nil)))
	for name := range rest {
		if path := join(at, name); slices.Contains(o.Refused, path) {
			delete(rest, name)
		} else {
			o.undeclared[path] = true
		}
	}
	return rest
}

func (o *outgoing) configured(a *api.Attribute, at scope, chosen, plan, base any) any {
	switch {
	case chosen == nil:
		return nil
	case a.Type == api.Object:
		if a.Name == "" {
			at.rivals = rivalsIn(a.Attributes, at.path, value.Fields(chosen))
		}
		return o.object(a, at, value.Fields(chosen), value.Fields(plan), value.Fields(base))
	case !a.HoldsObjects() && (at.inCollection || !o.isPatch()):
		return withOtherSecrets(a, chosen, base, at.sent)
	case !a.HoldsObjects():
		return chosen
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(chosen) {
			entries[key] = o.configured(a.Elem, at.element(value.Fields(at.sent)[key]), entry, nil, value.Fields(base)[key])
		}
		return entries
	}
	configured := value.Elements(chosen)
	current := matchAnswer(a, configured, value.Elements(base))
	sent := matchStrictly(a, configured, value.Elements(at.sent))
	elements := make([]any, len(configured))
	for i, element := range configured {
		// What is not configured comes only from the same element, and never from one that is merely like it.
		same := current.of(i)
		if same != nil && !sameKey(a, element, same) && !holds(a.Elem, element, same) {
			same = nil
		}
		elements[i] = o.configured(a.Elem, at.element(sent.of(i)), element, nil, same)
	}
	return elements
}

// withOtherSecrets adds to a map or a document the keys with a secret's name that the server has and the user never set.
// No plan shows those keys, so no update may drop them.
func withOtherSecrets(a *api.Attribute, chosen, current, sent any) any {
	within, document := opened(a, chosen)
	_, current = opened(a, current)
	_, sent = opened(a, sent)
	entries, isObject := document.(value.Object)
	if !isObject || within.Type == api.Object {
		return chosen
	}
	entries = value.Merge(entries)
	for key, entry := range value.Fields(current) {
		if given, isSet := entries[key]; isSet {
			entries[key] = withOtherSecrets(inner(within, key), given, entry, value.Fields(sent)[key])
		} else if isSecretKey(within, key) && value.Fields(sent)[key] == nil && !value.IsEmpty(entry) {
			entries[key] = entry
		}
	}
	if a.Type == api.JSON {
		return value.JSON(entries)
	}
	return entries
}

// undo gives the value that undoes a removed attribute.
func (o *outgoing) undo(a *api.Attribute, at scope, removal *Removal, planned, base any) (any, bool) {
	attempt := o.Attempts[at.path]
	switch way := removal.way(attempt); {
	case way.byLeaf:
		return o.object(a, at, nil, value.Fields(planned), value.Fields(base)), true
	case attempt == 0 && way.value != nil && planned != nil && value.IsKnown(planned):
		// A hook may have planned another value.
		return o.copy(a, at, planned), true
	default:
		return o.copy(a, at, way.value), !way.omit
	}
}

// echo gives the value that keeps a field as it is, unless the server would refuse it.
func (o *outgoing) echo(a *api.Attribute, at scope, current any) (any, bool) {
	text, isText := current.(string)
	switch {
	case a.Has(api.OnlyIfConfigured) || a.Has(api.Output) && !a.Has(api.Echoed):
		return nil, false
	case isText && text == "" && (a.Has(api.Sensitive) || a.IsTime() || a.Pattern != "" || a.Min != ""):
		return nil, false
	case isText && len(a.Enum) > 0 && !inEnum(a, text) && (text == "" || !o.replacesObject()):
		return nil, false
	case a.Has(api.Output):
		return current, !Masks(a, current)
	}
	return o.copy(a, at, current), true
}

// copy is echo for everything inside a value.
func (o *outgoing) copy(a *api.Attribute, at scope, current any) any {
	at = at.element(nil)
	switch {
	case current == nil || a.Type != api.Object && a.Elem == nil:
		return current
	case a.Type == api.Object:
		return o.object(a, at, nil, nil, value.Fields(current))
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(current) {
			entries[key] = o.copy(a.Elem, at, entry)
		}
		return entries
	}
	elements := slices.Clone(value.Elements(current))
	for i := range elements {
		elements[i] = o.copy(a.Elem, at, elements[i])
	}
	return elements
}

// before gives the prior values of what the plan changes. All else is as it is sent, so that a patch does not mention it.
func (o *outgoing) before(parent *api.Attribute, at string, values, chosen, prior value.Object) value.Object {
	before := value.Object{}
	for _, a := range fieldsOf(parent) {
		path := join(at, a.Name)
		v, sent := values[a.Name]
		removal := o.Removals[path]
		old := prior[a.Name]
		if isByKey(a) && sent && (chosen[a.Name] != nil || removal != nil) {
			// The keys of others are as the server has them now.
			current, _ := value.At(o.Base, Place(path))
			own := o.memory.Configured[path].own(a, old, chosen[a.Name])
			if others := o.memory.Configured[path].others(a, current, chosen[a.Name]); len(others) > 0 {
				own = value.Merge(others, value.Fields(own))
			}
			old = own
		}
		switch {
		case !a.IsInput():
		case a.Type == api.Object && v != nil && old != nil:
			before[a.Name] = o.before(a, path, value.Fields(v), value.Fields(chosen[a.Name]), value.Fields(old))
		case sent && slices.Contains(o.body.Withheld, path):
			before[a.Name] = withoutMasks(a, old, masksIn(a, old))
		case a.Has(api.Variant) || sent && chosen[a.Name] != nil || removal != nil && len(removal.ways) > 0:
			if old != nil {
				before[a.Name] = old
			}
		case sent:
			before[a.Name] = v
		}
	}
	return before
}
