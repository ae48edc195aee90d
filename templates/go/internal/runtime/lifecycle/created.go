package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// finishCreate reads the new object, and sets what only an update can.
func (o *Object) finishCreate(ctx context.Context, call *api.Call, c *change, receipt *engine.Receipt) (value.Object, error) {
	r := o.Resource
	first := value.Object{}
	var err error
	if r.Read != nil {
		if c.reading, c.at, err = o.readBack(ctx, c.at, receipt); c.reading != nil {
			if first = c.reading.Values; o.showsStranger(c.chosen, c.at, receipt.Values, first) {
				return nil, errStranger
			}
			o.Memory.CreateOnly = reconcile.ReturnedOnlyByCreate(r.Attributes, receipt.Values, first)
		}
	}

	before := value.Object{}
	carried := o.carried(call, wire.ForCreate)
	for _, a := range api.InSchema(r.Attributes) {
		sent := api.Find(carried, a.Name) != nil
		if c.chosen[a.Name] == nil || uses(call, a.Name) || sent && !holdsUpdateOnly(a, c.chosen[a.Name]) {
			continue
		}
		c.roots = append(c.roots, a.Name)
		if v, seen := first[a.Name]; seen && !sent {
			before[a.Name] = v
		}
	}
	o.Memory.NoteCreate(r.Attributes, c.chosen)
	if c.prior, c.before, c.isNew = first, c.reading, true; err == nil {
		err = o.write(ctx, c)
	}
	if err == nil {
		write, updated := reconcile.Write{Chosen: c.chosen, Before: before}, c.roots
		outcome := o.checkApplied(ctx, c, write)
		if o.setSkipped(ctx, c, outcome, updated) {
			outcome = o.checkApplied(ctx, c, write)
		}
		o.remember(outcome)
		// Any other fault shows in the next plan, where an error would taint the object.
		if o.Memory.Overruled = outcome.overruled(); len(o.Memory.Overruled) > 0 {
			o.Memory.Request, err = reconcile.Request(r.Attributes, c.chosen), outcome.err()
		} else if err := outcome.err(); err != nil {
			o.warn("", "The object lacks a value", "%s.", err)
		}
	}

	known := receipt.Values
	if c.reading != nil {
		known = reconcile.Overlay(value.Merge(known, c.reading.Values), receipt.Values, o.Memory.CreateOnly)
	}
	return o.complete(c.plan, known, o.outputKeys(c.at)), err
}

// setSkipped sends, in one update, the values that the create did not apply, and reports whether the server took it.
// The next apply would send the same. Its failure is left for that apply to report, since an error here would taint.
func (o *Object) setSkipped(ctx context.Context, c *change, created *outcome, updated []string) bool {
	if created.err() != nil || c.reading == nil {
		return false
	}
	var roots []string
	for _, path := range created.unapplied() {
		if root := reconcile.RootOf(path); !slices.Contains(updated, root) && o.isPlainlyUpdated(root) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 || !o.isSurelyCreated(c, created) {
		return false
	}
	c.roots = slices.Compact(roots)
	// The server may have given the object a secret, which this update must spare as any other does.
	c.prior, c.before, c.isNew, c.mending = c.reading.Values, c.reading, false, false
	if err := o.write(ctx, c); err != nil {
		c.reading = c.before
		return false
	}
	return true
}

// isSurelyCreated reports whether the read is of the new object. A key that was taken from the wrong field
// leads to somebody else's, and only a plan that shows the change may overwrite that.
func (o *Object) isSurelyCreated(c *change, created *outcome) bool {
	isChosen := len(o.outputKeys(c.at)) == 0
	return (isChosen || reconcile.Shown(o.Resource.Attributes, c.chosen, c.reading.Values).IsTelling()) &&
		!slices.ContainsFunc(created.findings, showsAnotherName)
}

// showsAnotherName reports whether a read has another text in a field that no create skips.
func showsAnotherName(finding reconcile.Finding) bool {
	a := finding.Attribute
	isName := a.Has(api.Required) || a.Name == "name" || a.Name == "title"
	return finding.Verdict == reconcile.NotApplied && isName && finding.Path == a.Name && a.Type == api.String && len(a.Enum) == 0 &&
		!value.IsEmpty(finding.Answer)
}

// isPlainlyUpdated reports whether the main update alone changes a root attribute. An action or a rename waits for a plan that shows it.
func (o *Object) isPlainlyUpdated(name string) bool {
	r := o.Resource
	sends := func(call api.Call) bool {
		return len(o.rootsFor(&call, o.carried(&call, wire.ForUpdate), []string{name})) > 0
	}
	return len(r.Update) > 0 && len(r.Update[0].Only) == 0 && sends(r.Update[0]) && !slices.ContainsFunc(r.Update[1:], sends) &&
		!r.IsKey(name) && !o.attribute(name).Replaces() &&
		!slices.ContainsFunc(r.ListUpdates, func(list api.ListUpdate) bool { return list.Attribute == name })
}

// takeOver creates an object that is already there by updating it, so that what is not configured stays as it is.
// A failure gives no state: a tainted object would be destroyed, and this one is not the provider's own.
func (o *Object) takeOver(ctx context.Context, c *change, existing *engine.Reading) (value.Object, error) {
	c.prior, c.reading, c.before, c.roots = existing.Values, existing, existing, value.Names(c.chosen)
	write := reconcile.Write{Chosen: c.chosen, Before: existing.Values, Answer: existing.Values}
	if fixed := o.assess(c, write).overruled(); len(fixed) > 0 {
		return nil, &AttributeError{Path: fixed[0], Err: fmt.Errorf(
			"the object that is already there has another value for %s, which no update can change. Nothing was changed. "+
				"Set the value that it has, or remove the object first", strings.Join(fixed, ", "))}
	}
	if err := o.write(ctx, c); err != nil {
		return nil, err
	}
	outcome := o.checkApplied(ctx, c, write)
	if err := outcome.err(); err != nil {
		return nil, err
	}
	o.remember(outcome)
	state := o.complete(c.plan, c.reading.Values)
	o.place(state, state, c.at)
	return state, nil
}

// outputKeys returns the keys that the server chose.
func (o *Object) outputKeys(at value.Object) value.Object {
	keys := o.keysOf(at)
	for key := range keys {
		if !o.attribute(key).Has(api.Output) {
			delete(keys, key)
		}
	}
	return keys
}

// holdsUpdateOnly reports whether a value has a part that a create leaves out.
func holdsUpdateOnly(a *api.Attribute, v any) bool {
	switch {
	case v == nil:
		return false
	case a.Has(api.UpdateOnly):
		return true
	case a.Type == api.Map:
		return slices.ContainsFunc(value.Names(value.Fields(v)), func(key string) bool { return holdsUpdateOnly(a.Elem, value.Fields(v)[key]) })
	case a.Elem != nil:
		return slices.ContainsFunc(value.Elements(v), func(element any) bool { return holdsUpdateOnly(a.Elem, element) })
	}
	return slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool { return holdsUpdateOnly(&field, value.Fields(v)[field.Name]) })
}
