package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// outset is what was there before a create.
type outset struct {
	// existing is an object that the create is to take over.
	existing *engine.Reading
	// isNew is set where an object that a read then shows can be told from one that was there before.
	isNew bool
	// near holds the keys of an object whose name the server may take for the same.
	near value.Object
	// wasListed reports whether the keys that the server chose are an earlier object's.
	wasListed func(value.Object) bool
}

// MayCreate fails for a resource whose only create call would edit an object that exists.
func (o *Object) MayCreate(plan value.Object) error {
	if o.Resource.WhyNoCreate == "" {
		return nil
	}
	return fmt.Errorf("%s To manage an object that exists, import it:\n\n  %s", o.Resource.WhyNoCreate, o.importCommand(plan))
}

// lookBefore fails for a create that would take over an object, which a later destroy would delete.
func (o *Object) lookBefore(ctx context.Context, call *api.Call, plan value.Object) (outset, error) {
	r := o.Resource
	isUpdate := len(r.Update) > 0 && r.Update[0].Method == call.Method && r.Update[0].Path == call.Path
	switch isKeyed := len(engine.MissingKeys(r, plan)) == 0; {
	case r.Kind == api.Singleton && (r.Read == nil || !isUpdate || !isKeyed), len(r.Keys) == 0 && r.Read == nil:
		return outset{}, nil
	case !isKeyed:
		return outset{isNew: true, wasListed: o.Engine.Earlier(ctx, r, plan)}, nil
	case r.Read == nil && !r.AdoptExisting && o.Engine.IsListed(ctx, r, plan):
		return outset{}, o.alreadyExists(plan)
	case r.Read == nil:
		return outset{}, nil
	}

	reading, err := o.Engine.Read(ctx, r, plan)
	status := transport.StatusOf(err)
	var near *engine.NearMiss
	switch {
	case errors.As(err, &near):
		return outset{isNew: true, near: near.Keys}, nil
	case errors.Is(err, engine.ErrGone):
		return outset{isNew: true}, nil
	case err == nil && r.Kind != api.Singleton && !o.Engine.Exists(ctx, r, plan, reading):
		return outset{}, nil
	case err == nil && (r.Kind == api.Singleton || r.AdoptExisting):
		return outset{existing: reading}, nil
	case err == nil:
		return outset{}, o.alreadyExists(plan)
	// Some servers hide what does not exist behind a refusal, an empty answer or, where a POST creates, a fault.
	case status == http.StatusForbidden, engine.IsInvalid(err), errors.Is(err, engine.ErrNoFields) && r.Kind != api.Singleton,
		status == http.StatusInternalServerError && call.Method == http.MethodPost && !isUpdate:
		if r.Kind != api.Singleton && !r.AdoptExisting && o.Engine.IsListed(ctx, r, plan) {
			return outset{}, o.alreadyExists(plan)
		}
		return outset{}, nil
	}
	return outset{}, fmt.Errorf("cannot tell whether the object exists already, so nothing was created: %w", err)
}

// checkIsNew fails where the server answered a create with an object that was there before.
func (o *Object) checkIsNew(ctx context.Context, before outset, at value.Object) error {
	if o.Resource.AdoptExisting {
		return nil
	}
	wasThere := before.wasListed != nil && before.wasListed(at)
	if before.near != nil {
		_, err := o.Engine.Read(ctx, o.Resource, at)
		at, wasThere = value.Merge(at, before.near), isNearMiss(err)
	}
	if !wasThere {
		return nil
	}
	return fmt.Errorf("the server made nothing new, and answered with an object that was there before, which the request may have changed. "+
		"It is not in state. To manage it, import it:\n\n  %s", o.importCommand(at))
}

func (o *Object) alreadyExists(at value.Object) error {
	return fmt.Errorf("the object already exists, and a create does not take it over. To manage it, import it:\n\n  %s", o.importCommand(at))
}
