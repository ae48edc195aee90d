package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Create makes the object. Once it exists, or may exist, a state is returned even
// with an error, so that Terraform taints the object and neither loses it nor makes it twice.
func (o *Object) Create(ctx context.Context, config, plan value.Object) (value.Object, error) {
	if o.hasFiles() {
		return o.writeFiles(config, plan, nil, func(config, plan, _ value.Object) (value.Object, error) { return o.Create(ctx, config, plan) })
	}
	r := o.Resource
	if err := o.MayCreate(plan); err != nil {
		return nil, err
	}
	o.Engine.Hide(r.Attributes, plan)
	c := &change{chosen: reconcile.Chosen(r.Attributes, config, plan), plan: plan, at: value.Merge(plan)}
	call, err := o.chooseCreate(plan, c.chosen)
	if err != nil {
		return nil, err
	}
	unlock, err := o.Engine.Lock(ctx, r, plan)
	if err != nil {
		return nil, err
	}
	defer unlock()
	unlockObject, err := o.Engine.LockObject(ctx, r, plan)
	if err != nil {
		return nil, err
	}
	defer unlockObject()

	o.Memory.Endpoint = o.endpointHash()
	if r.OwnsLinks {
		return o.createLinks(ctx, c)
	}
	before, err := o.lookBefore(ctx, call, plan)
	switch {
	case err != nil:
		return nil, err
	case before.existing != nil:
		return o.takeOver(ctx, c, before.existing)
	}

	search, unlockAlike, err := o.startKeySearch(ctx, call, c)
	if err != nil {
		return nil, err
	}
	defer unlockAlike()

	receipt, err := o.send(o.whileAbsent(ctx, call, plan), call, c)
	if err != nil && !transport.MayHaveHappened(err) {
		return nil, o.adviseOnConflict(err, plan)
	}
	isAnswered := err == nil
	if isAnswered {
		err = o.Engine.Await(ctx, receipt)
	} else {
		receipt = &engine.Receipt{}
	}
	if search != nil && isAnswered && receipt.Redirect == "" {
		unfound := search.finish(ctx, call, receipt, err == nil)
		if errors.Is(unfound, errOldKey) && r.AdoptExisting {
			unfound = nil
		} else if errors.Is(unfound, errOldKey) {
			return nil, o.madeNothing(o.complete(plan, receipt.Values))
		}
		if unfound != nil && err == nil {
			err = fmt.Errorf("%w.\n\nFind the object on the server, and import it instead of its placeholder:\n\n  terraform state rm %s.NAME\n  %s",
				unfound, o.TypeName(), o.importCommand(plan))
		}
	}
	c.at = o.complete(plan, receipt.Values)
	if receipt.SaysExisted() && !before.wasAbsent && !r.AdoptExisting && r.Kind != api.Singleton {
		return nil, o.madeNothing(c.at)
	}
	if err == nil && receipt.Redirect != "" {
		err = fmt.Errorf("%s %s was answered with a redirect to %s, and no read shows that it was carried out", call.Method, call.Path, receipt.Redirect)
	}
	if missing := engine.MissingKeys(r, c.at); len(missing) > 0 {
		if err == nil {
			err = fmt.Errorf("%s %s succeeded, but its response did not give the object's %s", call.Method, call.Path, strings.Join(missing, " and "))
		}
		return o.leaveMarker(call, c.at, err)
	}
	if !isAnswered || receipt.Redirect != "" {
		if !before.isNew || !o.appears(ctx, c) {
			// The keys that a redirect names may be another object's.
			return o.leaveMarker(call, o.complete(plan), err)
		}
		err = nil
	}
	if err := checkIsNoParent(r, call, c.at); err != nil {
		return nil, err
	}
	if err := o.checkIsNew(ctx, before, c.at); err != nil {
		return nil, err
	}

	state := c.at
	if err == nil {
		state, err = o.finishCreate(ctx, call, c, receipt)
	}
	if errors.Is(err, errStranger) {
		return o.leaveUnreachable(plan)
	}
	o.place(state, state, c.at)
	if err != nil {
		err = fmt.Errorf("%w\n\nThe object was created. It is saved as tainted, so the next apply replaces it; "+
			"to keep it instead, untaint it", err)
	}
	return state, err
}

func (o *Object) send(ctx context.Context, call *api.Call, c *change) (*engine.Receipt, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	attributes := o.carried(call, wire.ForCreate)
	values := reconcile.WithoutDisplaced(o.Resource.Attributes, o.withFullNames(c.chosen, c.plan), c.chosen)
	payload := engine.Payload{Creates: true, Files: o.files, Document: wire.Encode(attributes, values, wire.ForCreate)}
	var err error
	if payload.Document, err = o.Engine.WithTarget(ctx, o.Resource, c.plan, payload.Document, false); err != nil {
		return nil, err
	}
	if call.Body == api.JSONPatch {
		payload.Document = wire.JSONPatch(nil, value.Fields(payload.Document), nil)
	}
	if call.Mask != nil {
		payload.Mask = maskOf(attributes, value.Names(c.chosen), wire.ForCreate)
	}
	// A call that also updates does no more when it is sent twice.
	payload.Repeatable = slices.ContainsFunc(o.Resource.Update, func(update api.Call) bool {
		return update.Method == call.Method && update.Path == call.Path && len(engine.MissingKeys(o.Resource, c.plan)) == 0
	})
	receipt, err := o.Engine.Write(ctx, o.Resource, call, c.plan, payload)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w: %w", err, ctx.Err())
	}
	return receipt, err
}
