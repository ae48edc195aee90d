package plugin

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// departure is the key under which a plan's context has the flag that says it departs from the configuration.
type departure struct{}

// PlanResourceChange lets a plan keep what an import or an earlier provider left in state, and the configuration lacks.
// Terraform takes such a plan only under the looser rules that it has for SDKv2. Every other plan gets the strict ones.
func (s server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	var departs bool
	resp, err := s.frameworkServer.PlanResourceChange(context.WithValue(ctx, departure{}, &departs), req)
	if err == nil {
		resp.UnsafeToUseLegacyTypeSystem = departs //nolint:staticcheck // The protocol has no other way to keep a block.
	}
	return resp, err
}

func (s *step) noteDeparture(config, planned value.Object) {
	if departs, ok := s.ctx.Value(departure{}).(*bool); ok {
		*departs = s.departs(s.declared.Attributes, config, planned)
	}
}

// departs reports whether a plan has a value that only a configuration may give, or lacks an empty one that it does give.
func (s *step) departs(attributes []api.Attribute, config, planned value.Object) bool {
	isAdopted := s.declared.Predecessor != nil
	return slices.ContainsFunc(api.InSchema(attributes), func(a *api.Attribute) bool {
		given, v := config[a.Name], planned[a.Name]
		switch {
		case given == nil:
			return v != nil && (a.IsNeverFilled() || isAdopted && !a.IsComputed() && !a.Has(api.Mirrored) && a.GivenAt == "")
		case v == nil:
			return isAdopted && value.IsEmpty(given)
		case a.Type == api.Object:
			return s.departs(a.Attributes, value.Fields(given), value.Fields(v))
		case a.Type == api.Map && a.HoldsObjects():
			return slices.ContainsFunc(value.Names(value.Fields(given)), func(key string) bool {
				return s.departs(a.Fields(), value.Fields(value.Fields(given)[key]), value.Fields(value.Fields(v)[key]))
			})
		case a.Type == api.List && a.HoldsObjects():
			// Terraform pairs the elements of a list by position, and does not look into those of a set.
			for i, element := range value.Elements(given) {
				if i < len(value.Elements(v)) && s.departs(a.Fields(), value.Fields(element), value.Fields(value.Elements(v)[i])) {
					return true
				}
			}
		}
		return false
	})
}

// unseen keeps a plan from replacing an object for a block that is new to the configuration, and that the server
// had filled in just so. State does not have such a block, so the object is read once more.
func (s *step) unseen(ctx context.Context, shared *hook.Step, next func() error) error {
	err := next()
	if err != nil || s.verb != "plan" || len(shared.Replace) == 0 || !addsUnseen(s.Resource.Attributes, shared.Config, shared.Prior) {
		return err
	}
	resource, memory := *s.Resource, *s.Memory
	resource.Attributes = api.Changed(resource.Attributes, func(a *api.Attribute) { a.Is &^= api.Block | api.NotComputed })
	whole, err := (&lifecycle.Object{Session: s.Session, Resource: &resource, Memory: &memory}).Refresh(ctx, shared.Prior)
	if whole != nil {
		proposal := reconcile.Plan(&resource, &memory, shared.Config, whole)
		shared.Replace = slices.DeleteFunc(shared.Replace, func(name string) bool {
			return !slices.Contains(proposal.Replace, name) && !slices.Contains(proposal.Reparent, name)
		})
	}
	return err
}

func addsUnseen(attributes []api.Attribute, config, prior value.Object) bool {
	return slices.ContainsFunc(api.InSchema(attributes), func(a *api.Attribute) bool {
		given, old := config[a.Name], prior[a.Name]
		if given == nil || old == nil {
			return given != nil && a.IsNeverFilled()
		}
		if a.HoldsObjects() {
			return slices.ContainsFunc(a.Fields(), func(field api.Attribute) bool { return field.IsNeverFilled() })
		}
		return addsUnseen(a.Attributes, value.Fields(given), value.Fields(old))
	})
}
