package reconcile

import (
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Proposal is a plan for one resource.
type Proposal struct {
	Values value.Object
	// Changed is false when Values mean the same as the prior state.
	Changed bool
	// Replace names the root attributes whose change needs a new object.
	Replace []string
	// Reparent names the Parent attributes that change. They replace the object unless its parent was renamed.
	Reparent []string
	// LeftAlone lists the attributes that were removed and have no value to go back to.
	LeftAlone []string
}

// Plan works out the next state from the configuration and the prior state, which is nil for a create.
func Plan(r *api.Resource, memory *Memory, config, prior value.Object) Proposal {
	p := &planner{memory: memory}
	proposal := Proposal{Values: p.object(r.Attributes, scope{}, config, prior), Changed: true}
	if prior == nil {
		return proposal
	}
	if Same(&api.Attribute{Type: api.Object, Attributes: r.Attributes}, proposal.Values, prior) {
		return Proposal{Values: prior}
	}
	for _, a := range api.InSchema(r.Attributes) {
		switch planned, old := proposal.Values[a.Name], prior[a.Name]; {
		case a.Has(api.Parent):
			if memory.reparents(a, planned, old) {
				proposal.Reparent = append(proposal.Reparent, a.Name)
			}
		case memory.replaces(a, a.Name, false, config[a.Name], old):
			proposal.Replace = append(proposal.Replace, a.Name)
		}
	}
	proposal.LeftAlone = p.leftAlone
	proposal.Values = unsettle(r, proposal.Values, prior)
	return proposal
}

type planner struct {
	memory    *Memory
	leftAlone []string
}

// scope is where in the resource the planner is.
type scope struct {
	path string
	// frozen holds under an attribute that no update can change.
	frozen bool
	// inCollection holds under a list, set or map. There, sent stands in for the records.
	inCollection bool
	sent         any
}

func (p *planner) object(attributes []api.Attribute, in scope, config, prior value.Object) value.Object {
	planned := value.Object{}
	for _, a := range api.InSchema(attributes) {
		at := scope{join(in.path, a.Name), in.frozen || a.Replaces(), in.inCollection, value.Fields(in.sent)[a.Name]}
		record := p.memory.Configured[at.path]
		if !at.inCollection && record != nil {
			at.sent = record.Sent
		}
		old := prior[a.Name]
		switch {
		case config[a.Name] != nil:
			planned[a.Name] = p.configured(a, at, config[a.Name], old)
		case !a.IsComputed():
			planned[a.Name] = nil
		case prior == nil:
			planned[a.Name] = value.Unknown
		case at.frozen || a.Has(api.Retired):
			planned[a.Name] = old
		case at.inCollection && at.sent != nil:
			// The collection is sent whole, so leaving the field out lets the server choose.
			planned[a.Name] = value.Unknown
		case !at.inCollection && record != nil:
			planned[a.Name] = p.removed(a, at.path, old)
		default:
			planned[a.Name] = old
		}
	}
	return planned
}

func (p *planner) configured(a *api.Attribute, at scope, config, prior any) any {
	planned := config
	switch {
	case config == nil || value.IsUnknown(config):
		return config
	case a.Type == api.Object:
		return p.object(a.Attributes, at, value.Fields(config), value.Fields(prior))
	case a.HoldsObjects():
		planned = p.collection(a, at, config, prior)
	}
	// Terraform takes the prior value in place of the configured one only at the very same path.
	if !at.inCollection && prior != nil && Same(a, planned, prior) {
		return prior
	}
	return planned
}

func (p *planner) collection(a *api.Attribute, at scope, config, prior any) any {
	element := func(config, prior, sent any) any {
		planned := p.configured(a.Elem, scope{at.path, at.frozen, true, sent}, config, prior)
		if prior != nil && !at.frozen && !Same(a.Elem, planned, prior) {
			return forgetOutputs(a.Elem, planned)
		}
		return planned
	}
	if a.Type == api.Map {
		entries := value.Object{}
		for key, entry := range value.Fields(config) {
			entries[key] = element(entry, value.Fields(prior)[key], value.Fields(at.sent)[key])
		}
		return entries
	}
	configured := value.Elements(config)
	was := matchStrictly(a, configured, value.Elements(prior))
	sent := matchStrictly(a, configured, value.Elements(at.sent))
	elements := make([]any, len(configured))
	for i := range configured {
		elements[i] = element(configured[i], was.of(i), sent.of(i))
	}
	return elements
}

// forgetOutputs makes unknown what the server may assign anew to an element that changes.
func forgetOutputs(a *api.Attribute, planned any) any {
	fields, ok := planned.(value.Object)
	if !ok {
		return planned
	}
	fields = value.Merge(fields)
	for _, field := range api.InSchema(a.Attributes) {
		if field.Has(api.Output) && !field.Has(api.NeverRead) {
			fields[field.Name] = value.Unknown
		}
	}
	return fields
}

// removed plans an attribute that was configured and no longer is.
func (p *planner) removed(a *api.Attribute, path string, prior any) any {
	if a.Type == api.Object {
		if prior == nil || a.Has(api.Nullable) {
			return nil
		}
		return p.removedObject(a, path, value.Fields(prior))
	}
	target, ok := undone(a, p.memory.Configured[path])
	switch {
	case !ok:
		// An unknown brings about the one update in which the record can be dropped.
		p.leftAlone = append(p.leftAlone, path)
		return value.Unknown
	case Same(a, target, prior) || value.IsEmpty(target) && value.IsEmpty(prior):
		return prior
	}
	return target
}

// removedObject undoes an object leaf by leaf, since servers seldom take null or {} for one.
func (p *planner) removedObject(a *api.Attribute, at string, prior value.Object) value.Object {
	planned := value.Merge(prior)
	for _, field := range api.InSchema(a.Attributes) {
		path := join(at, field.Name)
		switch {
		case p.memory.Configured[path] == nil || field.Replaces():
		case field.Has(api.NeverRead):
			planned[field.Name] = nil
		default:
			planned[field.Name] = p.removed(field, path, prior[field.Name])
		}
	}
	return planned
}

// undone returns the value that a removed attribute goes back to, if there is a safe one.
func undone(a *api.Attribute, record *Record) (any, bool) {
	if a.Has(api.Additive) {
		return value.Object{}, true
	}
	if v, ok := wire.Default(a); ok {
		return v, true
	}
	if record.HasBefore && record.Before != nil {
		return record.Before, true
	}
	// False and 0 are settings like any other, and a secret may have been generated: emptying it can strand the object.
	risky := a.Type == api.Bool || a.Type == api.Integer || a.Type == api.Number || len(a.Enum) > 0
	switch {
	case a.Has(api.Sensitive) && !record.HasBefore:
		return nil, false
	case a.Has(api.Nullable) || a.IsTime():
		return nil, true
	case a.Type == api.Bool && record.HasBefore:
		return false, true
	case risky:
		return nil, record.HasBefore
	case a.IsFreeForm():
		return emptyDocument(a, record.Sent), true
	}
	return wire.Zero(a), true
}

// emptyDocument is the empty value of the kind that a free-form attribute held.
func emptyDocument(a *api.Attribute, sent any) any {
	var empty any
	switch _, document := opened(a, sent); document.(type) {
	case value.Object:
		empty = value.Object{}
	case []any:
		empty = []any{}
	default:
		return nil
	}
	if a.Type == api.JSON {
		return value.JSON(empty)
	}
	return empty
}
