package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// finishCreate reads the new object, and sets what only an update can.
func (o *Object) finishCreate(ctx context.Context, call *api.Call, c *change, receipt *engine.Receipt) (value.Object, error) {
	r := o.Resource
	first := value.Object{}
	var err error
	if r.Read != nil {
		if c.reading, c.at, err = o.readBack(ctx, c.at, receipt); c.reading != nil {
			first = c.reading.Values
			o.Memory.CreateOnly = reconcile.OnlyCreateTold(r.Attributes, receipt.Values, first)
		}
	}

	before := value.Object{}
	carried := o.carried(call, wire.ForCreate)
	for _, a := range api.InSchema(r.Attributes) {
		sent := api.Find(carried, a.Name) != nil
		if c.chosen[a.Name] == nil || uses(call, a.Name) || sent && !holdsUpdateOnly(a, c.chosen[a.Name]) {
			continue
		}
		c.roots = append(c.roots, a.Name)
		if v, seen := first[a.Name]; seen && !sent {
			before[a.Name] = v
		}
	}
	if c.prior = first; err == nil {
		err = o.write(ctx, c)
	}

	write := reconcile.Write{Chosen: c.chosen, Before: before}
	known := receipt.Values
	if c.reading != nil {
		write.Answer = c.reading.Values
		known = reconcile.Overlay(value.Merge(known, write.Answer), receipt.Values, o.Memory.CreateOnly)
	}
	if err == nil {
		o.remember(c, write)
	}
	return o.complete(c.plan, known, o.outputKeys(c.at)), err
}

// outputKeys returns the keys that the server chose.
func (o *Object) outputKeys(at value.Object) value.Object {
	keys := o.keysOf(at)
	for key := range keys {
		if !o.attribute(key).Has(api.Output) {
			delete(keys, key)
		}
	}
	return keys
}

// holdsUpdateOnly reports whether a value has a part that a create leaves out.
func holdsUpdateOnly(a *api.Attribute, v any) bool {
	switch {
	case v == nil:
		return false
	case a.Has(api.UpdateOnly):
		return true
	case a.Type == api.Map:
		return slices.ContainsFunc(value.Names(value.Fields(v)), func(key string) bool { return holdsUpdateOnly(a.Elem, value.Fields(v)[key]) })
	case a.Elem != nil:
		return slices.ContainsFunc(value.Elements(v), func(element any) bool { return holdsUpdateOnly(a.Elem, element) })
	}
	return slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool { return holdsUpdateOnly(&field, value.Fields(v)[field.Name]) })
}
