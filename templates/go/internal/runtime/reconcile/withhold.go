package reconcile

import (
	"net/http"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// A secret that the user did not set may be the end of a longer one, with no mark of the cut. Up to the first length
// it is taken for that. Up to the second it is left out, unless the server shows that it needs it.
const surelyCut, maybeCut = 4, value.MaxBareHint

func (u *Update) isPatch() bool {
	return u.Call.Body == api.MergePatch || u.Call.Body == api.JSONPatch
}

// replacesObject reports whether the update loses an ordinary value that it leaves out.
func (u *Update) replacesObject() bool {
	return !u.isPatch() && u.Call.Mask == nil && (u.Call.Overwrites || u.Call.Method == http.MethodPut)
}

// clearsHidden reports whether it loses a hidden one too, which most APIs keep. So does a mask, within the attributes that it names.
func (u *Update) clearsHidden(a *api.Attribute, at scope) bool {
	return !u.isPatch() && (u.Call.Overwrites || u.Call.Mask != nil && at.path == a.Name && u.changes(a, at))
}

// changes reports whether the plan changes an attribute.
func (u *Update) changes(a *api.Attribute, at scope) bool {
	place := Place(at.path)
	chosen, _ := value.At(u.Chosen, place)
	planned, _ := value.At(u.Plan, place)
	prior, _ := value.At(u.Prior, place)
	if removal := u.Removals[at.path]; chosen == nil && (removal == nil || removal.Generated) {
		return prior != nil && planned == nil && a.Has(api.URLOnly|api.Variant)
	}
	if a.Type != api.Object || prior == nil || value.Fields(planned) == nil {
		return !Same(a, sentOf(a, planned), sentOf(a, prior))
	}
	return slices.ContainsFunc(fieldsOf(a), func(field *api.Attribute) bool {
		return isSent(field) && u.changes(field, scope{path: join(at.path, field.Name)})
	})
}

func isSent(a *api.Attribute) bool {
	return a.IsInput() && !a.Has(api.CreateOption)
}

// sentOf returns a value less the outputs and the options of a create within it.
func sentOf(a *api.Attribute, v any) any {
	if a.Type != api.Object && !a.HoldsObjects() {
		return v
	}
	switch v := v.(type) {
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = sentOf(a.Elem, element)
		}
		return elements
	case value.Object:
		fields := value.Object{}
		for key, field := range v {
			if declared := part(a, key); declared != nil && (a.Type == api.Map || isSent(declared)) {
				fields[key] = sentOf(declared, field)
			}
		}
		return fields
	}
	return v
}

// Changed names the root attributes that an update has to send.
func (u *Update) Changed(attributes []api.Attribute) []string {
	var names []string
	for _, a := range api.InSchema(attributes) {
		if isSent(a) && !a.Replaces() && u.changes(a, scope{path: a.Name}) {
			names = append(names, a.Name)
		}
	}
	return names
}

// withhold takes out of an object's values what an update must not send: a mask, which would become the
// value, and a hidden value that has not changed, which would undo a change that its owner made elsewhere.
func (o *outgoing) withhold(parent *api.Attribute, in scope, values value.Object, needed bool) {
	for _, a := range fieldsOf(parent) {
		at := in.field(a, o.memory)
		removal := o.Removals[at.path]
		isUndone := removal != nil && len(removal.ways) > 0 && !removal.way(o.Attempts[at.path]).byLeaf
		if !a.IsInput() || !wire.ForUpdate.Sends(a) || isUndone || a.Has(api.Parent) || slices.Contains(o.Keys, at.path) {
			continue
		}
		needed := needed || a.Has(api.ClearedIfOmitted) || slices.Contains(o.Needed, at.path) || o.clearsHidden(a, at)
		v, present := values[a.Name]
		switch {
		case !present:
			if o.cannotOmit(a, at, needed) {
				o.body.Unsafe = append(o.body.Unsafe, at.path)
			}
		case a.Type == api.Object:
			if !o.withholdWithin(a, at, value.Fields(v), needed) {
				delete(values, a.Name)
			}
		case a.IsFile() && !needed && !o.changes(a, at) && !o.replacesObject() && !a.Has(api.Whole):
			// Even one that the create requires: it may be large, or no longer at hand.
			delete(values, a.Name)
			o.body.Withheld = append(o.body.Withheld, at.path)
		case (in.unread || o.Unread || at.unread && a.Has(api.Required)) && !holdsSecret(a, v):
			// Where nothing of an object is read, its plain values are no more hidden than any other's.
		default:
			if kept := o.withholdLeaf(a, at, v, needed || a.Has(api.SendEmpty|api.Whole)); kept != nil {
				values[a.Name] = kept
			} else if v != nil {
				delete(values, a.Name)
			}
		}
	}
}

// cannotOmit reports whether the server may have a hidden value that it clears, and that the provider does not have.
func (o *outgoing) cannotOmit(a *api.Attribute, at scope, needed bool) bool {
	shown, _ := value.At(o.Base, Place(at.path))
	switch {
	case !needed || o.isPatch() || a.Has(api.OnlyIfConfigured|api.SendEmpty|api.Variant) || shown != nil:
		return false
	case a.Has(api.ClearedIfOmitted):
		return at.unread || a.Has(api.Sensitive) && o.memory.Origin == Found
	}
	return o.Call.Overwrites && at.unread && a.Has(api.Sensitive) && o.memory.Origin == Found
}

// withholdWithin is withhold for a nested object, and reports whether that is still to be sent.
func (o *outgoing) withholdWithin(a *api.Attribute, at scope, fields value.Object, needed bool) bool {
	withheld, unsafe := len(o.body.Withheld), len(o.body.Unsafe)
	o.withhold(a, at, fields, needed)
	// A server may replace a nested object whole, so one with a gap in it stays out where it can.
	hasGap := len(o.body.Withheld) > withheld || len(o.body.Unsafe) > unsafe
	isSpare := hasGap && !o.replacesObject() || at.unread && !o.Unread && !a.Has(api.Required)
	if !isSpare || needed || a.Has(api.Variant|api.Whole|api.SendEmpty) || o.changes(a, at) {
		return true
	}
	o.body.Withheld, o.body.Unsafe = append(o.body.Withheld[:withheld], at.path), o.body.Unsafe[:unsafe]
	return false
}

// withholdLeaf returns what is left to send of a scalar, a collection or a free-form value.
func (o *outgoing) withholdLeaf(a *api.Attribute, at scope, v any, needed bool) any {
	chosen, _ := value.At(o.Chosen, Place(at.path))
	shown, _ := value.At(o.Base, Place(at.path))
	text, isText := v.(string)
	_, _, isDocument := document(a, v)
	isSingle := isText && !isDocument && len(uriSecrets(text)) == 0
	changed := o.changes(a, at)

	masks := withBareEnds(borrowedMasks(a, v, shown, o.memory.Configured[at.path]), a, v, chosen)
	isHint := chosen == nil && isSingle && a.Has(api.Sensitive) &&
		(len(text) <= surelyCut || len(text) <= maybeCut && !needed || slices.Contains(o.memory.CreateOnly, at.path))
	var kept any
	switch {
	case isHint || len(masks) > 0 && isSingle:
		if needed {
			o.body.Unsafe = append(o.body.Unsafe, at.path)
		}
	case len(masks) > 0 && (changed || needed || o.replacesObject()):
		// A map or a document is stored whole, and so is a list in any update.
		kept = withoutMasks(a, v, masks)
		if (needed || o.replacesObject() || anyInList(a, v, masks)) && !a.Has(api.OnlyIfConfigured) {
			o.body.Unsafe = append(o.body.Unsafe, at.path)
		}
	case len(masks) > 0:
	case changed || needed || !o.isHidden(a, at, v, chosen, shown, isSingle):
		return v
	}
	o.body.Withheld = append(o.body.Withheld, at.path)
	return kept
}

// isHidden reports whether a value that does not change is one to leave out.
func (o *outgoing) isHidden(a *api.Attribute, at scope, v, chosen, shown any, isSingle bool) bool {
	switch {
	case chosen == nil:
		return !o.replacesObject() && holdsSecret(a, v)
	case at.unread || o.Unread:
		return true
	case o.replacesObject() && !isSingle && !value.IsEmpty(shown):
		return false
	}
	onServer := secretsIn(a, shown)
	for secret := range secretsIn(a, v) {
		if !onServer[secret] {
			return true
		}
	}
	return false
}

func anyInList(a *api.Attribute, v any, masks texts) bool {
	found := false
	eachText(a, v, false, func(a *api.Attribute, text string, inList bool) {
		found = found || masks[text] && (inList || !masksWhole(a, text) && !isBareEnd(a, text))
	})
	return found
}
