package acctest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// prove returns nil if the create made a new object. If it overwrote one, that gets its values back.
func (r *run) prove(ctx context.Context, c creation, e *entry, state value.Object, existing []value.Object) error {
	name := nameOf(c.resource, state)
	isIt := func(other value.Object) bool { return nameOf(c.resource, other) == name }
	if at := slices.IndexFunc(existing, isIt); at >= 0 {
		old := e.snapshot(c.resource, state)
		if old == nil {
			old = snapshot.OfListed(c.resource, existing[at])
		}
		return r.putBack(ctx, c, e, old)
	}

	var listed []value.Object
	isListed := false
	if e.Existing != nil {
		listed, isListed = r.sweeper().siblings(ctx, c.resource, e.At)
	}
	isShown := slices.ContainsFunc(listed, isIt)
	for _, old := range e.Snapshots {
		// A create may also give the object that it overwrites a new key.
		if isListed && isShown && len(shared(c.resource, c.config, old.Values)) > 0 &&
			!slices.ContainsFunc(listed, func(other value.Object) bool { return nameOf(c.resource, other) == nameOf(c.resource, old.At) }) {
			own := r.newEntry(c.resource, made)
			own.Mark = e.Mark
			return errors.Join(own.own(c.resource, state), r.putBack(ctx, c, e, old))
		}
	}
	read, isLost := r.readAt(ctx, c.resource, state)
	if read != nil && e.isStranger(c.resource, state, read, listed) {
		e.close()
		r.leave(name + ": the test made an object, but that key leads to another, so nothing was deleted")
		return fmt.Errorf("the create answered with %s, and a read of that shows another object", name)
	}
	// A second object would be as hard to find as the first.
	if isShown || e.Free && strings.EqualFold(name, nameOf(c.resource, e.At)) || !isLost && r.makesAnother(ctx, c, name) {
		return nil
	}
	e.close()
	r.leave(name + ": nothing shows that the test's create made it and did not overwrite it, so it was not deleted")
	return fmt.Errorf("the create answered with %s, which may have been there before", name)
}

// readAt returns what a read shows at an address, if anything, and whether it says that nothing is there.
func (r *run) readAt(ctx context.Context, resource *api.Resource, at value.Object) (read value.Object, isLost bool) {
	if resource.Read == nil {
		return nil, false
	}
	reading, _, err := snapshot.Read(ctx, r.session.Engine, resource, at)
	if err != nil {
		return nil, errors.Is(err, engine.ErrGone)
	}
	return reading.Values, false
}

// isStranger reports whether the read of a new object shows another, as it does if the key is taken from the wrong field.
func (e *entry) isStranger(r *api.Resource, state, read value.Object, listed []value.Object) bool {
	if r.Kind != api.Owned || holds(read, e.Mark) || slices.ContainsFunc(marked(r, state, e.Mark), r.IsKey) {
		return false
	}
	id := lifecycle.ImportID(r, state)
	if shown := lifecycle.ImportID(r, value.Merge(state, read)); shown != id && slices.Contains(e.Existing, shown) {
		return true
	}
	// A server may put a name of its own in the place of the test's. Its list then has that too.
	var item value.Object
	if at := slices.IndexFunc(listed, func(other value.Object) bool { return lifecycle.ImportID(r, other) == id }); at >= 0 {
		item = listed[at]
	}
	return slices.ContainsFunc(marked(r, e.At, e.Mark), func(name string) bool {
		shown, _ := read[name].(string)
		isCutShort := strings.HasPrefix(strings.ToLower(value.Text(e.At[name])), strings.ToLower(shown))
		return !isCutShort && !value.IsMask(shown) && !api.Find(r.Attributes, name).Has(api.Rewritten) && !value.SameSpelling(shown, item[name])
	})
}

// landedOn names the object that a create answered with, even if the provider would not take it.
func landedOn(resource *api.Resource, state value.Object, err error) string {
	if existed := new(lifecycle.ExistedError); errors.As(err, &existed) {
		state = existed.At
	}
	if state == nil || len(engine.MissingKeys(resource, state)) > 0 {
		return ""
	}
	return nameOf(resource, state)
}

// overwritten returns the old values of an object that a failed create has landed on.
func (r *run) overwritten(ctx context.Context, resource *api.Resource, e *entry) *snapshot.Snapshot {
	if len(e.Snapshots) == 0 {
		return nil
	}
	listed, _ := r.sweeper().siblings(ctx, resource, e.At)
	for _, other := range listed {
		if e.hasOverwritten(resource, other) {
			return e.snapshot(resource, other)
		}
	}
	return nil
}

// hasOverwritten reports whether an object that has a snapshot now shows the values of the entry's create.
func (e *entry) hasOverwritten(r *api.Resource, listed value.Object) bool {
	old := e.snapshot(r, listed)
	return old != nil && (len(marked(r, listed, e.Mark)) > 0 || fits(e.At, listed) && !fits(e.At, old.Values))
}

func (r *run) putBack(ctx context.Context, c creation, e *entry, old *snapshot.Snapshot) error {
	name := nameOf(c.resource, old.At)
	e.State, e.Existing, e.Snapshots = changed, nil, []*snapshot.Snapshot{old}
	if err := e.save(); err != nil {
		return err
	}
	if _, isTests := testsOwn.Load(name); !isTests && e.lost(c.resource, old) != nil {
		r.leave(e.lost(c.resource, old).Error())
	}
	if err := r.sweeper().cleanUp(ctx, e); err != nil {
		if e.State == "" {
			r.leave(err.Error())
		}
		return fmt.Errorf("the create overwrote %w", err)
	}
	return obstacle(fmt.Sprintf("its create overwrote %s, which has got its values back. Give other values under tests.%s.values", name, c.resource.Name))
}

// lost names what a create has overwritten for good.
func (e *entry) lost(r *api.Resource, old *snapshot.Snapshot) error {
	names := slices.DeleteFunc(slices.Clone(old.Hidden), func(name string) bool { return !slices.Contains(e.Sent, name) })
	if len(names) == 0 {
		return nil
	}
	return fmt.Errorf("%s: a create overwrote its %s, which could not be read first", nameOf(r, old.At), strings.Join(names, ", "))
}

// makesAnother is the proof where no list gives one: a create that makes a second object from the same
// values, or refuses to, does not overwrite the one that has them. One that lands on the first object
// proves it new only by the statuses: 201 for the first, and another for the second.
func (r *run) makesAnother(ctx context.Context, c creation, first string) bool {
	mark, saidCreated := newMark(), r.statuses.saidCreated(c.resource)
	config, plan := remarked(c.resource, c.config, c.mark, mark), remarked(c.resource, c.plan, c.mark, mark)
	e := r.newEntry(c.resource, sent)
	if e.place(c.resource, plan); e.save() != nil {
		return false
	}
	state, err := r.sweeper().object(c.resource).Create(ctx, config, plan)
	if landedOn(c.resource, state, err) == first {
		e.close()
		return saidCreated && !r.statuses.saidCreated(c.resource)
	}
	if state == nil || len(engine.MissingKeys(c.resource, state)) > 0 {
		if transport.StatusOf(err)/100 == 4 {
			e.close()
		}
		return transport.StatusOf(err) == http.StatusConflict || engine.IsInvalid(err)
	}
	// If this fails, the sweep at the test's end tries again, and reports it.
	if e.own(c.resource, state) == nil {
		_ = r.sweeper().cleanUp(ctx, e)
	}
	return true
}
