package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// answerGrace is how long an interrupted create still waits for its answer, which holds the only trace of the object.
const answerGrace = 10 * time.Second

// Create makes the object. Once it exists and its keys are known, a state is
// returned even with an error, so that Terraform taints the object and never loses it.
func (o *Object) Create(ctx context.Context, config, plan value.Object) (value.Object, error) {
	r := o.Resource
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

	existing, err := o.existing(ctx, call, plan)
	if err != nil {
		return nil, err
	}
	if existing != nil {
		return o.takeOver(ctx, c, existing)
	}

	receipt, err := o.send(ctx, call, c)
	if err != nil {
		if transport.MayHaveHappened(err) {
			err = o.mayExist(err, plan)
		}
		return nil, err
	}
	err = o.Engine.Await(ctx, receipt)
	c.at = o.complete(plan, receipt.Values)
	if missing := engine.MissingKeys(r, c.at); len(missing) > 0 {
		if err == nil {
			err = fmt.Errorf("%s %s succeeded, but its answer did not give the object's %s", call.Method, call.Path, strings.Join(missing, " and "))
		}
		return nil, o.mayExist(err, c.at)
	}

	state := c.at
	if err == nil {
		state, err = o.finishCreate(ctx, call, c, receipt)
	}
	o.place(state, state, c.at)
	if err != nil {
		err = fmt.Errorf("%w\n\nThe object was created. It is saved as tainted, so the next apply replaces it; "+
			"to keep it instead, untaint it", err)
	}
	return state, err
}

// existing returns a singleton that is already there. For any other object that
// the create would silently overwrite, and a later destroy delete, it fails.
func (o *Object) existing(ctx context.Context, call *api.Call, plan value.Object) (*engine.Reading, error) {
	r := o.Resource
	isUpdate := len(r.Update) > 0 && r.Update[0].Method == call.Method && r.Update[0].Path == call.Path
	if r.Read == nil || r.Kind == api.Association || len(engine.MissingKeys(r, plan)) > 0 ||
		!isUpdate && (call.Method != http.MethodPut || r.Kind == api.Singleton) {
		return nil, nil
	}
	reading, err := o.Engine.Read(ctx, r, plan)
	switch status := transport.StatusOf(err); {
	// Some servers hide what does not exist behind a refusal.
	case errors.Is(err, engine.ErrGone), status == http.StatusForbidden, engine.IsInvalid(err):
		return nil, nil
	case err != nil || r.Kind == api.Singleton:
		return reading, err
	}
	// Some servers show a blank object under any name.
	for name, v := range reading.Values {
		if a := o.attribute(name); !r.IsKey(name) && !a.Has(api.Parent) && !value.IsZero(v) && (a.IsInput() || a.IsTime() || name == "id") {
			return nil, fmt.Errorf("the object already exists, and creating it would overwrite it. To manage it, import it:\n\n  %s", o.importCommand(plan))
		}
	}
	return nil, nil
}

// takeOver creates a singleton by updating it, so that what is not configured stays as it is.
func (o *Object) takeOver(ctx context.Context, c *change, existing *engine.Reading) (value.Object, error) {
	c.prior, c.reading, c.roots = existing.Values, existing, value.Names(c.chosen)
	if err := o.write(ctx, c); err != nil {
		return nil, err
	}
	state := o.complete(c.plan, c.reading.Values)
	o.remember(c, reconcile.Write{Chosen: c.chosen, Before: existing.Values, Answer: c.reading.Values})
	o.place(state, state, c.at)
	return state, nil
}

func (o *Object) send(ctx context.Context, call *api.Call, c *change) (*engine.Receipt, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			time.AfterFunc(answerGrace, cancel)
		} else {
			cancel()
		}
	})()

	attributes := o.carried(call, wire.ForCreate)
	payload := engine.Payload{Document: wire.Encode(attributes, o.withFullNames(c.chosen, c.plan), wire.ForCreate)}
	if call.Body == api.JSONPatch {
		payload.Document = wire.JSONPatch(nil, value.Fields(payload.Document))
	}
	if call.Mask != nil {
		payload.Mask = maskOf(attributes, value.Names(c.chosen), wire.ForCreate)
	}
	// A call that also updates does no more when it is sent twice.
	payload.Repeatable = slices.ContainsFunc(o.Resource.Update, func(update api.Call) bool {
		return update.Method == call.Method && update.Path == call.Path && len(engine.MissingKeys(o.Resource, c.plan)) == 0
	})
	receipt, err := o.Engine.Write(patient, o.Resource, call, c.plan, payload)
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w: %w", err, ctx.Err())
	}
	return receipt, err
}

// mayExist explains a create whose outcome is not known. An object of the same name may be someone else's, so none is adopted.
func (o *Object) mayExist(err error, known value.Object) error {
	return fmt.Errorf("%w\n\nThe object may exist, but it is not in state, and the request was not repeated so as not to make a second one. "+
		"Look for it before you apply again. If it is there, import it:\n\n  %s", err, o.importCommand(known))
}
