package lifecycle

import (
	"maps"
	"net/http"
	"path"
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
	payload := engine.Payload{Repeatable: call.Body != api.JSONPatch && !c.isOnce, Files: o.files}
	if c.reading != nil {
		update.Base, payload.ETag = wire.DecodeAll(r.Attributes, c.reading.Document, c.prior), c.reading.TagFor(call)
	}
	misshapen := o.misshapen(c.before)
	for name := range misshapen {
		// Such a value is no hidden one, which the server might keep when it is left out.
		if c.chosen[name] != nil && call.Method == http.MethodPut {
			update.Wording = needing(update.Wording, name)
		}
	}
	if c.mending && c.before != nil {
		erased := slices.Concat(reconcile.Erased(r, wording.Needed, c.before.Values, c.reading.Values), wording.Restored)
		update.Base = reconcile.Overlay(update.Base, value.Merge(wire.DecodeAll(r.Attributes, c.before.Document, c.prior), misshapen), erased)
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
	values := reconcile.WithoutDisplaced(r.Attributes, o.withFullNames(outgoing.Values, c.at), c.chosen)
	payload.Document = wire.Encode(attributes, values, wire.ForUpdate)
	if outgoing.Before != nil {
		earlier := reconcile.WithoutDisplaced(r.Attributes, outgoing.Before, c.prior)
		payload.Document = patch(c, call, attributes, earlier, value.Fields(payload.Document), wording.PatchOp)
	} else if document := value.Fields(payload.Document); document != nil {
		for _, leftover := range reconcile.Leftovers(attributes, c.chosen, c.prior) {
			leftover.Clear(document, wording.Leftovers)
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

// patch gives the merge patch or the JSON Patch from some prior values to a document.
func patch(c *change, call *api.Call, attributes []api.Attribute, prior, after value.Object, op string) any {
	// A version goes with every patch.
	inputs := slices.DeleteFunc(slices.Clone(attributes), func(a api.Attribute) bool { return !a.IsInput() })
	before := value.Fields(wire.Encode(inputs, prior, wire.ForUpdate))
	for _, a := range inputs {
		// The object around a removed field stays, with the fields that the patch is not about.
		if holder := path.Dir(a.UpdatePlace()); holder != "." && after != nil {
			_, had := value.At(before, holder)
			if _, has := value.At(after, holder); had && !has {
				value.Set(after, holder, value.Object{})
			}
		}
	}
	if call.Body == api.MergePatch {
		return wire.MergePatch(before, after)
	}
	held := before
	if c.reading != nil {
		held = value.Fields(c.reading.Document)
	}
	operations := wire.JSONPatch(before, after, held)
	if op != "" {
		wire.SetBy(op, operations)
	}
	return operations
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
