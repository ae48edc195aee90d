package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// NoDelete explains why an object that the provider cannot delete is neither destroyed nor replaced.
func NoDelete(r *api.Resource) error {
	why := cmp.Or(r.WhyNoDelete, "The API cannot delete this object.")
	ways := "remove it from state, with a removed block or `terraform state rm`"
	if r.DeletionPolicy != "" {
		ways += `, or first apply deletion_policy = "abandon"`
	}
	return fmt.Errorf("%s A destroy or a replacement would leave it on the server. To leave it there, %s. "+
		"If it is tainted, `terraform untaint` keeps it", why, ways)
}

// Delete removes the object. One that is already gone counts as deleted.
func (o *Object) Delete(ctx context.Context, state value.Object) error {
	r := o.Resource
	o.Engine.Hide(r.Attributes, state)
	if o.isMarker(state) {
		return o.clearMarker(ctx, state)
	}
	if err := o.refuseRepeat(); err != nil {
		return err
	}
	if r.Delete == nil {
		return o.abandon(ctx, state)
	}
	unlock, err := o.Engine.Lock(ctx, r, state)
	if err != nil {
		return err
	}
	defer unlock()

	if r.OwnsLinks {
		return o.deleteLinks(ctx, state)
	}
	at := o.addresses(state)[0]
	if o.Memory.Endpoint == "" && r.Read != nil && len(r.Read.Match) > 0 {
		_, at, _ = o.findSaved(ctx, state)
	}
	receipt, err := o.sendDelete(ctx, at)
	if err != nil {
		if o.isGone(ctx, at, err) {
			return o.confirmGone(ctx, at)
		}
		return err
	}
	if err := o.Engine.Await(ctx, receipt); err != nil {
		return err
	}
	switch {
	// A singleton's delete may only reset it, so no read can tell.
	case r.Kind == api.Singleton && receipt.Redirect != "":
		if _, err := o.Engine.Read(ctx, r, at); errors.Is(err, engine.ErrGone) {
			return o.confirmGone(ctx, at)
		}
		return fmt.Errorf("the delete was answered with a redirect to %s, and nothing shows that it was carried out", receipt.Redirect)
	case r.Kind == api.Singleton || r.Read == nil:
		return nil
	}
	if err := o.Engine.AwaitGone(ctx, receipt); !errors.Is(err, engine.ErrUnconfirmable) {
		return err
	}
	return nil
}

func (o *Object) sendDelete(ctx context.Context, at value.Object) (*engine.Receipt, error) {
	r := o.Resource
	attributes := o.carried(r.Delete, wire.ForDelete)
	// This delete undoes whatever link the parent has, so a read must have just shown that it is still this one.
	isExclusive := r.Read != nil && r.Read.Exclusive
	guarded := r.Read != nil && (isExclusive || r.Delete.IfMatch || slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		return a.Has(api.Echoed) && !r.IsKey(a.Name) && (uses(r.Delete, a.Name) || api.Find(attributes, a.Name) != nil)
	}))
	for attempt := 1; ; attempt++ {
		payload := engine.Payload{Repeatable: !isExclusive}
		if guarded {
			reading, err := o.readSurely(ctx, at)
			if err != nil {
				return nil, err
			}
			at, payload.ETag = o.withVersion(at, reading), reading.TagFor(r.Delete)
		}
		if len(attributes) > 0 {
			values := value.Object{}
			for _, a := range attributes {
				if at[a.Name] != nil {
					values[a.Name] = value.WithoutNulls(at[a.Name])
				}
			}
			var err error
			if payload.Document, err = o.Engine.WithTarget(ctx, r, at, wire.Encode(attributes, values, wire.ForDelete), true); err != nil {
				return nil, err
			}
		}
		sending := ctx
		if isExclusive {
			sending = o.whilePresent(ctx, at)
		}
		receipt, err := o.Engine.Write(sending, r, r.Delete, at, payload)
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
	case transport.StatusOf(err) == 0 && !transport.MayHaveHappened(err) && !errors.Is(err, engine.ErrRefused):
		return false
	}
	// A read has the last word even after a 404, which is also how some servers say "not yours to delete".
	_, readErr := o.readSurely(ctx, at)
	return errors.Is(readErr, engine.ErrGone) || engine.IsGone(o.Resource, err) && o.Resource.Kind == api.Singleton
}

// abandon destroys an object that the API cannot delete.
func (o *Object) abandon(ctx context.Context, state value.Object) error {
	switch {
	case o.Resource.RefusesDestroy():
		return NoDelete(o.Resource)
	case o.Resource.OnDestroy == api.Reset:
		return o.reset(ctx, state)
	}
	o.warn("", "The object remains on the server",
		"A destroy does not delete a %s. It was removed from state, and stays on the server as it is.", o.TypeName())
	return nil
}
