package lifecycle

import (
	"context"
	"fmt"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/value"
)

// Around runs in the place of one call of an update, which is next. It is given the object as it is by then.
type Around func(now value.Object, next func() error) error

// step runs one call of an update, with the waits that follow it, inside the call's hook.
func (o *Object) step(ctx context.Context, c *change, call *api.Call, run func(context.Context) error) error {
	around := o.Arounds[call.ID()]
	if around == nil {
		return limited(ctx, call, run)
	}
	now := o.complete(c.plan, c.prior, c.at)
	if c.reading != nil {
		now = value.Merge(now, value.Fields(value.WithoutNulls(c.reading.Values)))
	}
	// A hook may change the object before the call and after it, and no call may be made from an older read.
	err := around(now, func() error {
		if err := o.settle(ctx, c, nil); err != nil {
			return err
		}
		return limited(ctx, call, run)
	})
	if err != nil {
		return err
	}
	return o.settle(ctx, c, call.Status)
}

// limited keeps a call to its own timeout. Its hook is not, so that it can still undo what it did for the call.
func limited(ctx context.Context, call *api.Call, run func(context.Context) error) error {
	if call.Timeout == 0 {
		return run(ctx)
	}
	own, cancel := context.WithTimeout(ctx, call.Timeout)
	defer cancel()
	err := run(own)
	if err != nil && own.Err() != nil && ctx.Err() == nil {
		return fmt.Errorf("%s did not end within its own timeout of %s, and may still be under way: %w", call.ID(), call.Timeout, err)
	}
	return err
}

// settle reads the object, and waits until it is ready for the next call: by this status, or else by the resource's.
func (o *Object) settle(ctx context.Context, c *change, status *api.Status) (err error) {
	if o.Resource.Read != nil {
		c.reading, _, err = o.readBack(ctx, c.at, &engine.Receipt{Status: status})
	}
	return err
}
