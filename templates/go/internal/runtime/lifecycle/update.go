package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// Update changes the object in place. With an error, the state is as far as the update got.
func (o *Object) Update(ctx context.Context, config, plan, prior value.Object) (value.Object, error) {
	if o.hasFiles() {
		return o.writeFiles(config, plan, prior, func(config, plan, prior value.Object) (value.Object, error) {
			return o.Update(ctx, config, plan, prior)
		})
	}
	r := o.Resource
	o.Engine.Hide(r.Attributes, plan, prior)
	c := &change{chosen: reconcile.Chosen(r.Attributes, config, plan), plan: plan, prior: prior, done: value.Object{}}
	if paths := reconcile.Unsettable(r.Attributes, o.Memory, c.chosen, prior); len(paths) > 0 {
		return prior, &AttributeError{Path: paths[0], Err: fmt.Errorf(
			"only a create can set %s, and nothing shows that the object was made with that value. Nothing was changed.\n\n"+
				"To make the object again with it, apply with -replace on this resource. If the object has it already, "+
				"remove the object from state and import it", strings.Join(paths, ", "))}
	}
	c.removals = reconcile.Removed(r, o.Memory, c.chosen, prior)
	c.roots = (&reconcile.Update{Chosen: c.chosen, Plan: plan, Prior: prior, Removals: c.removals}).Changed(reconcile.Under(r.Attributes, prior))
	if err := o.refuseHiddenRename(c); err != nil {
		return prior, err
	}
	unlock, err := o.Engine.Lock(ctx, r, plan)
	if err != nil {
		return prior, err
	}
	defer unlock()
	if err := o.locate(ctx, c); err != nil {
		return prior, err
	}

	if err := o.write(ctx, c); err != nil {
		state := value.Merge(prior, c.done, o.outputKeys(c.at))
		o.place(prior, state, c.at)
		return state, err
	}
	state, err := o.finishUpdate(ctx, c)
	o.place(prior, state, c.at)
	return state, err
}

// locate reads the object just before it is written, under its new parent if that was renamed.
func (o *Object) locate(ctx context.Context, c *change) error {
	parents := value.Object{}
	var changed []string
	for _, a := range api.InSchema(o.Resource.Attributes) {
		if a.Has(api.Parent) && c.plan[a.Name] != nil && !value.Equal(c.plan[a.Name], c.prior[a.Name]) {
			parents[a.Name] = c.plan[a.Name]
			changed = append(changed, a.Name)
		}
	}
	// The parameters are the new ones, and the object's own keys the old ones.
	current := value.Merge(o.complete(c.plan, c.prior), o.keysOf(c.prior))
	addresses := o.addresses(current)
	if len(parents) > 0 {
		derived := value.Merge(c.prior, parents)
		for key := range o.outputKeys(c.prior) {
			derived[key] = c.plan[key]
		}
		moved := value.Merge(current, o.Memory.FoundAt, parents, o.outputKeys(o.predictKeys(c.prior, derived)))
		addresses = []value.Object{moved}
	}

	c.at = addresses[0]
	if o.Resource.Read != nil {
		var err error
		c.reading, c.at, err = o.find(ctx, addresses...)
		if errors.Is(err, engine.ErrGone) && len(parents) > 0 {
			return fmt.Errorf("%w\n\nThe change of %s looked like a rename of the object's parent, but the object is not under the new name. "+
				"Nothing was changed. To make a new object there, apply with -replace on this resource", err, strings.Join(changed, " and "))
		}
		if err != nil {
			return err
		}
	}
	c.done, c.before = parents, c.reading
	return nil
}

// finishUpdate works out the state after an update, and fails if a change did not take.
func (o *Object) finishUpdate(ctx context.Context, c *change) (value.Object, error) {
	r := o.Resource
	outcome := o.checkApplied(ctx, c, reconcile.Write{Chosen: c.chosen, Prior: c.prior, Before: c.prior})
	o.remember(outcome)
	if c.reading == nil {
		return o.complete(c.plan, c.prior, c.answered, o.outputKeys(c.at)), nil
	}
	answer := c.reading.Values
	state := o.complete(c.plan, o.outputKeys(c.at), reconcile.Overlay(answer, c.prior, o.Memory.CreateOnly))
	if moved := reconcile.Moved(r.Attributes, c.plan, c.before.Values, answer); len(moved) > 0 {
		o.warn("", "A computed attribute changed unexpectedly",
			"Updating %s also changed %s. The next refresh shows the new value, and until then whatever refers to it has the old one. "+
				"The provider's maintainer can fix this with `volatile: true` or `changes_with` on the field in tfsmith.yaml.",
			o.TypeName(), strings.Join(moved, ", "))
	}
	err := outcome.err()
	if err != nil {
		state = reconcile.Overlay(state, reconcile.Refresh(r, o.Memory, state, answer), outcome.failed())
	}
	return state, err
}
