package acctest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-template/internal/recording"
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// managed is an object in Terraform's state. A test has one of each resource at most.
type managed struct {
	// These are of its create, and latest is the configuration of its latest write.
	config, plan, state, latest value.Object
	// entry is nil on the mock, and for a singleton below an object of the test's own.
	entry *entry
	// isBorrowed marks any other singleton, in a replay too.
	isBorrowed bool
}

func (r *run) objectOf(resource string) *managed {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.managed[resource]
}

// guard returns the hooks that keep a live test to its own objects, and note each in the journal.
func (r *run) guard(resource *api.Resource) hook.Resource {
	return hook.Resource{
		Create: func(ctx context.Context, step *hook.Step, next func() error) (err error) {
			object := &managed{config: step.Config, plan: step.Plan, latest: step.Config}
			object.isBorrowed = r.server == nil && resource.Kind == api.Singleton && !r.isEnclosed(resource, step.Plan)
			if r.server == nil && resource.OwnsLinks && r.isEnclosed(resource, step.Plan) {
				if err := r.removeGivenLinks(ctx, resource, step.Plan); err != nil {
					return err
				}
			}
			switch {
			case !r.isLive() || resource.Kind == api.Singleton && !object.isBorrowed:
				err = next()
			case object.isBorrowed:
				if object.entry, err = r.borrow(recording.Off(ctx), resource, step); err == nil {
					err = next()
				}
			default:
				step.State, object.entry, err = r.createOwn(ctx, creation{resource, step.Config, step.Plan, r.prefix, func() (value.Object, error) {
					err := next()
					return step.State, err
				}})
			}
			r.mutex.Lock()
			if object.state = step.State; object.state != nil {
				r.managed[resource.Name] = object
			}
			r.mutex.Unlock()
			return r.noteObstacle(err)
		},
		Update: func(ctx context.Context, step *hook.Step, next func() error) error {
			object := r.objectOf(resource.Name)
			if object != nil {
				object.latest = step.Config
			}
			if object == nil || object.entry == nil {
				return next()
			}
			if object.entry.State == changed {
				if err := mayWrite(resource, object.entry.Snapshots[0], step.Config); err != nil {
					return r.noteObstacle(err)
				}
				return next()
			}
			if err := r.mayRename(recording.Off(ctx), resource, object.entry, step); err != nil {
				return r.noteObstacle(err)
			}
			object.entry.Moving = true
			if err := object.entry.save(); err != nil {
				return err
			}
			err := next()
			return r.follow(ctx, resource, object.entry, step.State, err)
		},
		Delete: func(ctx context.Context, step *hook.Step, next func() error) error {
			object := r.objectOf(resource.Name)
			if r.hasLeftRecording() || r.player != nil && object != nil && object.isBorrowed {
				return nil
			}
			if object == nil || object.entry == nil {
				return next()
			}
			// A delete would reset more of a borrowed singleton than can be put back.
			if object.entry.State == changed {
				return r.sweeper().cleanUp(recording.Off(ctx), object.entry)
			}
			err := next()
			// A delete that finds nothing succeeds too, so the sweep has to look for an object that may have moved.
			if err == nil && resource.Delete != nil && !object.entry.Moving && step.Prior["deletion_policy"] != "abandon" {
				object.entry.close()
			}
			return err
		},
	}
}

// removeGivenLinks takes away the links that the server gives a new parent of the test's, such as a user's default role.
// The create of a set refuses to.
func (r *run) removeGivenLinks(ctx context.Context, resource *api.Resource, plan value.Object) error {
	object := r.sweeper().object(resource)
	given, err := object.Refresh(ctx, plan)
	if err != nil || value.IsEmpty(given[resource.Links().Name]) {
		return err
	}
	return object.Delete(ctx, given)
}

func (r *run) noteObstacle(err error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	errors.As(err, &r.obstacle)
	return err
}

// borrow writes down the values of a singleton that is not the test's own, before the test changes them.
func (r *run) borrow(ctx context.Context, resource *api.Resource, step *hook.Step) (*entry, error) {
	old, err := snapshot.Take(ctx, r.sweeper().object(resource), step.Plan)
	if err != nil {
		return nil, obstacle("its values cannot be kept: " + err.Error())
	}
	create := resource.Create[0]
	isUpdate := func(call api.Call) bool { return call.Method == create.Method && call.Path == create.Path }
	switch {
	case old.Absent && resource.Delete == nil:
		return nil, obstacle("it is not there yet, and could not be deleted afterwards")
	case len(old.Hidden) > 0 && !slices.ContainsFunc(resource.Update, isUpdate):
		return nil, obstacle(fmt.Sprintf("%s %s could drop %s, which cannot be put back", create.Method, create.Path, old.Hidden[0]))
	}
	if err := mayWrite(resource, old, step.Config); err != nil {
		return nil, err
	}
	e := r.newEntry(resource, changed)
	e.At, e.Snapshots = old.At, []*snapshot.Snapshot{old}
	return e, e.save()
}

// mayWrite allows only the writes that a snapshot can undo.
func mayWrite(resource *api.Resource, old *snapshot.Snapshot, config value.Object) error {
	if old.Risk != "" {
		return obstacle(old.Risk)
	}
	for _, a := range snapshot.Inputs(resource) {
		if _, isKept := old.Values[a.Name]; !isKept && !old.Absent && config[a.Name] != nil {
			return obstacle(fmt.Sprintf("it would write %s, whose present value cannot be kept. Set that to null under tests.%s.updates", a.Name, resource.Name))
		}
	}
	return nil
}
