package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// rereadDelays are the waits before an update that does not show is called failed.
var rereadDelays = []time.Duration{250 * time.Millisecond, time.Second, 2 * time.Second}

// Update changes the object in place. With an error, the state is as far as the update got.
func (o *Object) Update(ctx context.Context, config, plan, prior value.Object) (value.Object, error) {
	r := o.Resource
	o.Engine.Hide(r.Attributes, plan, prior)
	c := &change{chosen: reconcile.Chosen(r.Attributes, config, plan), plan: plan, prior: prior, done: value.Object{}}
	for _, a := range api.InSchema(r.Attributes) {
		// An input that is wholly unknown by now was removed, and is left alone.
		if a.IsInput() && !a.Replaces() && !value.IsUnknown(plan[a.Name]) && !reconcile.Same(a, plan[a.Name], prior[a.Name]) {
			c.roots = append(c.roots, a.Name)
		}
	}
	unlock, err := o.Engine.Lock(ctx, r, plan)
	if err != nil {
		return prior, err
	}
	defer unlock()
	if err := o.locate(ctx, c); err != nil {
		return prior, err
	}

	before := c.reading
	if err := o.write(ctx, c); err != nil {
		state := value.Merge(prior, c.done, o.outputKeys(c.at))
		o.place(prior, state, c.at)
		return state, err
	}
	state, err := o.settle(ctx, c, before)
	o.place(prior, state, c.at)
	return state, err
}

// locate reads the object just before it is written, under its new parent if that was renamed.
func (o *Object) locate(ctx context.Context, c *change) error {
	parents := value.Object{}
	var changed []string
	for _, a := range api.InSchema(o.Resource.Attributes) {
		if a.Has(api.Parent) && c.plan[a.Name] != nil && !value.Equal(c.plan[a.Name], c.prior[a.Name]) {
			parents[a.Name] = c.plan[a.Name]
			changed = append(changed, a.Name)
		}
	}
	// The parameters are the new ones, and the object's own keys the old ones.
	current := value.Merge(o.complete(c.plan, c.prior), o.keysOf(c.prior))
	addresses := o.addresses(current)
	if len(parents) > 0 {
		derived := value.Merge(c.prior, parents)
		for key := range o.outputKeys(c.prior) {
			derived[key] = c.plan[key]
		}
		moved := value.Merge(current, o.Memory.FoundAt, parents, o.outputKeys(o.predictKeys(c.prior, derived)))
		addresses = []value.Object{moved}
	}

	c.at = addresses[0]
	if o.Resource.Read != nil {
		var err error
		c.reading, c.at, err = o.find(ctx, addresses...)
		if errors.Is(err, engine.ErrGone) && len(parents) > 0 {
			return fmt.Errorf("%w\n\nThe change of %s was taken for a rename of the object's parent, but the object is not under the new name. "+
				"Nothing was changed. To make a new object there, apply with -replace on this resource", err, strings.Join(changed, " and "))
		}
		if err != nil {
			return err
		}
	}
	c.done = parents
	return nil
}

// settle works out the state after an update, and fails if a change did not take.
func (o *Object) settle(ctx context.Context, c *change, before *engine.Reading) (value.Object, error) {
	r := o.Resource
	write := reconcile.Write{Chosen: c.chosen, Prior: c.prior, Before: c.prior}
	if c.reading == nil {
		o.remember(c, write)
		return o.complete(c.plan, c.prior, c.answered, o.outputKeys(c.at)), nil
	}

	write.Answer = c.reading.Values
	for _, delay := range rereadDelays {
		if _, findings := reconcile.Remember(r.Attributes, o.Memory, write); len(failures(findings)) == 0 {
			break
		}
		if err := new(engine.Pace).Wait(ctx, delay); err != nil {
			break
		}
		if reading, err := o.Engine.Read(ctx, r, c.at); err == nil {
			c.reading, write.Answer = reading, reading.Values
		}
	}
	failed := o.remember(c, write)
	known := reconcile.Overlay(write.Answer, c.prior, o.Memory.CreateOnly)
	state := o.complete(c.plan, o.outputKeys(c.at), known)

	for _, path := range c.cleared {
		was, _ := value.At(before.Values, reconcile.Place(path))
		now, _ := value.At(write.Answer, reconcile.Place(path))
		wanted, _ := value.At(state, reconcile.Place(path))
		if !value.IsZero(now) && value.Equal(was, now) && !value.SameSpelling(now, wanted) {
			o.warnNotCleared(path, "the server ignored the request to undo it")
		}
	}
	if moved := reconcile.Moved(r.Attributes, c.plan, before.Values, write.Answer); len(moved) > 0 {
		o.warn("", "An output changed although the plan kept it",
			"Updating %s moved %s. The next refresh shows the new value, and until then whatever refers to it has the old one. "+
				"The provider's maintainer can cure this with `volatile: true` or `changes_with` on the field in tfsmith.yaml.",
			o.TypeName(), strings.Join(moved, ", "))
	}
	if len(failed) == 0 {
		return state, nil
	}

	paths, lines := make([]string, len(failed)), make([]string, len(failed))
	for i, finding := range failed {
		paths[i], lines[i] = finding.Path, describe(finding)
	}
	actual := reconcile.Refresh(r, o.Memory, state, write.Answer)
	return reconcile.Overlay(state, actual, paths), &AttributeError{
		Path: paths[0],
		Err:  fmt.Errorf("the server accepted the update but did not apply all of it:\n\n%s", strings.Join(lines, "\n")),
	}
}

// AttributeError is an error about one attribute.
type AttributeError struct {
	// Path is the attribute's dotted path.
	Path string
	Err  error
}

func (e *AttributeError) Error() string { return e.Err.Error() }
func (e *AttributeError) Unwrap() error { return e.Err }

// remember keeps the records of a write and warns of what the server did to its values.
// It returns the changes that the server did not apply.
func (o *Object) remember(c *change, write reconcile.Write) []reconcile.Finding {
	records, findings := reconcile.Remember(o.Resource.Attributes, o.Memory, write)
	o.Memory.Configured, o.Memory.Imported = records, false
	for _, finding := range findings {
		switch {
		case finding.Verdict == reconcile.Rewritten:
			o.warn(finding.Path, "The server changed a value",
				"%s. This answer is taken as its way of storing the value, and causes no diff.", describe(finding))
		case !finding.Changed:
			o.warn(finding.Path, "The server did not apply a value", "%s. The next plan shows the difference.", describe(finding))
		}
	}
	for _, path := range c.refused {
		o.warnNotCleared(path, "the server refused to undo it")
	}
	return failures(findings)
}

func (o *Object) warnNotCleared(path, why string) {
	o.warn("", "A removed attribute keeps its value", "%s is no longer set on %s, but %s. It is no longer managed.", path, o.TypeName(), why)
}

func failures(findings []reconcile.Finding) []reconcile.Finding {
	var failed []reconcile.Finding
	for _, finding := range findings {
		if finding.Verdict == reconcile.NotApplied && finding.Changed {
			failed = append(failed, finding)
		}
	}
	return failed
}

func describe(finding reconcile.Finding) string {
	if finding.Attribute.HoldsSecret() {
		return finding.Path + " (sensitive) reads back as another value than was sent"
	}
	return fmt.Sprintf("%s was sent as %s and reads back as %s", finding.Path, show(finding.Sent), show(finding.Answer))
}

func show(v any) string {
	const limit = 300
	if text := []rune(value.JSON(v)); len(text) > limit {
		return string(text[:limit]) + "…"
	}
	return value.JSON(v)
}
