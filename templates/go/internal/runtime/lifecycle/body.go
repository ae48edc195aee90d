package lifecycle

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// body is one way to word an update.
type body struct {
	reconcile.Body
	payload engine.Payload
}

func (o *Object) body(c *change, call *api.Call, attributes []api.Attribute, roots []string, wording reconcile.Wording) body {
	r := o.Resource
	update := reconcile.Update{
		Call: call, Chosen: c.chosen, Plan: c.plan, Prior: c.prior,
		Unread: c.reading == nil, Removals: c.removals, Keys: r.Keys, Wording: wording, WholeMaps: c.isTrial,
	}
	for _, name := range call.Only {
		if o.onlyRepeats(call, name) {
			update.Chosen = value.Merge(update.Chosen, value.Object{name: nil})
			update.Removals = maps.Clone(update.Removals)
			delete(update.Removals, name)
		}
	}
	// An update sets values, so sending it twice does no harm. A JSON Patch may remove what is no longer there.
	payload := engine.Payload{Repeatable: call.Body != api.JSONPatch, Files: o.files}
	if c.reading != nil {
		update.Base, payload.ETag = wire.DecodeAll(r.Attributes, c.reading.Document, c.prior), c.reading.ETag
	}
	if c.mending {
		erased := reconcile.Erased(r, wording.Needed, c.before.Values, c.reading.Values)
		update.Base = reconcile.Overlay(update.Base, wire.DecodeAll(r.Attributes, c.before.Document, c.prior), erased)
	}
	// What the server does not show but needs back, such as the key or a version, is as state has it.
	for _, a := range attributes {
		if (a.Has(api.Echoed) || r.IsKey(a.Name)) && update.Base[a.Name] == nil {
			update.Base = value.Merge(update.Base, value.Object{a.Name: c.at[a.Name]})
		}
	}

	if call.Body == api.MergePatch || call.Body == api.JSONPatch || call.Mask != nil {
		attributes = slices.DeleteFunc(slices.Clone(attributes), func(a api.Attribute) bool {
			always := a.Has(api.Echoed|api.Constant) || call.Mask == nil && a.HoldsEchoed() || call.Mask != nil && a.Has(api.Required)
			return !slices.Contains(roots, a.Name) && (!always || call.Body == api.JSONPatch)
		})
		payload.Mask = maskOf(attributes, roots, wire.ForUpdate)
	}
	outgoing := reconcile.Outgoing(attributes, o.Memory, update)
	payload.Document = wire.Encode(attributes, o.withFullNames(outgoing.Values, c.at), wire.ForUpdate)
	if outgoing.Before != nil {
		// A version goes with every patch.
		inputs := slices.DeleteFunc(slices.Clone(attributes), func(a api.Attribute) bool { return !a.IsInput() })
		before, after := value.Fields(wire.Encode(inputs, outgoing.Before, wire.ForUpdate)), value.Fields(payload.Document)
		if payload.Document = wire.MergePatch(before, after); call.Body == api.JSONPatch {
			payload.Document = wire.JSONPatch(before, after)
		}
	}
	if document := value.Fields(payload.Document); document != nil && c.edit != nil {
		c.edit(document, attributes)
	}
	if len(call.Places) > 0 || call.When != api.Always {
		payload.Document = shaped(call, attributes, payload.Document)
	}
	return body{outgoing, payload}
}

// maskOf lists the fields behind some root attributes, as an update mask names them.
func maskOf(attributes []api.Attribute, roots []string, purpose wire.Purpose) []string {
	var mask []string
	for _, a := range api.InSchema(attributes) {
		switch {
		case !a.IsInput() || !purpose.Sends(a) || roots != nil && !slices.Contains(roots, a.Name):
		case a.Has(api.Variant):
			mask = append(mask, maskOf(a.Attributes, nil, purpose)...)
		default:
			mask = append(mask, strings.Join(value.Segments(purpose.Place(a)), "."))
		}
	}
	slices.Sort(mask)
	return slices.Compact(mask)
}
