package plugin

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/freeform"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// secretValues lets the lifecycle see maps and free-form values whole, and Terraform see their secrets apart.
// Only the configured secrets take part in plans and writes. Those that the server adds are just shown.
func (s *step) secretValues(_ context.Context, shared *hook.Step, next func() error) error {
	a := freeform.SecretValues(s.Resource.Attributes)
	if a == nil {
		return next()
	}
	config, prior, plan := shared.Config, shared.Prior, shared.Plan
	v := &secretValues{step: s, name: a.Name, attributes: s.Resource.Attributes}
	v.config, v.prior = v.renamed(config), v.renamed(withSecretsApart(v.attributes, prior))
	defer func() { shared.Config, shared.Prior = config, prior }()

	switch s.verb {
	case "plan":
		return v.plan(shared, next)
	case "create", "update":
		defer func() { shared.Plan = plan }()
		return v.write(shared, next)
	}
	return v.read(shared, next)
}

// secretValues is one step's view of the attribute of that name.
type secretValues struct {
	*step
	name          string
	attributes    []api.Attribute
	config, prior value.Object
	// spellings has the keys that start with an attribute's former name, by what they are today.
	spellings map[string]string
}

func (v *secretValues) plan(shared *hook.Step, next func() error) error {
	given, stored := v.of(v.config), v.of(v.prior)
	managed := v.managed()
	isUnknown := value.IsUnknown(v.config[v.name])
	if isUnknown {
		given = value.Object{}
		for key := range managed {
			given[key] = value.Unknown
		}
	}
	config := v.merge(v.withUnset(v.config, given), given)
	// With ignore_changes, the configuration has the server's secrets too.
	if inputs := only(given, func(key string) bool { return !config.Placed[key].Output }); len(inputs) < len(given) {
		given, config = inputs, v.merge(v.withUnset(v.config, inputs), inputs)
	}
	compared := v.compared(given, managed)
	prior := v.merge(v.prior, compared)
	if shared.Config, shared.Prior = config.Values, prior.Values; isUnknown {
		shared.Config[v.name] = value.Unknown
	}
	if err := next(); err != nil || shared.Plan == nil {
		return err
	}

	planned, _ := freeform.Split(v.attributes, shared.Plan, config, prior)
	// mayMove holds if the server has yet to say what a map or a free-form value holds.
	mayMove := false
	for i := range v.attributes {
		a := &v.attributes[i]
		if !freeform.IsIn(v.attributes[i : i+1]) {
			continue
		}
		if v.prior[a.Name] != nil && v.Memory.Settled(a, a.Name, planned[a.Name], v.prior[a.Name]) {
			planned[a.Name] = v.prior[a.Name]
		}
		mayMove = mayMove || !value.IsKnown(planned[a.Name]) && !a.Has(api.Sensitive) && !secret.IsLabels(a.Name)
	}
	isSame := !isUnknown && v.prior[v.name] != nil && value.Equal(given, compared) && value.Equal(given, only(stored, has(given)))
	switch {
	// Terraform takes the prior value in the place of the configured one, which is how the server's secrets stay.
	case isSame && (v.config[v.name] != nil || !mayMove):
		planned[v.name] = v.prior[v.name]
	case v.config[v.name] != nil:
		planned[v.name] = v.config[v.name]
	case v.prior == nil || mayMove:
		planned[v.name] = value.Unknown
	default:
		planned[v.name] = orNull(only(stored, func(key string) bool { return compared[key] == nil }))
	}
	// Terraform replaces only for an attribute whose own value changes.
	if slices.ContainsFunc(value.Names(value.Merge(given, compared)), func(key string) bool {
		return !value.Equal(given[key], compared[key]) && slices.Contains(shared.Replace, reconcile.RootOf(key))
	}) {
		shared.Replace = append(shared.Replace, v.name)
	}
	shared.Plan = v.respelled(planned)
	return nil
}

func (v *secretValues) write(shared *hook.Step, next func() error) error {
	planned := v.renamed(shared.Plan)
	managed := v.managed()
	// The plan has the last word, because of ignore_changes.
	given := only(v.of(planned), func(key string) bool { return v.of(v.config)[key] != nil || managed[key] != nil })
	compared := v.compared(given, managed)
	config, plan, prior := v.merge(v.config, given), v.merge(planned, given), v.merge(v.prior, compared)
	shared.Config, shared.Plan, shared.Prior = config.Values, plan.Values, prior.Values
	var answers *answers
	if v.verb == "create" {
		answers = v.watchAnswers()
		maps.Copy(shared.Plan, answers.unknown())
	}

	err := next()
	if shared.State == nil {
		return err
	}
	answered := answers.take(shared.State, v.Memory)
	state, found := freeform.Split(v.attributes, shared.State, plan, prior)
	if state[v.name] = planned[v.name]; err != nil && v.verb == "update" || value.IsUnknown(planned[v.name]) {
		others := only(v.of(v.prior), func(key string) bool { return compared[key] == nil })
		state[v.name] = orNull(unmasked(value.Merge(others, answered, found), v.of(v.prior)))
	}
	if err == nil {
		v.noteUnset(config, planned)
	}
	shared.State = v.respelled(state)
	return err
}

func (v *secretValues) read(shared *hook.Step, next func() error) error {
	prior := v.merge(v.prior, v.of(v.prior))
	shared.Prior = prior.Values
	if v.verb != "read" {
		return next()
	}
	answers := v.watchAnswers()
	if err := next(); err != nil || shared.State == nil {
		return err
	}
	answered := answers.take(shared.State, v.Memory, prior)
	state, found := freeform.Split(v.attributes, shared.State, prior)
	secrets := unmasked(value.Merge(answered, found), v.of(v.prior))
	if state[v.name] = orNull(secrets); value.Equal(secrets, v.of(v.prior)) {
		state[v.name] = v.prior[v.name]
	}
	shared.State = v.respelled(state)
	return nil
}

func (v *secretValues) of(values value.Object) value.Object { return value.Fields(values[v.name]) }

func (v *secretValues) merge(values, secrets value.Object) *freeform.Merged {
	if values != nil {
		values = value.Merge(values, value.Object{v.name: nil})
	}
	return freeform.Merge(v.attributes, values, secrets)
}

// withSecretValues adds the attribute to a data source or an action, if some of its own could hold a secret.
func withSecretValues(attributes, some []api.Attribute, role api.Trait, doc string) []api.Attribute {
	if !freeform.IsIn(some) {
		return attributes
	}
	name := "secret_values"
	if api.Find(attributes, name) != nil {
		name += "_by_path"
	}
	for api.Find(attributes, name) != nil {
		name = "other_" + name
	}
	return append(slices.Clip(attributes), api.Attribute{Name: name, Type: api.Map, Is: role | api.Sensitive | api.Managing, Elem: &api.Attribute{}, Doc: doc})
}

// withSecretsApart moves the keys with a secret's name out of the plain attributes of a stored state.
func withSecretsApart(attributes []api.Attribute, state value.Object) value.Object {
	a := freeform.SecretValues(attributes)
	if a == nil {
		return state
	}
	plain, secrets := freeform.Named(attributes, state)
	if len(secrets) == 0 {
		return state
	}
	plain[a.Name] = orNull(value.Merge(unmasked(secrets, nil), value.Fields(state[a.Name])))
	return plain
}

// unmasked puts the earlier value, if there is one, in the place of each mask or hint. What was cut out of it stays out.
func unmasked(secrets, earlier value.Object) value.Object {
	secrets = value.Merge(secrets)
	for key, shown := range secrets {
		if value.IsMask(shown) || earlier[key] != nil && value.IsHintOf(value.Text(shown), value.Text(earlier[key])) {
			secrets[key] = earlier[key]
		} else if holdsCut(earlier[key]) && !holdsCut(shown) {
			secrets[key] = secret.Recut(value.Text(earlier[key]), value.Text(shown))
		}
	}
	return only(secrets, has(secrets))
}

func only(entries value.Object, keep func(key string) bool) value.Object {
	kept := value.Merge(entries)
	maps.DeleteFunc(kept, func(key string, _ any) bool { return !keep(key) })
	return kept
}

func has(entries value.Object) func(string) bool {
	return func(key string) bool { return entries[key] != nil }
}

func orNull(entries value.Object) any {
	if len(entries) == 0 {
		return nil
	}
	return entries
}
