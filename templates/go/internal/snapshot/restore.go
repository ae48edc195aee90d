package snapshot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// Restore gives the object its old values, and reads it to see that it has them. It writes nothing if it has already.
func (s *Snapshot) Restore(ctx context.Context, o *lifecycle.Object) error {
	r := o.Resource
	changed, err := s.changes(ctx, o)
	isGone := errors.Is(err, engine.ErrGone)
	switch {
	case s.Absent && isGone:
		return nil
	case err != nil && !isGone:
		return err
	case s.Absent && r.Delete == nil:
		return errors.New("it was not there before, and the API cannot delete it")
	case s.Absent:
		return o.Delete(ctx, s.address())
	}

	old := value.Merge(s.Values, s.address())
	var refusal error
	for _, clear := range []func(*lifecycle.Trial, *api.Attribute){sendNull, leaveOut, sendEmpty} {
		if len(changed) == 0 || s.Risk != "" {
			break
		}
		trial := lifecycle.Trial{At: s.address(), Values: value.Merge(old), Changed: changed}
		for _, name := range changed {
			if old[name] == nil {
				clear(&trial, api.Find(r.Attributes, name))
			}
		}
		_, refusal = o.TryUpdate(ctx, trial)
		if changed, err = s.changes(ctx, o); err != nil {
			return err
		}
	}
	// What a create has overwritten or replaced, and no update reaches, a create puts back.
	if isGone || len(changed) > 0 && (s.Risk != "" || len(r.Update) == 0 || slices.ContainsFunc(changed, func(name string) bool { return api.Find(r.Attributes, name).Replaces() })) {
		_, refusal = o.Send(ctx, old, old)
		if changed, err = s.changes(ctx, o); errors.Is(err, engine.ErrGone) && refusal == nil {
			return ErrMoved
		}
	}
	if err == nil && len(changed) > 0 {
		err = fmt.Errorf("it did not take back its %s", strings.Join(changed, ", "))
	}
	if err != nil && refusal != nil {
		return fmt.Errorf("%w: %w", err, refusal)
	}
	return err
}

// ErrMoved is the outcome for an object that a create has replaced. To restore it once more would make a second one.
var ErrMoved = errors.New("a create replaced it. It has been made again with its old values, but has another key")

func sendNull(t *lifecycle.Trial, a *api.Attribute) { t.Nulled = append(t.Nulled, a.Name) }
func leaveOut(t *lifecycle.Trial, a *api.Attribute) { t.Omitted = append(t.Omitted, a.Name) }

func sendEmpty(t *lifecycle.Trial, a *api.Attribute) {
	zero, _ := value.Number("0")
	t.Values[a.Name] = map[api.Type]any{
		api.String: "", api.Bool: false, api.Integer: zero, api.Number: zero, api.List: []any{}, api.Set: []any{}, api.Map: value.Object{}, api.Object: value.Object{},
	}[a.Type]
}

func (s *Snapshot) changes(ctx context.Context, o *lifecycle.Object) ([]string, error) {
	reading, err := o.Engine.Read(ctx, o.Resource, s.address())
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(Changes(o.Resource, s.Values, reading.Values), func(name string) bool { return slices.Contains(s.Hidden, name) }), nil
}

// Changes names the inputs that differ between two reads.
func Changes(r *api.Resource, before, after value.Object) []string {
	var names []string
	for _, a := range Inputs(r) {
		was, now := before[a.Name], after[a.Name]
		unordered := *a
		if a.Type == api.List && !a.Has(api.Ordered) {
			unordered.Type = api.Set
		}
		if bothZero := value.IsZero(was) && value.IsZero(now); !bothZero && !reconcile.Same(&unordered, was, now) {
			names = append(names, a.Name)
		}
	}
	return names
}
