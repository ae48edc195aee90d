package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// current returns what the server has for a root attribute, and whether a read has shown it.
func (o *Object) current(c *change, name string) (v any, isShown bool) {
	if c.reading == nil || !o.showsChange(name) {
		return c.prior[name], false
	}
	return c.reading.Values[name], true
}

// isDue reports whether a call has anything to do for the attributes that it changes.
// An action is often refused when it would change nothing, as after an apply that timed out.
func (o *Object) isDue(c *change, call *api.Call, roots []string) bool {
	isMain := len(call.Only) == 0 || slices.ContainsFunc(o.Resource.Create, func(create api.Call) bool { return create.Path == call.Path })
	if isMain {
		return true
	}
	if !slices.ContainsFunc(roots, func(name string) bool { return !o.isInPlace(c, name) }) {
		return false
	}
	a := o.attribute(roots[0])
	now, _ := o.current(c, a.Name)
	wanted := c.plan[a.Name]
	isSet := !value.IsUnknown(wanted) && wanted != nil && !wire.IsZero(a, wanted)
	switch {
	case call.When == api.WhenSet:
		return isSet
	case call.When == api.WhenCleared && a.Type == api.Bool:
		return !isSet
	case call.When == api.WhenCleared:
		return !value.IsZero(now)
	}
	return true
}

// onlyRepeats reports whether the main update sends an input as it was read, and leaves its change to another call.
func (o *Object) onlyRepeats(call *api.Call, name string) bool {
	updates := o.Resource.Update
	return call == &updates[0] && call.When == api.Always && slices.Contains(call.Only, name) && o.attribute(name).IsInput() &&
		slices.ContainsFunc(updates[1:], func(other api.Call) bool { return slices.Contains(other.Only, name) })
}

// isInPlace reports whether a scalar is known to have its planned value.
func (o *Object) isInPlace(c *change, name string) bool {
	a := o.attribute(name)
	now, isShown := o.current(c, name)
	// What is never read and was never set is as the create left it.
	if usual, hasDefault := wire.Default(a); !isShown && now == nil && hasDefault && o.Memory.Origin == reconcile.Made {
		now, isShown = usual, true
	}
	return isShown && a.Type != api.Object && a.Elem == nil && !a.IsFreeForm() && value.IsKnown(c.plan[name]) && reconcile.Same(a, c.plan[name], now)
}

// mayBeSoAlready reports whether the refusal of a switch or an attachment may only say that there is nothing to do.
// Nothing shows that for a value which is never read, on an object that was imported.
func (o *Object) mayBeSoAlready(c *change, call *api.Call, roots []string, err error) bool {
	now, isShown := o.current(c, roots[0])
	return call.When != api.Always && !isShown && now == nil && o.Memory.Origin == reconcile.Found && (engine.IsInvalid(err) || isConflict(err))
}

// undoesReference reports whether a call takes away a reference, which another may then make anew.
func (o *Object) undoesReference(call *api.Call, roots []string) bool {
	return call.When == api.WhenCleared && o.attribute(roots[0]).Type != api.Bool
}

// withCompanions puts into an address the values that a call sends beside its changes.
func (o *Object) withCompanions(c *change, call *api.Call, at value.Object) value.Object {
	if len(call.Only) == 0 {
		return at
	}
	at = value.Merge(at)
	for _, param := range call.Params {
		a := o.attribute(param.From)
		if a == nil || param.In != api.Body || o.Resource.IsKey(a.Name) {
			continue
		}
		switch isUnset := at[a.Name] == nil || value.IsUnknown(at[a.Name]); {
		case a.Has(api.URLOnly) && isUnset:
			at[a.Name], _ = wire.Default(a)
		// A call that undoes a reference names the one that is there.
		case isUnset || a.Has(api.Output) || call.When == api.WhenCleared && slices.Contains(call.Only, a.Name):
			if now, _ := o.current(c, a.Name); now != nil {
				at[a.Name] = now
			}
		}
	}
	return at
}

// shaped gives an encoded object the form in which a call takes it.
func shaped(call *api.Call, attributes []api.Attribute, document any) any {
	fields := value.Merge(value.Fields(document))
	for _, a := range attributes {
		// Such a call says the value by being made.
		if !a.Has(api.Constant) && (call.When == api.WhenCleared || call.When == api.WhenSet && a.Type == api.Bool) {
			value.Remove(fields, a.UpdatePlace())
		}
	}
	moved, rest := value.Object{}, value.Object{}
	for name, v := range fields {
		if place, isMoved := call.Places[name]; isMoved {
			moved[place] = v
		} else {
			rest[name] = v
		}
	}
	var body any = rest
	for _, place := range value.Names(moved) {
		body = value.Put(body, place, moved[place])
		if whole := value.Fields(body); place == "" && whole != nil {
			body = value.Merge(rest, whole)
		}
	}
	return body
}

// requireSettings fails a plan that changes an attribute whose call needs a setting which has no value.
func (o *Object) requireSettings(plan, prior value.Object) error {
	for _, call := range o.Resource.Update {
		changed := slices.DeleteFunc(slices.Clone(call.Only), func(name string) bool {
			return reconcile.Same(o.attribute(name), plan[name], prior[name])
		})
		for _, param := range call.Params {
			if param.Required && len(changed) > 0 && plan[param.From] == nil {
				return &AttributeError{Path: param.From, Err: fmt.Errorf(
					"%s must be set in order to change %s: %s %s requires it, and the API has no default for it",
					param.From, strings.Join(changed, " and "), call.Method, call.Path)}
			}
		}
	}
	return nil
}
