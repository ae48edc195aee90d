package plugin

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// writeOnly sends the value of a write-only twin in its secret's place, and keeps it out of all that is stored.
func (s *step) writeOnly(_ context.Context, shared *hook.Step, next func() error) error {
	secrets, unchanged := value.Object{}, map[string]bool{}
	config, prior, plan := shared.Config, shared.Prior, shared.Plan
	for _, a := range s.declared.Attributes {
		if a.TwinOf != "" && config[a.Name] != nil {
			secrets[a.TwinOf] = config[a.Name]
			shared.Config = value.Merge(shared.Config, value.Object{a.Name: nil})
			// The value may be new in every run, so only its version says that it has changed, or a move from the plain attribute.
			wasPlain := s.Memory.Configured[a.TwinOf] != nil && !slices.Contains(s.Memory.WriteOnly, a.TwinOf)
			unchanged[a.TwinOf] = prior != nil && !wasPlain && value.Equal(value.Merge(config, plan)[a.Name+"_version"], prior[a.Name+"_version"])
		}
	}
	writes := s.verb == "create" || s.verb == "update"
	if config != nil {
		s.Memory.WriteOnly = value.Names(secrets)
	}
	if len(s.Memory.WriteOnly) == 0 {
		err := next()
		if s.verb != "plan" && s.verb != "delete" && holdsCut(prior) && !s.hasPlainSecret(shared.State) {
			// The server has the value still.
			shared.State = keepingPlanned(s.withoutWriteOnly(shared.State, prior, nil, false), plan)
		}
		return err
	}

	inner := *s.Resource
	for _, path := range s.Memory.WriteOnly {
		inner.Attributes = unread(inner.Attributes, strings.Split(path, "."))
		// This may be a value that the plain attribute once had.
		if record := s.Memory.Configured[path]; record != nil {
			*record = reconcile.Record{}
		}
		if place := reconcile.Place(path); writes {
			shared.Config, shared.Plan = put(shared.Config, place, secrets[path]), put(shared.Plan, place, secrets[path])
			if unchanged[path] {
				shared.Prior = put(shared.Prior, place, secrets[path])
			} else if prior != nil && prior[reconcile.RootOf(path)] != nil {
				shared.Prior = put(shared.Prior, place, nil)
			}
		}
	}
	s.Resource = &inner
	if s.verb == "update" {
		// An output that has the value in it moves with it, which is no news once the value is cut out.
		for _, a := range inner.Attributes {
			if a.Has(api.Output) && holdsCut(plan[a.Name]) {
				shared.Plan = put(shared.Plan, value.Place(a.Name), value.Unknown)
			}
		}
	}

	err := next()
	shared.Config, shared.Prior = config, prior
	if s.verb == "plan" && err == nil && prior != nil {
		for path := range secrets {
			if was, _ := value.At(prior, reconcile.Place(path)); !unchanged[path] {
				shared.Plan = s.withCutsUnknown(shared.Plan, was)
			}
		}
	}
	if s.verb == "plan" || s.verb == "delete" || shared.State == nil {
		return err
	}
	for _, path := range s.Memory.WriteOnly {
		if v, _ := value.At(shared.State, reconcile.Place(path)); v != nil {
			shared.State = put(shared.State, reconcile.Place(path), nil)
		}
		if root := reconcile.RootOf(path); writes && plan[root] == nil {
			shared.State = put(shared.State, root, nil)
		}
	}
	state := s.withoutWriteOnly(shared.State, prior, secrets, writes && !slices.Contains(slices.Collect(maps.Values(unchanged)), true))
	if shared.State = state; err == nil {
		shared.State = keepingPlanned(state, plan)
	}
	return err
}

// hasPlainSecret reports whether a secret that has a twin is set in its own attribute, and so is in state anyway.
func (s *step) hasPlainSecret(state value.Object) bool {
	return slices.ContainsFunc(s.declared.Attributes, func(a api.Attribute) bool {
		v, _ := value.At(state, reconcile.Place(a.TwinOf))
		return a.TwinOf != "" && !value.IsEmpty(v) && !holdsCut(v)
	})
}

func put(values value.Object, place string, v any) value.Object {
	return value.Fields(value.Put(values, place, v))
}

// unread returns the attributes with the one at a path marked as never read.
func unread(attributes []api.Attribute, path []string) []api.Attribute {
	attributes = slices.Clone(attributes)
	switch a := api.Find(attributes, path[0]); {
	case a == nil:
	case len(path) > 1:
		a.Attributes = unread(a.Attributes, path[1:])
	default:
		a.Is, a.ReadAs = a.Is|api.NeverRead, ""
	}
	return attributes
}
