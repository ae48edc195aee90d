package acctest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/recording"
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/inventory"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// Sweep undoes on the real API what the journal says that tests have left there, and touches nothing else.
// TF_SWEEP is 1, or the resources whose tests it is about, with commas between them.
func (s Suite) Sweep(t *testing.T) {
	wanted := os.Getenv("TF_SWEEP")
	if wanted == "" {
		t.Skip("set TF_SWEEP=1 to sweep")
	}
	requireEndpoint(t, s.Provider)
	entries, err := openEntries(s.Provider, slices.DeleteFunc(strings.Split(wanted, ","), func(name string) bool { return name == "1" })...)
	if err != nil {
		t.Fatal(err)
	}
	session, err := plugin.Connect(t.Context(), s.Provider, s.Hooks, nil)
	if err != nil {
		t.Fatal(err)
	}
	sweeper{session, s.Provider, s.Hooks}.sweep(t, entries)
}

// sweeper undoes the journal's entries.
type sweeper struct {
	session  *lifecycle.Session
	provider *api.Provider
	hooks    *hook.Provider
}

func (s sweeper) object(r *api.Resource) *lifecycle.Object {
	return &lifecycle.Object{Session: s.session, Resource: r, Memory: &reconcile.Memory{}}
}

// sweep takes the newest first. An object may have to wait for others, so the rounds go on for as long as any succeeds.
func (s sweeper) sweep(t *testing.T, entries []*entry) {
	t.Helper()
	failures := map[*entry]error{}
	for isGoing := true; isGoing; {
		isGoing = false
		for _, e := range slices.Backward(entries) {
			if e.State == "" {
				continue
			}
			var done []string
			done, failures[e] = s.undo(plugin.WithHooks(recording.Off(context.Background()), s.hooks, e.Resource), e)
			isGoing = isGoing || e.State == ""
			for _, name := range done {
				t.Logf("swept: %s", name)
			}
		}
	}
	for _, e := range entries {
		if err := failures[e]; err != nil {
			t.Errorf("left behind: %s", strings.Join(strings.Fields(s.session.Engine.Client.Redact(err.Error())), " "))
		}
	}
}

func (s sweeper) cleanUp(ctx context.Context, e *entry) error {
	_, err := s.undo(ctx, e)
	return err
}

// cleanUpRefused looks only for the mark. Some servers make the object, and only then refuse the rest of the request.
// It returns what no later sweep will report.
func (s sweeper) cleanUpRefused(ctx context.Context, e *entry) error {
	if e.Mark == "" || e.Existing == nil {
		e.close()
	} else if err := s.cleanUp(ctx, e); !errors.As(err, new(stuck)) {
		return err
	}
	return nil
}

// stuck is a failure that a later sweep may get past. Any other closes the entry, and is reported once.
type stuck struct{ error }

// undo removes or restores what an entry stands for, and names what it changed.
func (s sweeper) undo(ctx context.Context, e *entry) (done []string, err error) {
	r := s.provider.Resource(e.Resource)
	switch {
	case r == nil:
		return nil, fmt.Errorf("%s %s: the provider no longer has that resource. Remove the object, and then %s", e.Resource, value.JSON(e.At), e.file)
	case e.State == changed:
		done, err = s.restore(ctx, r, e.Snapshots[0])
	case e.State == made || (e.Free || e.Enclosed) && len(engine.MissingKeys(r, e.At)) == 0:
		done, err = s.remove(ctx, r, e, e.address())
		if e.Moving && done == nil && err == nil {
			done, err = s.searchMoved(ctx, r, e)
		}
	default:
		done, err = s.search(ctx, r, e)
	}
	if !errors.As(err, new(stuck)) {
		e.close()
	}
	return done, err
}

func (s sweeper) restore(ctx context.Context, r *api.Resource, old *snapshot.Snapshot) ([]string, error) {
	name := nameOf(r, old.At)
	switch err := old.Restore(ctx, s.object(r)); {
	case errors.Is(err, snapshot.ErrMoved):
		return nil, fmt.Errorf("%s: %w", name, err)
	case err != nil:
		return nil, stuck{fmt.Errorf("%s: %w", name, err)}
	}
	return []string{name + " (restored)"}, nil
}

func (s sweeper) remove(ctx context.Context, r *api.Resource, e *entry, at value.Object) ([]string, error) {
	name := nameOf(r, known(r, at))
	if r.Read != nil {
		reading, found, err := snapshot.Read(ctx, s.session.Engine, r, at)
		if errors.Is(err, engine.ErrGone) {
			return nil, nil
		}
		if err != nil {
			return nil, stuck{fmt.Errorf("%s: %w", name, err)}
		}
		// A server may give the key of a deleted object to the next one.
		if names := marked(r, at, e.Mark); !slices.ContainsFunc(names, r.IsKey) && !holds(reading.Values, e.Mark) &&
			slices.ContainsFunc(names, func(name string) bool { return !value.IsEmpty(reading.Values[name]) }) {
			return nil, fmt.Errorf("%s: a test made it, but it no longer has the test's values, so it was not deleted", name)
		}
		at = found
	}
	switch {
	case r.Delete == nil && r.Read == nil && e.Enclosed:
		return nil, nil
	case r.Delete == nil:
		return nil, stuck{fmt.Errorf("%s: the provider has no way to delete it", name)}
	}
	if err := s.object(r).Delete(ctx, at); err != nil {
		return nil, stuck{fmt.Errorf("%s: %w", name, err)}
	}
	return []string{name}, nil
}

// searchMoved looks for an object that is not at its key.
func (s sweeper) searchMoved(ctx context.Context, r *api.Resource, e *entry) ([]string, error) {
	switch {
	case e.Mark != "" && len(r.Lists) > 0:
		e.Existing = []string{}
		return s.search(ctx, r, e)
	case e.Enclosed:
		return nil, nil
	}
	return nil, fmt.Errorf("%s: a test made it, and it may be under another key", nameOf(r, e.At))
}

// search looks for the outcome of a create whose answer was lost.
func (s sweeper) search(ctx context.Context, r *api.Resource, e *entry) (done []string, err error) {
	listed, isListed := s.siblings(ctx, r, e.At)
	switch {
	case !isListed && s.isParentGone(ctx, r, e.At):
		return nil, nil
	case !isListed && e.Existing != nil:
		return nil, stuck{fmt.Errorf("%s: one may exist, with %s, and its list cannot be read", r.Name, value.JSON(e.At))}
	case !e.Enclosed && e.Existing == nil:
		return nil, fmt.Errorf("%s: one may exist, with %s, and no list shows whether a test made it", r.Name, value.JSON(e.At))
	}
	for _, other := range listed {
		isMarked, wasThere := len(marked(r, other, e.Mark)) > 0, slices.Contains(e.Existing, lifecycle.ImportID(r, other))
		var names []string
		var fault error
		switch old := e.snapshot(r, other); {
		case e.hasOverwritten(r, other):
			names, fault = s.restore(ctx, r, old)
			fault = errors.Join(fault, e.lost(r, old))
		case isMarked && wasThere:
			fault = fmt.Errorf("%s: a test's create overwrote it, and its old values are not known", nameOf(r, other))
		case isMarked:
			if names, fault = s.remove(ctx, r, e, value.Merge(e.address(), other)); names == nil && fault == nil && !e.Enclosed {
				fault = fmt.Errorf("%s: a test made it, and its list has it, but no read finds it by that key", nameOf(r, other))
			}
		case !wasThere && !e.Enclosed && fits(e.At, other):
			fault = fmt.Errorf("%s: a test may have made it, but nothing proves that", nameOf(r, other))
		}
		done, err = append(done, names...), errors.Join(err, fault)
	}
	return done, err
}

// isParentGone reports whether an object's list has gone with its parent, and so has whatever was in it.
func (s sweeper) isParentGone(ctx context.Context, r *api.Resource, at value.Object) bool {
	_, err := s.session.Engine.Siblings(ctx, r, at)
	return engine.IsGone(r, err) && s.session.Engine.ConfirmGone(ctx, r, at) == nil
}

// fits reports whether an object shows nothing other than what was sent.
func fits(sent, other value.Object) bool {
	return !slices.ContainsFunc(value.Names(sent), func(name string) bool {
		return !value.IsEmpty(other[name]) && !value.SameSpelling(sent[name], other[name])
	})
}

// siblings returns the objects under the same parents, and whether they could be listed. Engine.Siblings reads the one list
// that must hold an object. This reads every list, with no filter, since a create may land on anything that they show.
func (s sweeper) siblings(ctx context.Context, r *api.Resource, at value.Object) ([]value.Object, bool) {
	walk := &inventory.Inventory{Session: s.session, Given: value.Object{}}
	for _, a := range r.Attributes {
		if a.Has(api.Parent|api.Shared) && at[a.Name] != nil {
			walk.Given[a.Name] = at[a.Name]
		}
	}
	objects, err := walk.Objects(ctx, r)
	return objects, err == nil && len(r.Lists) > 0 && (len(objects) > 0 || len(walk.Skipped) == 0)
}
