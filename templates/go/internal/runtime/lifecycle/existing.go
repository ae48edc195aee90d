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

// beforeCreate is what was there before a create.
type beforeCreate struct {
	// existing is an object that the create is to take over.
	existing *engine.Reading
	// isNew is set where an object that a read then shows can be told from one that was there before.
	isNew bool
	// wasAbsent is set where a read has just shown that the object's address is free.
	wasAbsent bool
	// near holds the keys of an object whose name the server may take for the same.
	near value.Object
	// wasListed reports whether the keys that the server chose are an earlier object's.
	wasListed func(value.Object) bool
}

// MayCreate fails for a resource whose only create call would edit an object that exists, or whose calls cannot all be made.
func (o *Object) MayCreate(plan value.Object) error {
	if o.Resource.WhyNoCreate == "" {
		return o.Engine.MayManage(o.Resource)
	}
	return fmt.Errorf("%s To manage an object that exists, import it:\n\n  %s", o.Resource.WhyNoCreate, o.importCommand(plan))
}

// lookBefore fails for a create that would take over an object, which a later destroy would delete.
func (o *Object) lookBefore(ctx context.Context, call *api.Call, plan value.Object) (beforeCreate, error) {
	r := o.Resource
	if r.Read != nil && r.Read.Exclusive {
		return o.lookAtParent(ctx, plan)
	}
	isUpdate := len(r.Update) > 0 && r.Update[0].Method == call.Method && r.Update[0].Path == call.Path
	switch isKeyed := len(engine.MissingKeys(r, plan)) == 0; {
	case r.Kind == api.Singleton && (r.Read == nil || !isUpdate || !isKeyed), len(r.Keys) == 0 && r.Read == nil:
		return beforeCreate{}, nil
	case !isKeyed:
		return beforeCreate{isNew: true, wasListed: o.Engine.Earlier(ctx, r, plan)}, nil
	case r.Read == nil && !r.AdoptExisting && o.Engine.IsListed(ctx, r, plan):
		return beforeCreate{}, o.alreadyExists(plan)
	case r.Read == nil:
		return beforeCreate{}, nil
	}

	reading, err := o.readSurely(ctx, plan)
	status := transport.StatusOf(err)
	var near *engine.NearMiss
	switch {
	case errors.As(err, &near):
		return beforeCreate{isNew: true, near: near.Keys}, nil
	case errors.Is(err, engine.ErrEmpty) && !r.AdoptExisting && o.Engine.IsListed(ctx, r, plan):
		return beforeCreate{}, o.alreadyExists(plan)
	case errors.Is(err, engine.ErrGone):
		return beforeCreate{isNew: true, wasAbsent: true}, nil
	case err == nil && r.Kind != api.Singleton && !o.Engine.Exists(ctx, r, plan, reading):
		return beforeCreate{}, nil
	case err == nil && (r.Kind == api.Singleton || r.AdoptExisting):
		return beforeCreate{existing: reading}, nil
	case err == nil:
		return beforeCreate{}, o.alreadyExists(plan)
	// Some servers hide what does not exist behind a refusal, an empty answer or, where a POST creates, a fault.
	case status == http.StatusForbidden, engine.IsInvalid(err), errors.Is(err, engine.ErrNoFields) && r.Kind != api.Singleton,
		status == http.StatusInternalServerError && call.Method == http.MethodPost && !isUpdate:
		return beforeCreate{}, o.lookAround(ctx, plan, err, isUpdate || call.Method == http.MethodPut)
	}
	return beforeCreate{}, cannotTell(err)
}

// lookAround decides by other reads whether a create may go on, where the read of its own address was refused.
func (o *Object) lookAround(ctx context.Context, plan value.Object, refusal error, overwrites bool) error {
	r, status := o.Resource, transport.StatusOf(refusal)
	switch {
	case r.Kind == api.Singleton || r.AdoptExisting:
		return nil
	case o.Engine.IsListed(ctx, r, plan):
		return o.alreadyExists(plan)
	case status != http.StatusForbidden && status != http.StatusInternalServerError:
		return nil
	// The server has another answer for what does not exist.
	case len(r.Keys) > 0 && errors.Is(o.Engine.ReadUnused(ctx, r, plan), engine.ErrGone):
		return cannotTell(refusal)
	case !overwrites:
		return nil
	}
	if _, err := o.Engine.Siblings(ctx, r, plan); err != nil {
		return fmt.Errorf("%w\n\nIf the API returns this status for an object that does not exist, the provider's maintainer can name the status "+
			"with `gone` in tfsmith.yaml", cannotTell(refusal))
	}
	return nil
}

func cannotTell(cause error) error {
	return fmt.Errorf("cannot tell whether the object exists already, so nothing was created: %w", cause)
}

// checkIsNew fails where the server answered a create with an object that was there before.
func (o *Object) checkIsNew(ctx context.Context, before beforeCreate, at value.Object) error {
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
	return o.madeNothing(at)
}

// ExistedError is a create that the server answered with an object that was there before.
type ExistedError struct {
	// At is that object's address.
	At            value.Object
	importCommand string
}

func (e *ExistedError) Error() string {
	return "the server returned an existing object instead of creating one, and the request may have changed that object. " +
		"It is not in state. To manage it, import it:\n\n  " + e.importCommand
}

func (o *Object) madeNothing(at value.Object) error {
	return &ExistedError{At: at, importCommand: o.importCommand(at)}
}

func (o *Object) alreadyExists(at value.Object) error {
	return fmt.Errorf("the object already exists, and a create does not take it over. To manage it, import it:\n\n  %s", o.importCommand(at))
}

// adviseOnConflict adds the way on to a create's refusal that may mean that the object exists.
func (o *Object) adviseOnConflict(err error, plan value.Object) error {
	if transport.StatusOf(err) != http.StatusConflict || transport.IsBusy(err) {
		return err
	}
	return fmt.Errorf("%w\n\nIf the object exists already and is to be managed here, import it:\n\n  %s", err, o.importCommand(plan))
}
