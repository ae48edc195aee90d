package lifecycle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// ErrNoDelete is the outcome of destroying an object that refuses to be forgotten.
var ErrNoDelete = errors.New("the API cannot delete this object. To stop managing it, remove it from state, with a removed block or `state rm`")

// Delete removes the object. One that is already gone counts as deleted.
func (o *Object) Delete(ctx context.Context, state value.Object) error {
	r := o.Resource
	o.Engine.Hide(r.Attributes, state)
	if r.Delete == nil {
		return o.abandon(ctx, state)
	}
	unlock, err := o.Engine.Lock(ctx, r, state)
	if err != nil {
		return err
	}
	defer unlock()

	at := o.addresses(state)[0]
	receipt, err := o.sendDelete(ctx, at)
	if err != nil {
		if o.isGone(ctx, at, err) {
			return o.Engine.ConfirmGone(ctx, r, at)
		}
		return err
	}
	if err := o.Engine.Await(ctx, receipt); err != nil {
		return err
	}
	if r.Read == nil || r.Kind == api.Singleton || !receipt.Pending && r.Status == nil {
		return nil
	}
	return o.Engine.AwaitGone(ctx, r, at, receipt.Pending)
}

func (o *Object) sendDelete(ctx context.Context, at value.Object) (*engine.Receipt, error) {
	r := o.Resource
	attributes := o.carried(r.Delete, wire.ForDelete)
	guarded := r.Read != nil && (r.Delete.IfMatch || slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		return a.Has(api.Echoed) && !r.IsKey(a.Name) && (uses(r.Delete, a.Name) || api.Find(attributes, a.Name) != nil)
	}))
	for attempt := 1; ; attempt++ {
		payload := engine.Payload{Repeatable: true}
		if guarded {
			reading, err := o.Engine.Read(ctx, r, at)
			if err != nil {
				return nil, err
			}
			at, payload.ETag = o.withVersion(at, reading), reading.ETag
		}
		if len(attributes) > 0 {
			values := value.Object{}
			for _, a := range attributes {
				if at[a.Name] != nil {
					values[a.Name] = at[a.Name]
				}
			}
			payload.Document = wire.Encode(attributes, values, wire.ForDelete)
		}
		receipt, err := o.Engine.Write(ctx, r, r.Delete, at, payload)
		if !guarded || !isConflict(err) || attempt == maxConflicts {
			return receipt, err
		}
	}
}

// isGone reports whether a delete failed only because there was nothing to delete. Servers say so in many ways.
func (o *Object) isGone(ctx context.Context, at value.Object, err error) bool {
	switch {
	case errors.Is(err, engine.ErrGone):
		return true
	case o.Resource.Read == nil:
		return engine.IsGone(o.Resource, err)
	case transport.StatusOf(err) == 0 && !transport.MayHaveHappened(err):
		return false
	}
	// A read has the last word even after a 404, which is also how some servers say "not yours to delete".
	_, readErr := o.Engine.Read(ctx, o.Resource, at)
	return errors.Is(readErr, engine.ErrGone) || engine.IsGone(o.Resource, err) && o.Resource.Kind == api.Singleton
}

// abandon destroys an object that the API cannot delete.
func (o *Object) abandon(ctx context.Context, state value.Object) error {
	switch o.Resource.OnDestroy {
	case api.Refuse:
		return ErrNoDelete
	case api.Reset:
		return o.reset(ctx, state)
	}
	o.warn("", "The object remains on the server",
		"The API cannot delete a %s. It was removed from state, and stays on the server as it is.", o.TypeName())
	return nil
}
