package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// maxConflicts bounds the tries of a write that loses a race with another writer.
const maxConflicts = 6

// change is an update on its way, or the part of a create that needs one.
type change struct {
	chosen, plan, prior value.Object
	// roots names the root attributes to change.
	roots    []string
	removals reconcile.Removals
	// isNew is set for an object that was only just made, and so holds no secret of anyone else's.
	isNew bool
	// isTrial is set for an experiment, which has no memory of the keys that it has set in a map.
	isTrial bool
	// isOnce keeps a request that has failed from being repeated.
	isOnce bool
	// before is the read that came before any write.
	before *engine.Reading
	// wording is what the server's answers have shown of how it wants the update. While mending, it is sent once more for that.
	wording reconcile.Wording
	mending bool
	// edit, if set, has the last word on each body.
	edit func(document value.Object, attributes []api.Attribute)

	// at is the object's address, and reading its latest read. Both move on with each call.
	at      value.Object
	reading *engine.Reading
	// done holds the planned values that the server has taken, and answered what it said to them.
	done, answered value.Object
	// written holds, for each root attribute that a call has carried, what that call's own answer said of it.
	written value.Object
	// calls counts the calls. With isAccepted, one has left work under way that nothing can poll.
	calls      int
	isAccepted bool
	// status is the own Status of the latest call on a list.
	status *api.Status
	// withheld lists the hidden values that were left out, and omitted the others.
	withheld, omitted []string
	// redirect is the address with which a call was answered, if only a read can tell that it was carried out.
	redirect string
}

// write makes each update call that carries a change.
func (o *Object) write(ctx context.Context, c *change) error {
	for i := range o.Resource.Update {
		call := &o.Resource.Update[i]
		attributes := o.carried(call, wire.ForUpdate)
		roots := o.rootsFor(call, attributes, c.roots)
		if len(roots) == 0 || !o.isDue(c, call, roots) {
			continue
		}
		err := o.step(ctx, c, call, func(ctx context.Context) error {
			err := o.writeCall(ctx, c, call, attributes, roots)
			if !o.mayBeSoAlready(c, call, roots, err) {
				return err
			}
			o.warn(roots[0], "The object may not have a configured value",
				"The API never returns %s, so the provider assumes that the imported object has it already. The request to set it was refused: %s", roots[0], err)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return o.writeLists(ctx, c)
}

// rootsFor returns those of the changed attributes that a call sends.
func (o *Object) rootsFor(call *api.Call, carried []api.Attribute, changed []string) []string {
	return slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		if o.onlyRepeats(call, name) {
			return true
		}
		// What a call for single fields has beside them in its body is no reason to make it.
		isCompanion := len(call.Only) > 0 &&
			slices.ContainsFunc(call.Params, func(param api.Param) bool { return param.From == name && param.In == api.Body })
		return api.Find(carried, name) == nil && (isCompanion || !uses(call, name) || o.attribute(name).Replaces() || o.Resource.IsKey(name))
	})
}

func (o *Object) writeCall(ctx context.Context, c *change, call *api.Call, attributes []api.Attribute, roots []string) error {
	r := o.Resource
	// next is the address once the call has gone through: it may rename the object.
	sent := value.Object{}
	for _, name := range roots {
		sent[name] = c.plan[name]
	}
	if sent = o.complete(sent, c.prior); o.undoesReference(call, roots) {
		sent[roots[0]] = nil
	}
	next := value.Merge(c.at, o.keysOf(sent))
	derived := value.Merge(c.at, sent)
	for key := range o.outputKeys(c.at) {
		if value.IsUnknown(c.plan[key]) && c.done != nil {
			derived[key] = value.Unknown
		}
	}
	next = value.Merge(next, o.outputKeys(o.predictKeys(value.Merge(c.prior, o.keysOf(c.at)), derived)))

	receipt, err := o.sendUpdate(ctx, c, call, attributes, roots)
	if err != nil {
		if !o.hasMoved(ctx, err, c.at, next) {
			return err
		}
		receipt = &engine.Receipt{}
	} else {
		err = o.Engine.Await(ctx, receipt)
	}
	if err == nil && receipt.Redirect != "" {
		if c.redirect = receipt.Redirect; r.Read == nil || !slices.ContainsFunc(roots, o.showsChange) {
			return fmt.Errorf("%s %s was answered with a redirect to %s, and no read can show whether it was carried out", call.Method, call.Path, c.redirect)
		}
	}
	old := c.at
	c.noteCall(receipt, roots...)
	for key, v := range o.outputKeys(receipt.Values) {
		if value.IsUnknown(derived[key]) {
			next[key] = v
		}
	}
	c.at, c.answered = next, value.Merge(c.answered, receipt.Values)
	if err == nil && r.Read != nil {
		c.reading, c.at, err = o.readBack(ctx, next, receipt)
	}
	if err != nil && !value.Equal(o.keysOf(old), o.keysOf(next)) && o.isOnlyAt(ctx, old, next) {
		c.at = old
		return fmt.Errorf("the object was not renamed: %w", err)
	}
	if c.done != nil {
		// Until the write is seen to have worked, only the keys change in state: the rest shows in the next plan.
		if err != nil {
			sent = o.keysOf(sent)
		}
		c.done = value.Merge(c.done, sent)
	}
	return err
}

// showsChange reports whether a read tells if a root attribute has taken a new value.
func (o *Object) showsChange(name string) bool {
	return !o.attribute(name).Has(api.NeverRead|api.URLOnly|api.Sensitive|api.Rewritten) || o.Resource.IsKey(name)
}

// hasMoved reports whether a rename went through although its call failed, as when the answer is lost.
func (o *Object) hasMoved(ctx context.Context, err error, old, next value.Object) bool {
	return (transport.MayHaveHappened(err) || engine.IsGone(o.Resource, err)) &&
		!value.Equal(o.keysOf(old), o.keysOf(next)) && o.isOnlyAt(ctx, next, old)
}

// isOnlyAt reports whether the object is at one address and surely not at the other.
func (o *Object) isOnlyAt(ctx context.Context, here, there value.Object) bool {
	if o.Resource.Read == nil {
		return false
	}
	// An interrupt must not leave the object's whereabouts open.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerGrace)
	defer cancel()
	_, errHere := o.Engine.Read(ctx, o.Resource, here)
	_, errThere := o.Engine.Read(ctx, o.Resource, there)
	return errHere == nil && errors.Is(errThere, engine.ErrGone)
}

// sendUpdate sends one update, and starts over from a new read when another writer came first.
func (o *Object) sendUpdate(ctx context.Context, c *change, call *api.Call, attributes []api.Attribute, roots []string) (*engine.Receipt, error) {
	guarded := call.IfMatch || slices.ContainsFunc(o.Resource.Attributes, func(a api.Attribute) bool { return a.HoldsEchoed() })
	var pace engine.Pace
	for attempt := 1; ; {
		at := o.withCompanions(c, call, c.at)
		if c.reading != nil {
			at = o.withVersion(at, c.reading)
		}
		receipt, err := o.negotiate(o.whileUnchanged(ctx, c), c, call, at, attributes, roots)
		if errors.Is(err, errChanged) {
			if err := o.readAfterPause(ctx, c, &pace); err != nil {
				return nil, err
			}
			continue
		}
		if !guarded || !isConflict(err) || attempt == maxConflicts || c.reading == nil {
			return receipt, err
		}
		if err := pace.Wait(ctx, 0); err != nil {
			return nil, err
		}
		fresh, readErr := o.Engine.Read(ctx, o.Resource, c.at)
		if readErr != nil || isSameReading(fresh, c.reading) {
			return nil, err
		}
		c.reading, attempt = fresh, attempt+1
	}
}

func isConflict(err error) bool {
	status := transport.StatusOf(err)
	return status == http.StatusConflict && !transport.IsBusy(err) || status == http.StatusPreconditionFailed
}

// withVersion puts the latest Echoed values into an address, for calls that take them as parameters.
func (o *Object) withVersion(at value.Object, reading *engine.Reading) value.Object {
	at = value.Merge(at)
	for _, a := range o.Resource.Attributes {
		if a.Has(api.Echoed) && !o.Resource.IsKey(a.Name) {
			at[a.Name] = reading.Values[a.Name]
		}
	}
	return at
}
