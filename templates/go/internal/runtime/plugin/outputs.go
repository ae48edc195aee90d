package plugin

import (
	"context"
	"slices"
	"strconv"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/freeform"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// output is one string that the server chose.
type output struct {
	// path has the keys and positions on its way, and root is the first of them.
	path, root string
	// sensitive is set if Terraform hides it, or will once it has gone to secret_values.
	sensitive bool
}

// outputs walks the strings of a state that were not configured. The keys are not among them, since they find the object.
type outputs struct {
	configured map[string]*reconcile.Record
	// hasSecretValues is set if secrets in maps and free-form values have somewhere to go.
	hasSecretValues bool
	change          func(output, string) string
}

func (o outputs) of(r *api.Resource, state value.Object) value.Object {
	if state == nil {
		return nil
	}
	changed := value.Merge(state)
	for _, a := range api.InSchema(r.Attributes) {
		if v := state[a.Name]; v != nil && !r.IsKey(a.Name) && !a.Has(api.Managing|api.Parent|api.URLOnly|api.Shared) {
			changed[a.Name] = o.value(a, output{path: a.Name, root: a.Name}, v, false)
		}
	}
	return changed
}

func (o outputs) value(a *api.Attribute, at output, v any, configured bool) any {
	configured = !a.Has(api.Output) && (configured || a.Type != api.Object && o.configured[at.path] != nil)
	isHolder := a.Type != api.Object && !a.HoldsObjects() && freeform.IsIn([]api.Attribute{*a})
	at.sensitive = at.sensitive || a.Has(api.Sensitive)
	within := func(segment string, v any) any {
		inner := at
		inner.path, inner.sensitive = at.path+"."+segment, at.sensitive || isHolder && o.hasSecretValues
		switch field := api.Find(a.Attributes, segment); {
		case field != nil:
			return o.value(field, inner, v, configured)
		case a.Elem != nil:
			return o.value(a.Elem, inner, v, configured)
		}
		return o.value(a, inner, v, configured)
	}
	switch v := v.(type) {
	case value.Object:
		fields := value.Object{}
		for key, field := range v {
			fields[key] = within(key, field)
		}
		return fields
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = within(strconv.Itoa(i), element)
		}
		return elements
	case string:
		if at.sensitive = at.sensitive || a.Type == api.JSON && o.hasSecretValues; !configured {
			return o.change(at, v)
		}
	}
	return v
}

// passwords keeps the password of a connection string out of the outputs that are not sensitive.
func (s *step) passwords(_ context.Context, shared *hook.Step, next func() error) error {
	plan := shared.Plan
	err := next()
	if s.verb != "plan" && s.verb != "delete" {
		masked := withoutPasswords(s.declared, shared.State, freeform.SecretValues(s.declared.Attributes) != nil)
		if shared.State = masked; err == nil {
			shared.State = keepingPlanned(masked, plan)
		}
	}
	return err
}

// shown is a state that was read outside any step, as Terraform may see it.
func shown(r *api.Resource, state value.Object) value.Object {
	a := freeform.SecretValues(r.Attributes)
	if a != nil {
		var secrets value.Object
		state, secrets = freeform.Split(r.Attributes, state)
		state[a.Name] = orNull(unmasked(secrets, nil))
	}
	return withoutPasswords(r, state, a != nil)
}

// withoutPasswords masks the password of each connection string that a plan would print. An input is left
// as it is, since it is compared with the configuration, and so is what only a create tells, which would be lost.
func withoutPasswords(r *api.Resource, state value.Object, hasSecretValues bool) value.Object {
	inputs := map[string]*reconcile.Record{}
	var note func(attributes []api.Attribute, prefix string)
	note = func(attributes []api.Attribute, prefix string) {
		for _, a := range attributes {
			if a.IsInput() {
				inputs[prefix+a.Name] = &reconcile.Record{}
				note(a.Attributes, prefix+a.Name+".")
			}
		}
	}
	note(r.Attributes, "")
	return outputs{inputs, hasSecretValues, func(at output, text string) string {
		if a := api.Find(r.Attributes, at.root); at.sensitive || a.Has(api.NeverRead) {
			return text
		}
		return secret.CutPasswords(text, secret.Mask)
	}}.of(r, state)
}

// keepingPlanned fills only the unknowns of a plan, if there is one, since Terraform holds an apply to the rest.
func keepingPlanned(state, plan value.Object) value.Object {
	if state == nil || plan == nil {
		return state
	}
	return value.Fields(planned(plan, state))
}

func planned(plan, state any) any {
	fields, isObject := plan.(value.Object)
	elements, isList := plan.([]any)
	switch {
	case value.IsKnown(plan):
		return plan
	case isObject && state != nil:
		kept := value.Merge(value.Fields(state))
		for name, field := range fields {
			kept[name] = planned(field, kept[name])
		}
		return kept
	case isList && len(elements) == len(value.Elements(state)):
		kept := slices.Clone(value.Elements(state))
		for i, element := range elements {
			kept[i] = planned(element, kept[i])
		}
		return kept
	}
	return state
}
