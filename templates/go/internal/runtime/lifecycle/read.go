package lifecycle

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/validate"
	"terraform-provider-template/internal/runtime/value"
)

// Refresh returns the object's state as the server has it, or nil if it is gone.
func (o *Object) Refresh(ctx context.Context, prior value.Object) (value.Object, error) {
	o.Engine.Hide(o.Resource.Attributes, prior)
	o.renames.note(o.Memory.Renames...)
	if o.isMarker(prior) {
		return nil, o.clearMarker(ctx, prior)
	}
	if o.Resource.Read == nil {
		return prior, nil
	}
	ctx = engine.SharingLists(ctx)
	reading, at, err := o.findSaved(ctx, prior)
	if pausesAfterEmpty(ctx, err) {
		reading, at, err = o.findSaved(ctx, prior)
	}
	if errors.Is(err, engine.ErrGone) {
		return nil, o.confirmGone(ctx, at)
	}
	if err != nil {
		return nil, err
	}

	o.Memory.Endpoint = o.endpointHash()
	if key := o.soughtKey(); key != "" && o.attribute(key).Has(api.Output) {
		reading.Values[key] = o.ownKey(ctx, key, at, reading)
	}
	state := o.withID(reconcile.Refresh(o.Resource, o.Memory, prior, reading.Values))
	o.noteOverruled(state)
	isElsewhere := false
	if o.Memory.Placed == 0 && o.Memory.Imported {
		if isElsewhere, err = o.needsImportedKeys(ctx, at, state); err != nil {
			return nil, err
		}
		// Terraform may write this first state out as a configuration, which has to be valid.
		state = validate.Prune(o.Resource.Attributes, state)
		o.Memory.Placed = time.Now().UnixNano()
		o.warnUnread(state)
	}
	// Where only the spelling of a key has changed, the state leads to the object as well as the old address did.
	if isElsewhere || !value.Equal(o.keysOf(at), o.keysOf(prior)) {
		o.noteAddress(state, at)
	} else {
		o.Memory.FoundAt = nil
		o.noteKeyDrift(prior, state)
	}
	return state, nil
}

// pausesAfterEmpty waits before a second read, if the first had null or an empty list.
// A cache that has lost the object answers in the same way, for a moment.
func pausesAfterEmpty(ctx context.Context, err error) bool {
	return errors.Is(err, engine.ErrEmpty) && new(engine.Pace).Wait(ctx, rereadDelays[0]) == nil
}

// readSurely is for a read that decides whether the object exists.
func (o *Object) readSurely(ctx context.Context, at value.Object) (*engine.Reading, error) {
	reading, err := o.Engine.Read(ctx, o.Resource, at)
	if pausesAfterEmpty(ctx, err) {
		return o.Engine.Read(ctx, o.Resource, at)
	}
	return reading, err
}

// findSaved reads the object that a state stands for.
func (o *Object) findSaved(ctx context.Context, state value.Object) (*engine.Reading, value.Object, error) {
	reading, at, err := o.find(ctx, o.addresses(state)...)
	// An import may name the object by an alias.
	if isImporting := o.Memory.Imported && o.Memory.Placed == 0; err == nil && !isImporting && reading.IsAnother(o.Resource, state) {
		return nil, at, fmt.Errorf("the object's path now returns an object with another id, which is left alone. "+
			"Remove this one from state:\n\n  terraform state rm %s.NAME\n\nThe next apply then creates it, unless you import the other", o.TypeName())
	}
	// Without private state that holds the server's own keys, as after an import, the state may spell them otherwise.
	if o.Memory.Endpoint == "" && isNearMiss(err) {
		if near, found, err := o.respelled(ctx, at, err); err == nil && (o.Memory.Imported || o.isUnchanged(state, near)) {
			return near, found, nil
		}
	}
	return reading, at, err
}

// confirmGone returns nil if an object that was not found can be taken for gone.
func (o *Object) confirmGone(ctx context.Context, at value.Object) error {
	err := o.Engine.ConfirmGone(ctx, o.Resource, at)
	switch {
	case !errors.Is(err, engine.ErrUnconfirmable):
		return err
	case o.Memory.Endpoint == "" || o.Memory.Endpoint == o.endpointHash():
		return nil
	}
	return fmt.Errorf("the object was not found, but it was last seen at another endpoint and %w, so it stays in state. "+
		"Check the provider's endpoint. If the object is really gone, remove it with `terraform state rm`", err)
}

func (o *Object) endpointHash() string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(o.Engine.ServerOf(o.Resource))))
}

func isNearMiss(err error) bool { return errors.As(err, new(*engine.NearMiss)) }

// respelled reads the one object of a list whose keys differ from an address in their spelling alone, if an error names one.
func (o *Object) respelled(ctx context.Context, at value.Object, err error) (*engine.Reading, value.Object, error) {
	var near *engine.NearMiss
	if !errors.As(err, &near) {
		return nil, at, err
	}
	return o.find(ctx, value.Merge(at, near.Keys))
}

// isUnchanged reports whether a reading agrees with the state in all but its keys.
func (o *Object) isUnchanged(state value.Object, reading *engine.Reading) bool {
	refreshed := reconcile.Refresh(o.Resource, o.Memory, state, reading.Values)
	return !slices.ContainsFunc(api.InSchema(o.Resource.Attributes), func(a *api.Attribute) bool {
		return !o.Resource.IsKey(a.Name) && !a.Has(api.Volatile) && state[a.Name] != nil && !reconcile.Same(a, state[a.Name], refreshed[a.Name])
	})
}

// warnUnread names the inputs that an import could not fill in.
func (o *Object) warnUnread(state value.Object) {
	var unread []string
	for _, a := range api.InSchema(o.Resource.Attributes) {
		if a.IsInput() && a.Has(api.NeverRead) && !a.Has(api.URLOnly|api.Parent|api.Managing) && state[a.Name] == nil {
			unread = append(unread, a.Name)
		}
	}
	if len(unread) > 0 {
		o.warn("", "Some attributes could not be imported",
			"The API never returns these attributes of %s, so they are empty in state: %s. Setting them does not replace the object.",
			o.TypeName(), strings.Join(unread, ", "))
	}
}

// noteKeyDrift tells the children of an object that was renamed by hand, and that its old path still led to.
func (o *Object) noteKeyDrift(prior, state value.Object) {
	if !o.Memory.Imported {
		o.renames.note(o.renamesBetween(prior, state, time.Now().UnixNano())...)
	}
}

// addresses lists where an object in state may be, the likeliest first.
func (o *Object) addresses(state value.Object) []value.Object {
	found := value.Merge(state, o.Memory.FoundAt)
	addresses := []value.Object{found, state}
	for _, template := range append(o.Engine.NominalParents(o.Resource), o.readPath()) {
		path, ok := pathAt(template, found)
		if followed := o.renames.follow(path, o.Memory.Placed, planned-1); ok && followed != path {
			addresses = slices.Insert(addresses, 0, value.Merge(found, engine.AddressAt(o.Resource, template, followed)))
		}
	}
	return addresses
}

func (o *Object) readPath() string {
	if o.Resource.Read == nil {
		return o.Resource.Create[0].Path
	}
	return o.Resource.Read.Path
}

// find reads the object at the first address where it exists.
func (o *Object) find(ctx context.Context, addresses ...value.Object) (*engine.Reading, value.Object, error) {
	var gone error
	for i, at := range addresses {
		if slices.ContainsFunc(addresses[:i], func(tried value.Object) bool { return value.Equal(o.keysOf(tried), o.keysOf(at)) }) {
			continue
		}
		reading, err := o.Engine.Read(ctx, o.Resource, at)
		if !errors.Is(err, engine.ErrGone) {
			return reading, at, err
		}
		if gone == nil {
			gone = err
		}
	}
	return nil, addresses[0], gone
}

// readBack reads an object after a write: first until it shows, then until it has settled.
// It tries the keys that the server answered too, in case it rewrote the ones that it was given.
func (o *Object) readBack(ctx context.Context, at value.Object, receipt *engine.Receipt) (*engine.Reading, value.Object, error) {
	var pace engine.Pace
	for start := time.Now(); ; {
		reading, found, err := o.find(ctx, at, value.Merge(at, o.keysOf(receipt.Values)))
		if err != nil {
			reading, found, err = o.respelled(ctx, found, err)
		}
		if err == nil {
			awaited := *o.Resource
			awaited.Status = cmp.Or(receipt.Status, awaited.Status)
			reading, err = o.Engine.AwaitReady(ctx, &awaited, found, reading)
			return reading, found, err
		}
		if !errors.Is(err, engine.ErrGone) || !receipt.Pending && time.Since(start) > engine.Lag(o.Resource) {
			return nil, at, err
		}
		if stopped := pace.Wait(ctx, 0); stopped != nil {
			return nil, at, fmt.Errorf("%s: %w", err.Error(), stopped)
		}
	}
}
