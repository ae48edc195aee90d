package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Plan works out the next state. The prior state is nil for a create.
func (o *Object) Plan(ctx context.Context, config, prior value.Object) (reconcile.Proposal, error) {
	if o.hasFiles() {
		return o.planFiles(ctx, config, prior)
	}
	config, err := o.WithShared(o.Resource.Attributes, config, prior)
	if err != nil {
		return reconcile.Proposal{}, err
	}
	proposal := reconcile.Plan(o.Resource, o.Memory, config, prior)
	if prior == nil {
		o.noteRepeat(config)
		_, err := o.chooseCreate(proposal.Values, config)
		return proposal, err
	}

	o.Engine.Hide(o.Resource.Attributes, config, prior)
	o.renames.note(o.Memory.Renames...)
	if len(proposal.Replace) == 0 && len(proposal.Reparent) > 0 {
		follows, err := o.followsParent(ctx, proposal, prior)
		if err != nil {
			return proposal, fmt.Errorf("cannot tell whether the object's parent was renamed or is another one: %w", err)
		}
		if follows {
			proposal.Reparent = nil
		}
	}
	// A condition is part of what a grant is, so taking it away makes another grant.
	if o.Resource.IAM != nil && config["condition"] == nil && prior["condition"] != nil {
		proposal.Values, proposal.Replace = value.Merge(proposal.Values, value.Object{"condition": nil}), append(proposal.Replace, "condition")
	}
	if proposal.Replace = append(proposal.Replace, proposal.Reparent...); len(proposal.Replace) > 0 {
		return proposal, o.refuseReplacement(proposal.Replace)
	}

	if err := o.requireSameScopes(config, prior); err != nil {
		return proposal, err
	}
	if err := o.requireSettings(proposal.Values, prior); err != nil {
		return proposal, err
	}
	if len(proposal.Stuck) > 0 {
		return proposal, &AttributeError{Path: proposal.Stuck[0], Err: fmt.Errorf(
			"cannot reset %s, which the configuration no longer sets: the API has no default for it, does not accept null, "+
				"and keeps what an update leaves out.\n\n%s. If this stops a destroy, run it with -refresh=false",
			strings.Join(proposal.Stuck, ", "), waysOnFromRemoval)}
	}
	o.renames.note(o.renamesBetween(prior, o.predictKeys(prior, proposal.Values), planned)...)
	for _, path := range o.Memory.Staying(o.Resource.Attributes, proposal.Values, prior) {
		o.warn(path, "The keys that Terraform did not set stay",
			"The plan shows keys being removed from %s that Terraform never set. They are removed only from the state, and stay on the server.", path)
	}
	for _, path := range proposal.Generated {
		o.warn("", "A removed secret keeps its value",
			"%s is no longer set on %s. The server needs a secret there and generates its own, so this one stays as it is. "+
				"To change it, set a new one.", path, o.TypeName())
	}
	return proposal, nil
}

// refuseReplacement fails unless one of the changes is one for which the object may be replaced.
func (o *Object) refuseReplacement(changed []string) error {
	if slices.ContainsFunc(changed, func(name string) bool { return !o.attribute(name).Has(api.NoReplace) }) {
		return nil
	}
	names := strings.Join(changed, " and ")
	return &AttributeError{Path: changed[0], Err: fmt.Errorf(
		"the provider cannot make this change to %s in place, and does not replace the object unless you ask it to.\n\n"+
			"To keep the object, make the change in another way, such as one that the attribute's description names, "+
			"and list %s under ignore_changes if the plan still shows it. To replace the object, first run:\n\n  terraform taint %s.NAME\n\n"+
			"If this stops a destroy, run it with -refresh=false", names, names, o.TypeName())}
}

// WithShared returns the configuration with each Shared attribute that it lacks taken from the provider.
func (s *Session) WithShared(attributes []api.Attribute, config, prior value.Object) (value.Object, error) {
	config = value.Merge(config)
	for _, a := range api.InSchema(attributes) {
		if !a.Has(api.Shared) || config[a.Name] != nil {
			continue
		}
		text, set := s.Shared[a.Name]
		switch v, fits := wire.FromText(a, text); {
		case set && fits:
			config[a.Name] = v
		case set:
			return nil, fmt.Errorf("the provider's %s is not of the type that %s has here", a.Name, a.Name)
		case prior[a.Name] != nil:
			config[a.Name] = prior[a.Name]
		case s.Unknown:
			config[a.Name] = value.Unknown
		default:
			return nil, fmt.Errorf("%s is not set: set it here, in the provider block, or as %s",
				a.Name, strings.ToUpper(s.Engine.Provider.Name+"_"+a.Name))
		}
	}
	return config, nil
}

// chooseCreate picks the create call that takes exactly the parents that are set.
func (o *Object) chooseCreate(values, config value.Object) (*api.Call, error) {
	calls := o.Resource.Create
	if len(calls) == 1 {
		return &calls[0], nil
	}
	var choosers []string
	for _, a := range o.Resource.Attributes {
		count := 0
		for i := range calls {
			if uses(&calls[i], a.Name) {
				count++
			}
		}
		if a.Has(api.Parent) && count > 0 && count < len(calls) {
			choosers = append(choosers, a.Name)
		}
	}

	var best *api.Call
	var ways []string
	bestUnsent := 0
	for i := range calls {
		call, fits := &calls[i], true
		var needs []string
		for _, name := range choosers {
			set := config[name] != nil
			if uses(call, name) {
				needs = append(needs, name)
			}
			// A value that is not known yet may turn out null, and a parent may also be a field of the body.
			fits = fits && (set == uses(call, name) || value.IsUnknown(config[name]) ||
				set && (o.attribute(name).Has(api.Shared) || api.Find(o.carried(call, wire.ForCreate), name) != nil))
		}
		for _, name := range wire.Placeholders(call.Path) {
			fits = fits && values[name] != nil && (config[name] != nil || o.attribute(name).Has(api.Shared))
		}
		// A create at the top may take the parent's field and ignore it.
		parent, _ := parentOfOwnKind(o.Resource, call)
		if unsent := o.countUnsent(call, config); fits && (best == nil || unsent < bestUnsent || parent != "" && unsent == bestUnsent) {
			best, bestUnsent = call, unsent
		}
		if len(needs) == 0 {
			needs = []string{"none of them"}
		}
		ways = append(ways, fmt.Sprintf("\n  - %s, for %s %s", strings.Join(needs, " and "), call.Method, call.Path))
	}
	if best == nil {
		return nil, fmt.Errorf("the arguments that are set do not match any of the object's create operations. Of %s, set:%s",
			strings.Join(choosers, ", "), strings.Join(ways, ""))
	}
	return best, nil
}

// countUnsent counts the configured attributes that a create call has no place for.
func (o *Object) countUnsent(call *api.Call, config value.Object) int {
	carried, count := o.carried(call, wire.ForCreate), 0
	for name, v := range config {
		if v != nil && !uses(call, name) && api.Find(carried, name) == nil {
			count++
		}
	}
	return count
}
