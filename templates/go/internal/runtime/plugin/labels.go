package plugin

import (
	"context"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// labels adds the provider's default labels to the resource's own. The lifecycle manages
// them together, and Terraform sees in the attribute only those that are configured there.
func (s *step) labels(_ context.Context, shared *hook.Step, next func() error) error {
	const name, all = "labels", "effective_labels"
	if a := api.Find(s.declared.Attributes, name); a == nil || !a.Has(api.Additive) {
		return next()
	}
	config, prior, plan := shared.Config, shared.Prior, shared.Plan
	with := func(values value.Object, labels any) value.Object {
		if values == nil {
			return nil
		}
		return value.Merge(values, value.Object{name: labels})
	}
	managed := config[name]
	switch {
	case s.Unknown:
		managed = value.Unknown
	case len(s.Labels) > 0 && !value.IsUnknown(managed):
		managed = value.Merge(s.Labels, value.Fields(managed))
	}
	record := s.Memory.Configured[name]
	if shared.Config = with(config, managed); record != nil {
		shared.Prior = with(prior, value.Merge(reconcile.Within(prior[all], record.Sent), value.Fields(prior[name])))
	}
	if managed != nil {
		shared.Plan = with(plan, managed)
	} else if record != nil {
		shared.Plan = with(plan, value.Object{})
	}

	err := next()
	shared.Config, shared.Prior = config, prior
	switch {
	case s.verb == "plan" && config[name] == nil && s.Memory.Imported:
		shared.Plan = with(shared.Plan, prior[name])
	case s.verb == "plan":
		shared.Plan = with(shared.Plan, config[name])
	case s.verb == "update" && err != nil:
		shared.State = with(shared.State, prior[name])
	case s.verb != "read":
		shared.State = with(shared.State, plan[name])
	case prior[name] != nil:
		shared.State = with(shared.State, reconcile.Within(shared.State[name], prior[name]))
	case !s.Memory.Imported:
		shared.State = with(shared.State, nil)
	}
	return err
}

// importedLabels keeps the keys that an import finds out of each map that is managed key by key, since nothing says yet which
// of them are configured. Its effective_ output has them all, so the first update sends only what the server lacks.
func (s *step) importedLabels(_ context.Context, shared *hook.Step, next func() error) error {
	prior := shared.Prior
	var names []string
	for _, a := range s.declared.Attributes {
		if !s.Memory.Imported || !a.Has(api.Additive) || prior[a.Name] != nil {
			continue
		}
		if names = append(names, a.Name); shared.Config[a.Name] != nil {
			found := reconcile.Within(prior["effective_"+a.Name], shared.Config[a.Name])
			shared.Prior = value.Merge(shared.Prior, value.Object{a.Name: found})
		}
	}
	err := next()
	shared.Prior = prior
	for _, name := range names {
		if s.verb == "read" && shared.State != nil {
			shared.State = value.Merge(shared.State, value.Object{name: nil})
		} else if s.verb == "plan" && shared.Plan != nil {
			shared.Plan = value.Merge(shared.Plan, value.Object{name: shared.Config[name]})
		}
	}
	return err
}
