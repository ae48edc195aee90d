package acctest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// Bystander says how to make a second object under the same parent, which Terraform does not know and must not touch.
// It has the values of the first, with another prefix.
type Bystander struct {
	// None is why there can be none.
	None string
	// Values is a JSON object of the keys that have to differ in some other way.
	Values string
	// End names the attribute of a link that needs a second object to lead to.
	End string
	// Refers has the references that only the test's settings state, as RESOURCE.ATTRIBUTE. They keep their values.
	Refers map[string]string
}

// bystander is one that has been made.
type bystander struct {
	// read is what it showed once it was there.
	state, read value.Object
	// entries are its own and, before that, its end's.
	entries []*entry
}

// relative names the fields that say where an object stands among its siblings, and so move when those do.
var relative = regexp.MustCompile(`(^|_)(position|order|index|rank|priority|default|primary)$`)

// placeBystander makes the bystander, or says why there is none.
func (r *run) placeBystander(ctx context.Context) error {
	if r.Bystander.None != "" {
		r.t.Logf("no bystander: %s", r.Bystander.None)
		return nil
	}
	ctx = plugin.WithHooks(ctx, r.hooks, r.Resource)
	// A replay does not repeat an attempt that failed.
	takeBack := func() {}
	if r.recorder != nil {
		takeBack = r.recorder.Mark()
	}
	subject, err := snapshot.Take(ctx, r.object(), r.state)
	if err != nil {
		return err
	}
	b := &bystander{}
	if err = r.makeBystander(ctx, b); err == nil {
		r.bystander = b
		return nil
	}
	defer takeBack()
	r.noBystander = strings.Join(strings.Fields(r.session.Engine.Client.Redact(err.Error())), " ")
	r.t.Logf("no bystander: %s", r.noBystander)
	// The attempt may have landed on the test's object.
	subject.Risk = ""
	return errors.Join(r.dismiss(ctx, b), subject.Restore(ctx, r.object()))
}

func (r *run) makeBystander(ctx context.Context, b *bystander) (err error) {
	values := value.Object{}
	if r.Bystander.Values != "" {
		if err := value.Unmarshal([]byte(r.Bystander.Values), &values); err != nil {
			return err
		}
	}
	for name := range r.Bystander.Refers {
		values[name] = r.state[name]
	}
	if end := api.Find(r.resource.Attributes, r.Bystander.End); end != nil {
		name, field, _ := strings.Cut(cmp.Or(end.Refers, r.Bystander.Refers[end.Name]), ".")
		state, err := r.copyOf(plugin.WithHooks(context.Background(), r.hooks, name), b, r.provider.Resource(name), nil)
		if err != nil {
			return err
		}
		if values[end.Name] = state[field]; end.Type == api.String {
			values[end.Name] = value.Text(state[field])
		}
	}
	if b.state, err = r.copyOf(ctx, b, r.provider.Resource(r.Resource), values); err != nil {
		return err
	}
	reading, at, err := snapshot.Read(ctx, r.session.Engine, r.resource, b.state)
	if err == nil {
		b.state, b.read = at, reading.Values
	}
	return err
}

// copyOf makes a second object like the one that Terraform made.
func (r *run) copyOf(ctx context.Context, b *bystander, resource *api.Resource, values value.Object) (value.Object, error) {
	first := r.objectOf(resource.Name)
	if first == nil {
		return nil, fmt.Errorf("a hook makes the %s", resource.Name)
	}
	config := value.Merge(remarked(resource, first.config, r.prefix, r.bystanderMark), values)
	plan := value.Merge(remarked(resource, first.plan, r.prefix, r.bystanderMark), values)
	errSame := fmt.Errorf("a second %s would have the key of the first", resource.Name)
	isFirst := func(values value.Object) bool {
		return len(engine.MissingKeys(resource, values)) == 0 && nameOf(resource, values) == nameOf(resource, first.state)
	}
	if isFirst(plan) {
		return nil, errSame
	}
	send := func() (value.Object, error) { return r.sweeper().object(resource).Create(ctx, config, plan) }

	var state value.Object
	var e *entry
	var err error
	if r.isLive() {
		state, e, err = r.createOwn(ctx, creation{resource, config, plan, r.bystanderMark, send})
	} else if state, err = send(); state != nil && len(engine.MissingKeys(resource, state)) == 0 {
		e = r.newEntry(resource, made)
		err = errors.Join(err, e.own(resource, state))
	}
	switch {
	case e != nil && isFirst(state):
		e.close()
		return nil, errSame
	case e != nil:
		b.entries = append(b.entries, e)
	}
	if err != nil {
		return nil, fmt.Errorf("a second %s could not be made: %w", resource.Name, err)
	}
	return state, nil
}

// checkBystander fails if a step has changed or deleted the bystander.
func (r *run) checkBystander(ctx context.Context) error {
	if r.bystander == nil {
		return nil
	}
	name := nameOf(r.resource, r.bystander.state)
	reading, err := r.session.Engine.Read(plugin.WithHooks(ctx, r.hooks, r.Resource), r.resource, r.bystander.state)
	if errors.Is(err, engine.ErrGone) {
		return fmt.Errorf("the bystander %s, which is not in Terraform's state, was deleted too", name)
	}
	if err != nil {
		return err
	}
	if names := slices.DeleteFunc(snapshot.Changes(r.resource, r.bystander.read, reading.Values), relative.MatchString); len(names) > 0 {
		return fmt.Errorf("the bystander %s, which is not in Terraform's state, was changed too: its %s", name, strings.Join(names, ", "))
	}
	return nil
}

// dismiss removes a bystander while its parents are still there. One that cannot be deleted goes with them.
func (r *run) dismiss(ctx context.Context, b *bystander) (err error) {
	for _, e := range slices.Backward(b.entries) {
		if e.State != "" && r.provider.Resource(e.Resource).Delete != nil {
			err = errors.Join(err, r.sweeper().cleanUp(plugin.WithHooks(ctx, r.hooks, e.Resource), e))
		}
	}
	return err
}

// isBystander recognises it among the items of a list.
func (r *run) isBystander(item any) bool {
	if r.bystander == nil {
		return false
	}
	return holds(item, r.bystanderMark) || nameOf(r.resource, value.Merge(r.state, value.Fields(item))) == nameOf(r.resource, r.bystander.state)
}
