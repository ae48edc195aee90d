package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// errChanged stops an update that has waited for another operation: its body would put back what that one changed.
var errChanged = errors.New("another operation is in progress on the object")

// whileUnchanged lets an update be sent again only while the object is as the read that it was made from.
func (o *Object) whileUnchanged(ctx context.Context, c *change) context.Context {
	if c.reading == nil {
		return ctx
	}
	return transport.Rechecking(ctx, func() error {
		fresh, err := o.Engine.Read(ctx, o.Resource, c.at)
		switch {
		case err != nil:
			return unreadWhileBusy(err)
		case !isSameReading(fresh, c.reading):
			return errChanged
		}
		return nil
	})
}

// readAfterPause gives an update the read to start over from. The pause grows, since an object may change with every read.
func (o *Object) readAfterPause(ctx context.Context, c *change, pace *engine.Pace) error {
	if err := pace.Wait(ctx, 0); err != nil {
		return fmt.Errorf("%s: %w", errChanged.Error(), err)
	}
	fresh, err := o.Engine.Read(ctx, o.Resource, c.at)
	if err != nil {
		return unreadWhileBusy(err)
	}
	c.reading = fresh
	return nil
}

// whileAbsent lets a create be sent again only while no object has its address: the other operation may have made one.
func (o *Object) whileAbsent(ctx context.Context, call *api.Call, plan value.Object) context.Context {
	if len(engine.MissingKeys(o.Resource, plan)) > 0 {
		return ctx
	}
	return transport.Rechecking(ctx, func() error {
		now, err := o.lookBefore(ctx, call, plan)
		switch {
		case err != nil:
			return errors.New(err.Error())
		case now.existing != nil:
			return errors.New("another operation made the object while the create waited. Nothing was changed, so apply again to take it over")
		}
		return nil
	})
}

// whilePresent lets a delete be sent again only while a read still shows the object.
func (o *Object) whilePresent(ctx context.Context, at value.Object) context.Context {
	return transport.Rechecking(ctx, func() error {
		_, err := o.Engine.Read(ctx, o.Resource, at)
		return err
	})
}

// unreadWhileBusy does not wrap its cause: a read that was lost must not pass for a write that may have happened.
func unreadWhileBusy(cause error) error {
	return fmt.Errorf("%s, and it could not be read again: %s", errChanged.Error(), cause.Error())
}

func isSameReading(a, b *engine.Reading) bool {
	return a.ETag == b.ETag && value.Equal(a.Document, b.Document)
}
