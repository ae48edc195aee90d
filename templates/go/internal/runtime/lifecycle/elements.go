package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// writeLists changes each list that has calls of its own.
func (o *Object) writeLists(ctx context.Context, c *change) error {
	for i := range o.Resource.ListUpdates {
		list := &o.Resource.ListUpdates[i]
		if !slices.Contains(c.roots, list.Attribute) {
			continue
		}
		write := o.writeElements
		if list.Replace != nil {
			write = o.replaceList
		}
		if err := write(ctx, c, list); err != nil {
			return &AttributeError{Path: list.Attribute, Err: err}
		}
		o.noteList(c, list.Attribute)
		if err := o.settle(ctx, c, c.status); err != nil {
			return err
		}
	}
	return nil
}

// stepOnList runs one call on a list, and waits for the object's status if it has one.
func (o *Object) stepOnList(ctx context.Context, c *change, call *api.Call, run func(context.Context) error) error {
	return o.step(ctx, c, call, func(ctx context.Context) error {
		c.status = call.Status
		if err := run(ctx); err != nil || cmp.Or(call.Status, o.Resource.Status) == nil {
			return err
		}
		return o.settle(ctx, c, call.Status)
	})
}

// wanted is what is configured, or else what a list that no longer is returns to.
func (c *change) wanted(name string) []any {
	if chosen := c.chosen[name]; chosen != nil {
		return value.Elements(chosen)
	}
	return value.Elements(c.plan[name])
}

func (o *Object) replaceList(ctx context.Context, c *change, list *api.ListUpdate) error {
	return o.sendList(ctx, c, list, list.Replace, c.wanted(list.Attribute))
}

// sendList makes a call that takes a whole list.
func (o *Object) sendList(ctx context.Context, c *change, list *api.ListUpdate, call *api.Call, elements []any) error {
	name := list.Attribute
	payload := engine.Payload{Document: wire.Parameter(o.attribute(name), append([]any{}, elements...)), Repeatable: true}
	return o.stepOnList(ctx, c, call, func(ctx context.Context) error {
		receipt, err := o.Engine.Write(ctx, o.Resource, call, c.at, payload)
		if err = o.awaitList(ctx, c, list, receipt, err); err == nil {
			o.noteList(c, name)
		}
		return err
	})
}

// noteList has state take a list's planned value, whatever fails later.
func (o *Object) noteList(c *change, name string) {
	if c.done != nil {
		c.done[name] = o.complete(c.plan, c.prior)[name]
	}
}

func (o *Object) awaitList(ctx context.Context, c *change, list *api.ListUpdate, receipt *engine.Receipt, err error) error {
	if err != nil {
		return err
	}
	// The answer is about an element, whose fields are not the object's.
	c.noteCall(&engine.Receipt{Pending: receipt.Pending}, list.Attribute)
	if receipt.Redirect != "" {
		if c.redirect = receipt.Redirect; !o.showsList(list) {
			return fmt.Errorf("the request was answered with a redirect to %s, and no read can show whether it was carried out", c.redirect)
		}
	}
	return o.Engine.Await(ctx, receipt)
}

func (o *Object) showsList(list *api.ListUpdate) bool {
	return o.Resource.Read != nil && !o.attribute(list.Attribute).Has(api.NeverRead)
}

func (o *Object) elementSteps(c *change, list *api.ListUpdate) reconcile.Elements {
	name := list.Attribute
	difference := reconcile.ListChange{
		Chosen: c.wanted(name), Planned: value.Elements(c.plan[name]), Prior: value.Elements(c.prior[name]),
		IsServers: o.Memory.Configured[name] == nil,
	}
	if difference.IsRead = c.reading != nil && o.showsList(list); difference.IsRead {
		difference.Present = value.Elements(c.reading.Values[name])
	}
	return difference.Steps(o.attribute(name))
}

// writeElements adds and removes. If a call fails, state has the list as the earlier ones left it.
func (o *Object) writeElements(ctx context.Context, c *change, list *api.ListUpdate) error {
	a, steps := o.attribute(list.Attribute), o.elementSteps(c, list)
	run := &elementRun{o: o, c: c, list: list, held: steps.Kept}
	var changed, early, late []reconcile.Leaving
	var changes []any
	added := steps.Add
	// Adding first leaves no gap. But a new object may claim what an old one has, such as a port, and a list may be full.
	isTight := a.HoldsObjects() || a.Max != ""
	for _, leaving := range steps.Remove {
		run.held = append(run.held, leaving.Prior)
		heir := slices.IndexFunc(added, func(element any) bool { return reconcile.SameElement(a, list.Keys, element, leaving.Prior) })
		if heir >= 0 && list.Change != nil {
			if element, fits := reconcile.InPlace(a, list.Change.Call.Only, leaving, added[heir], o.lastSent(a.Name)); fits {
				changed, changes = append(changed, leaving), append(changes, element)
				added = slices.Delete(slices.Clone(added), heir, heir+1)
				continue
			}
		}
		if heir >= 0 || isTight {
			early = append(early, leaving)
		} else {
			late = append(late, leaving)
		}
	}
	if isTakeOver := c.removals == nil && !c.isNew; list.Deletes && isTakeOver && len(early)+len(late) > 0 {
		return fmt.Errorf("the object that is already there has more in %s than is configured, and a create deletes nothing. "+
			"Add the rest to the configuration, or import the object", a.Name)
	}
	if list.Deletes && len(added) > 0 && len(early)+len(late) > 0 {
		return fmt.Errorf("this would delete an object in %s and create another, which the plan may have shown as a change to one. "+
			"Nothing in %s was changed. If that is what you want, add the new one in one apply, and remove the old one in another", a.Name, a.Name)
	}
	if err := run.remove(ctx, early); err != nil {
		return err
	}
	if err := run.each(ctx, list.Change, changes, changed); err != nil {
		return err
	}
	if err := run.each(ctx, list.Add, added, nil); err != nil {
		return err
	}
	return run.remove(ctx, late)
}

func (o *Object) lastSent(name string) []any {
	if record := o.Memory.Configured[name]; record != nil {
		return value.Elements(record.Sent)
	}
	return nil
}

// elementRun is the calls that change one list.
type elementRun struct {
	o    *Object
	c    *change
	list *api.ListUpdate
	// held is what the list has by now.
	held []any
}

func (r *elementRun) remove(ctx context.Context, leaving []reconcile.Leaving) error {
	elements := make([]any, len(leaving))
	for i, one := range leaving {
		elements[i] = one.Present
	}
	return r.each(ctx, r.list.Remove, elements, leaving)
}

// each sends the elements in as few calls as it may, and never an empty list, which some servers take for all.
// The elements that they do away with, if any, are in the same order.
func (r *elementRun) each(ctx context.Context, step *api.ElementCall, elements []any, leaving []reconcile.Leaving) error {
	for len(elements) > 0 {
		count := min(max(step.Batch, 1), len(elements))
		gone := min(count, len(leaving))
		err := r.o.stepOnList(ctx, r.c, &step.Call, func(ctx context.Context) error { return r.send(ctx, step, elements[:count], leaving[:gone]) })
		if err != nil {
			return err
		}
		elements, leaving = elements[count:], leaving[gone:]
	}
	return nil
}

// send makes one call, and notes what the list then has.
func (r *elementRun) send(ctx context.Context, step *api.ElementCall, elements []any, leaving []reconcile.Leaving) error {
	o := r.o
	receipt, err := o.Engine.WriteElements(ctx, o.Resource, r.list, step, r.c.at, elements)
	// The read that follows has the last word on an element that was not found.
	isGone := step == r.list.Remove && engine.IsGone(o.Resource, err) && (len(elements) == 1 || o.showsList(r.list))
	if !isGone {
		if err = o.awaitList(ctx, r.c, r.list, receipt, err); err != nil {
			return err
		}
	}
	for _, gone := range leaving {
		r.held = slices.DeleteFunc(r.held, func(element any) bool { return value.Equal(element, gone.Prior) })
	}
	if step != r.list.Remove {
		r.held = append(r.held, elements...)
	}
	if r.c.done != nil {
		r.c.done[r.list.Attribute] = append([]any{}, r.held...)
	}
	return nil
}
