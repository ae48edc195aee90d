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
	// Stuck lists the attributes that were removed, and that no update can undo.
	Stuck []string
	// Generated lists the secrets that were removed, and that stay because the server generates them.
	Generated []string
}

// Plan works out the next state from the configuration and the prior state, which is nil for a create.
func Plan(r *api.Resource, memory *Memory, config, prior value.Object) Proposal {
	attributes := Under(r.Attributes, prior)
	p := &planner{memory: memory, removals: Removed(r, memory, config, prior)}
	proposal := Proposal{Values: p.object(attributes, scope{}, config, prior), Changed: true}
	if prior == nil {
		return proposal
	}
	if Same(root(attributes), proposal.Values, prior) {
		return Proposal{Values: prior}
	}
	for _, a := range api.InSchema(attributes) {
		switch planned, old := proposal.Values[a.Name], prior[a.Name]; {
		case a.Has(api.Parent):
			if memory.reparents(a, planned, old) {
				proposal.Reparent = append(proposal.Reparent, a.Name)
			}
		case memory.replaces(a, scope{path: a.Name}, config[a.Name], old) || switchesBack(r, a, config[a.Name], old):
			proposal.Replace = append(proposal.Replace, a.Name)
		}
	}
	for _, removal := range p.removals.Sorted() {
		if removal.Generated {
			proposal.Generated = append(proposal.Generated, removal.Path)
		} else if len(removal.ways) == 0 {
			proposal.Stuck = append(proposal.Stuck, removal.Path)
		}
	}
	proposal.Values = markUnknown(r, proposal.Values, prior)
	return proposal
}

// root describes a whole resource as one object.
func root(attributes []api.Attribute) *api.Attribute {
	return &api.Attribute{Type: api.Object, Attributes: attributes}
}

type planner struct {
	memory   *Memory
	removals Removals
}

// scope is where in the resource the planner is.
type scope struct {
	path string
	// frozen holds under an attribute that no update can change.
	frozen bool
	// unread holds under one that no read returns.
	unread bool
	// inCollection holds under a list, set or map. There, sent stands in for the records.
	inCollection bool
	sent         any
	// unapplied holds if the server did not take what was sent.
	unapplied bool
	// rivals are those in the resource that an update sends, or in the element that this lies in.
	rivals rivals
}

// field is the scope of an attribute of the object that this is the scope of.
func (s scope) field(a *api.Attribute, memory *Memory) scope {
	at := scope{
		path: join(s.path, a.Name), frozen: s.frozen || a.Replaces(), unread: s.unread || a.Has(api.NeverRead|api.URLOnly|api.Parent),
		inCollection: s.inCollection, sent: value.Fields(s.sent)[a.Name], unapplied: s.unapplied, rivals: s.rivals,
	}
	if record := memory.Configured[at.path]; record != nil && !at.inCollection {
		at.sent, at.unapplied = record.Sent, record.Unapplied
	}
	return at
}

// element is the scope of an element that was last sent as given.
func (s scope) element(sent any) scope {
	s.inCollection, s.sent = true, sent
	return s
}

// eachLeaf visits the values that have a record of their own: all but the objects, whose fields do.
func eachLeaf(parent *api.Attribute, in scope, values value.Object, visit func(a *api.Attribute, at scope, v any)) {
	for _, a := range fieldsOf(parent) {
		if at, v := in.field(a, &Memory{}), values[a.Name]; a.Type == api.Object {
			eachLeaf(a, at, value.Fields(v), visit)
		} else if v != nil {
			visit(a, at, v)
		}
	}
}

func (p *planner) object(attributes []api.Attribute, in scope, config, prior value.Object) value.Object {
	planned := value.Object{}
	for _, a := range api.InSchema(attributes) {
		at, old := in.field(a, p.memory), prior[a.Name]
		switch {
		case config[a.Name] != nil:
			planned[a.Name] = p.configured(a, at, config[a.Name], old)
		case a.IsNeverFilled() || a.Has(api.Inherited):
			planned[a.Name] = p.unfilled(a, at, old)
		case !a.IsComputed():
			planned[a.Name] = nil
		case prior == nil:
			planned[a.Name] = value.Unknown
		case at.frozen || a.Has(api.Retired):
			planned[a.Name] = old
		case at.inCollection && at.sent != nil:
			// The collection is sent whole, so leaving the field out lets the server choose.
			planned[a.Name] = value.Unknown
		case !at.inCollection && p.removals[at.path] != nil:
			planned[a.Name] = p.removed(p.removals[at.path], old)
		default:
			planned[a.Name] = old
		}
	}
	return planned
}

// unfilled plans an input that is not configured, and that cannot be unknown. It leaves state only if it leaves the server.
func (p *planner) unfilled(a *api.Attribute, at scope, prior any) any {
	wasConfigured := at.sent != nil || !at.inCollection && p.memory.Configured[at.path] != nil
	switch {
	case a.Has(api.Variant):
		return nil
	case at.frozen && !at.unread:
		return prior
	case wasConfigured, at.inCollection && a.Has(api.NotComputed) && !wire.IsZero(a, prior):
		return nil
	}
	return prior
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
	if !at.inCollection && prior != nil && p.memory.Settled(a, at.path, planned, prior) {
		return prior
	}
	return planned
}

func (p *planner) collection(a *api.Attribute, at scope, config, prior any) any {
	element := func(config, prior, sent any) any {
		planned := p.configured(a.Elem, at.element(sent), config, prior)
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
func (p *planner) removed(removal *Removal, prior any) any {
	a := removal.Attribute
	if len(removal.ways) == 0 {
		// An unknown brings about the one update in which the record can be dropped.
		return value.Unknown
	}
	switch way := removal.ways[0]; {
	case way.byLeaf:
		planned := value.Merge(value.Fields(prior))
		for _, field := range api.InSchema(a.Attributes) {
			if within := p.removals[join(removal.Path, field.Name)]; within != nil && field.IsComputed() && !field.IsNeverFilled() {
				planned[field.Name] = p.removed(within, planned[field.Name])
			} else if within != nil {
				planned[field.Name] = nil
			}
		}
		return planned
	case !way.omit && (Same(a, way.value, prior) || value.IsEmpty(way.value) && value.IsEmpty(prior)):
		return prior
	case way.omit, removal.open, way.value == nil && !takesNull(a), a.Has(api.Sensitive):
		// The server chooses what stands there next.
		return value.Unknown
	default:
		return way.value
	}
}
