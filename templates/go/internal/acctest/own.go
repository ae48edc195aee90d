package acctest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"terraform-provider-template/internal/recording"
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// mostSnapshots bounds the reads before a create. The other objects are kept as their list shows them.
const mostSnapshots = 10

var (
	// creating holds a mutex for each resource, so that a list is not outdated by another test's create.
	creating sync.Map
	// testsOwn holds the objects that any test of this process has made, by nameOf.
	testsOwn sync.Map
)

// obstacle is why a test cannot go on without a risk to someone else's object. It skips the test.
type obstacle string

func (o obstacle) Error() string { return string(o) }

// creation is one create that a test asks for.
type creation struct {
	resource     *api.Resource
	config, plan value.Object
	mark         string
	send         func() (value.Object, error)
}

func nameOf(r *api.Resource, values value.Object) string {
	name := r.Name + " " + lifecycle.ImportID(r, values)
	// An import ID hides a key that is a secret, which would give all such objects one name.
	for _, key := range r.Keys {
		if a := api.Find(r.Attributes, key); a != nil && a.Has(api.Sensitive) && !value.IsEmpty(values[key]) && value.IsKnown(values[key]) {
			sum := sha256.Sum256([]byte(value.Text(values[key])))
			name += fmt.Sprintf(" (%x)", sum[:4])
		}
	}
	return name
}

// createOwn makes an object, and gives its state only with proof that it is a new one.
func (r *run) createOwn(ctx context.Context, c creation) (value.Object, *entry, error) {
	// The proof depends on other people's objects, and a replay needs none. The create itself has a context of its own.
	ctx = recording.Off(ctx)
	mutex, _ := creating.LoadOrStore(c.resource.Name, &sync.Mutex{})
	mutex.(*sync.Mutex).Lock()
	defer mutex.(*sync.Mutex).Unlock()

	e := r.newEntry(c.resource, sent)
	e.place(c.resource, c.plan)
	e.Enclosed = r.isEnclosed(c.resource, c.plan)
	e.Sent = slices.DeleteFunc(value.Names(c.config), func(name string) bool { return c.config[name] == nil })
	if len(marked(c.resource, c.config, c.mark)) > 0 {
		e.Mark = c.mark
	}
	var existing []value.Object
	var err error
	if !e.Enclosed {
		existing, err = r.noteExisting(ctx, c, e)
	}
	if err == nil {
		err = e.save()
	}
	if err != nil {
		e.close()
		return nil, nil, err
	}

	state, err := c.send()
	if first := r.objectOf(c.resource.Name); c.mark == r.bystanderMark && first != nil && landedOn(c.resource, state, err) == nameOf(c.resource, first.state) {
		e.close()
		return nil, nil, fmt.Errorf("its create lands on the first %s", c.resource.Name)
	}
	if state == nil || len(engine.MissingKeys(c.resource, state)) > 0 {
		if transport.StatusOf(err)/100 == 4 {
			if left := r.sweeper().cleanUpRefused(ctx, e); left != nil {
				r.leave(left.Error())
			}
		} else if old := r.overwritten(ctx, c.resource, e); old != nil {
			err = r.putBack(ctx, c, e, old)
		}
		return nil, nil, err
	}
	if !e.Enclosed {
		if doubt := r.prove(ctx, c, e, state, existing); doubt != nil {
			return nil, nil, doubt
		}
	}
	testsOwn.Store(nameOf(c.resource, state), true)
	return state, e, r.follow(ctx, c.resource, e, state, err)
}

// follow notes where a write has left a test's object. After one that failed, it may not be where the state says.
func (r *run) follow(ctx context.Context, resource *api.Resource, e *entry, state value.Object, failure error) error {
	if err := e.own(resource, state); err != nil || failure == nil || e.Enclosed {
		return errors.Join(failure, err)
	}
	_, e.Moving = r.readAt(recording.Off(ctx), resource, state)
	return errors.Join(failure, e.save())
}

// own notes where a test's object is.
func (e *entry) own(r *api.Resource, state value.Object) error {
	e.place(r, state)
	e.State, e.Existing, e.Snapshots, e.Moving = made, nil, nil, false
	return e.save()
}

// isEnclosed reports whether an object's address has a parent of the test's own in it, so that it can be nobody else's.
func (r *run) isEnclosed(resource *api.Resource, values value.Object) bool {
	return slices.ContainsFunc(api.InSchema(resource.Attributes), func(a *api.Attribute) bool {
		name, field, _ := strings.Cut(a.Refers, ".")
		parent := r.objectOf(name)
		return a.Has(api.Parent) && resource.IsKey(a.Name) && parent != nil && value.Text(parent.state[field]) == value.Text(values[a.Name])
	})
}

// noteExisting records what exists before a create, and stops one that could land on it.
func (r *run) noteExisting(ctx context.Context, c creation, e *entry) ([]value.Object, error) {
	existing, isListed := r.sweeper().siblings(ctx, c.resource, e.At)
	if isListed {
		e.Existing = []string{}
	}
	names := marked(c.resource, c.config, c.mark)
	for _, other := range existing {
		e.Existing = append(e.Existing, lifecycle.ImportID(c.resource, other))
		_, isTests := testsOwn.Load(nameOf(c.resource, other))
		held := shared(c.resource, c.config, other)
		if isTests || len(held) == 0 {
			continue
		}
		// A link's values are its ends, which it shares with other links.
		if c.resource.Kind == api.Owned && !slices.ContainsFunc(names, naming.MatchString) {
			return nil, obstacle(fmt.Sprintf("%s has the test's %s, so a create could overwrite it. Give another value under tests.%s.values",
				nameOf(c.resource, other), strings.Join(held, " and "), c.resource.Name))
		}
		if len(e.Snapshots) < mostSnapshots {
			e.Snapshots = append(e.Snapshots, r.snapshotOf(ctx, c.resource, other))
		}
	}
	// The list may be small enough to keep whole, for a create that picks its object by a default.
	for _, other := range existing[:min(len(existing), mostSnapshots)] {
		if _, isTests := testsOwn.Load(nameOf(c.resource, other)); !isTests && len(existing) <= mostSnapshots && e.snapshot(c.resource, other) == nil {
			e.Snapshots = append(e.Snapshots, r.snapshotOf(ctx, c.resource, other))
		}
	}

	if len(engine.MissingKeys(c.resource, c.plan)) > 0 {
		return existing, nil
	}
	e.Free = slices.ContainsFunc(names, c.resource.IsKey) ||
		!slices.Contains(e.Existing, lifecycle.ImportID(c.resource, e.At)) && r.isVacant(ctx, c.resource, e.address(), isListed)
	if !e.Free {
		return nil, mayExist(c.resource, e.At)
	}
	return existing, nil
}

// mayRename stops an update that would give the object a key of someone else's, since a server may overwrite that one.
func (r *run) mayRename(ctx context.Context, resource *api.Resource, e *entry, step *hook.Step) error {
	isRenamed := len(engine.MissingKeys(resource, step.Plan)) == 0 && nameOf(resource, step.Plan) != nameOf(resource, step.Prior)
	if !isRenamed || e.Enclosed || slices.ContainsFunc(marked(resource, step.Config, r.prefix), resource.IsKey) {
		return nil
	}
	next := &entry{}
	next.place(resource, step.Plan)
	existing, isListed := r.sweeper().siblings(ctx, resource, next.At)
	isHeld := slices.ContainsFunc(existing, func(other value.Object) bool { return nameOf(resource, other) == nameOf(resource, next.At) })
	if isHeld || !r.isVacant(ctx, resource, next.address(), isListed) {
		return mayExist(resource, next.At)
	}
	return nil
}

func mayExist(r *api.Resource, at value.Object) error {
	return obstacle(nameOf(r, at) + " may exist already, and is not the test's to change")
}

func (r *run) snapshotOf(ctx context.Context, resource *api.Resource, listed value.Object) *snapshot.Snapshot {
	if taken, err := snapshot.Take(ctx, r.sweeper().object(resource), listed); err == nil && !taken.Absent {
		return taken
	}
	return snapshot.OfListed(resource, listed)
}

func (e *entry) snapshot(r *api.Resource, values value.Object) *snapshot.Snapshot {
	for _, taken := range e.Snapshots {
		if nameOf(r, taken.At) == nameOf(r, values) {
			return taken
		}
	}
	return nil
}

func (r *run) isVacant(ctx context.Context, resource *api.Resource, at value.Object, isListed bool) bool {
	if resource.Read == nil {
		return isListed
	}
	reading, _, err := snapshot.Read(ctx, r.session.Engine, resource, at)
	if err != nil {
		return errors.Is(err, engine.ErrGone) || engine.IsInvalid(err)
	}
	// Without a field that could show a value, an object that exists is as blank as a placeholder.
	hasFields := slices.ContainsFunc(snapshot.Inputs(resource), func(a *api.Attribute) bool { return !resource.IsKey(a.Name) && !a.Has(api.NeverRead) })
	return resource.Kind == api.Owned && hasFields && r.session.Engine.IsPlaceholder(ctx, resource, at, reading)
}
