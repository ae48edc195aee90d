package plugin

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// writeOnly sends the value of a write-only twin in its secret's place, and keeps it out of all that is stored.
func (s *step) writeOnly(_ context.Context, shared *hook.Step, next func() error) error {
	secrets := value.Object{}
	config, plan := shared.Config, shared.Plan
	for _, a := range s.declared.Attributes {
		if a.TwinOf != "" && config[a.Name] != nil {
			secrets[a.TwinOf] = config[a.Name]
			shared.Config = value.Merge(shared.Config, value.Object{a.Name: nil})
		}
	}
	writes := s.verb == "create" || s.verb == "update"
	if config != nil {
		s.Memory.WriteOnly = value.Names(secrets)
	}
	if len(s.Memory.WriteOnly) == 0 {
		return next()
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
		}
	}
	s.Resource = &inner

	err := next()
	shared.Config = config
	for _, path := range s.Memory.WriteOnly {
		root, _, _ := strings.Cut(path, ".")
		if v, _ := value.At(shared.State, reconcile.Place(path)); v != nil {
			shared.State = put(shared.State, reconcile.Place(path), nil)
		}
		if writes && shared.State != nil && plan[root] == nil {
			shared.State = put(shared.State, root, nil)
		}
	}
	return err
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
