package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Update is what an update's body is made from.
type Update struct {
	Chosen value.Object
	Plan   value.Object
	// Base supplies what is neither configured nor cleared. Many servers reset whatever an update leaves out.
	Base value.Object
	// Spare lists removed attributes that are not to be cleared after all.
	Spare []string
	// Undeclared sends back the properties that the provider does not know, in the objects within Base.
	Undeclared bool
	// Overwrite does so at the top too, and for values outside an enum: an overwrite would lose them.
	Overwrite bool
}

// Outgoing returns the values that an update sends, and the paths that it clears.
func Outgoing(attributes []api.Attribute, memory *Memory, update Update) (values value.Object, cleared []string) {
	o := &outgoing{memory: memory, update: update}
	values = o.object(attributes, scope{}, update.Chosen, update.Plan, update.Base)
	if !update.Overwrite {
		delete(values, wire.Undeclared)
	}
	return values, o.cleared
}

type outgoing struct {
	memory  *Memory
	update  Update
	cleared []string
}

func (o *outgoing) object(attributes []api.Attribute, in scope, chosen, plan, base value.Object) value.Object {
	values := value.Object{}
	if rest, ok := base[wire.Undeclared]; ok && o.update.Undeclared {
		values[wire.Undeclared] = rest
	}
	variantChosen := slices.ContainsFunc(attributes, func(a api.Attribute) bool {
		return a.Has(api.Variant) && chosen[a.Name] != nil
	})
	for _, a := range api.InSchema(attributes) {
		at := scope{join(in.path, a.Name), in.frozen || a.Replaces(), in.inCollection, value.Fields(in.sent)[a.Name]}
		record := o.memory.Configured[at.path]
		if !at.inCollection && record != nil {
			at.sent = record.Sent
		}
		var v any
		var send bool
		switch {
		case chosen[a.Name] != nil:
			v, send = o.configured(a, at, chosen[a.Name], plan[a.Name], base[a.Name]), true
		case a.Has(api.Variant) && variantChosen, at.inCollection && at.sent != nil && !at.frozen:
		case !at.inCollection && record != nil && !at.frozen && !value.IsUnknown(plan[a.Name]) && !slices.Contains(o.update.Spare, at.path):
			v, send = o.clear(a, at, record, plan[a.Name], base[a.Name])
		default:
			v, send = o.echo(a, base[a.Name])
		}
		if a.Has(api.Additive) && send && (chosen[a.Name] != nil || record != nil) {
			v = overOthers(v, base[a.Name], at.sent)
		}
		if send {
			values[a.Name] = v
		}
	}
	return values
}

func (o *outgoing) configured(a *api.Attribute, at scope, chosen, plan, base any) any {
	element := func(chosen, base, sent any) any {
		return o.configured(a.Elem, scope{at.path, at.frozen, true, sent}, chosen, nil, base)
	}
	switch {
	case chosen == nil:
		return nil
	case a.Type == api.Object:
		return o.object(a.Attributes, at, value.Fields(chosen), value.Fields(plan), value.Fields(base))
	case !a.HoldsObjects():
		return chosen
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(chosen) {
			entries[key] = element(entry, value.Fields(base)[key], value.Fields(at.sent)[key])
		}
		return entries
	}
	configured := value.Elements(chosen)
	current := matchStrictly(a, configured, value.Elements(base))
	sent := matchStrictly(a, configured, value.Elements(at.sent))
	elements := make([]any, len(configured))
	for i := range configured {
		elements[i] = element(configured[i], current.of(i), sent.of(i))
	}
	return elements
}

// clear gives the value that undoes a removed attribute.
func (o *outgoing) clear(a *api.Attribute, at scope, record *Record, planned, base any) (any, bool) {
	if a.Type == api.Object && planned != nil {
		return o.object(a.Attributes, at, nil, value.Fields(planned), value.Fields(base)), true
	}
	if a.Has(api.NeverRead) && a.Type != api.Object {
		target, ok := undone(a, record)
		if !ok {
			return nil, false
		}
		planned = target
	}
	o.cleared = append(o.cleared, at.path)
	if a.HoldsObjects() && planned != nil {
		return o.copy(a, planned), true
	}
	return planned, planned != nil || a.Has(api.Nullable) || a.IsTime() || a.IsFreeForm()
}

// echo gives the value that keeps a field as it is, unless sending it back could do harm.
func (o *outgoing) echo(a *api.Attribute, current any) (any, bool) {
	text, isText := current.(string)
	switch {
	case current == nil || a.Has(api.OnlyIfConfigured) || a.Has(api.Output) && !a.Has(api.Echoed):
		return nil, false
	case isText && text == "" && (a.Has(api.Sensitive) || a.IsTime() || a.Pattern != "" || a.Min != ""):
		return nil, false
	case value.IsMask(text), isText && len(a.Enum) > 0 && !inEnum(a, text) && (text == "" || !o.update.Overwrite):
		return nil, false
	case a.Has(api.Output):
		return current, true
	}
	return o.copy(a, current), true
}

// copy is echo for everything inside a value.
func (o *outgoing) copy(a *api.Attribute, current any) any {
	switch {
	case current == nil || a.Type != api.Object && a.Elem == nil:
		return current
	case a.Type == api.Object:
		return o.object(a.Attributes, scope{inCollection: true}, nil, nil, value.Fields(current))
	case a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(current) {
			if !value.IsMask(entry) {
				entries[key] = o.copy(a.Elem, entry)
			}
		}
		return entries
	}
	elements := slices.Clone(value.Elements(current))
	for i := range elements {
		elements[i] = o.copy(a.Elem, elements[i])
	}
	return elements
}
