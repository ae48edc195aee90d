package lifecycle

import (
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// maxSingleSpares bounds the tries that look for the one removal that a server refuses.
const maxSingleSpares = 5

// body is one way to word an update.
type body struct {
	payload engine.Payload
	// cleared and spared list the removed attributes that it undoes, and that it leaves as they are.
	cleared, spared []string
}

// bodies returns the ways to word an update, the fullest first. The later ones do without
// what a server may refuse and the user did not write: undeclared properties, and removals.
func (o *Object) bodies(c *change, call *api.Call, attributes []api.Attribute, roots []string) []body {
	full := o.body(c, call, attributes, roots, true, nil)
	spares := [][]string{nil}
	if len(full.cleared) > 1 && len(full.cleared) <= maxSingleSpares {
		for _, path := range full.cleared {
			spares = append(spares, []string{path})
		}
	}
	spares = append(spares, full.cleared)

	var bodies []body
	for _, spare := range spares {
		for _, undeclared := range []bool{true, false} {
			next := o.body(c, call, attributes, roots, undeclared, spare)
			if !slices.ContainsFunc(bodies, func(b body) bool { return value.JSON(b.payload) == value.JSON(next.payload) }) {
				bodies = append(bodies, next)
			}
		}
	}
	return bodies
}

func (o *Object) body(c *change, call *api.Call, attributes []api.Attribute, roots []string, undeclared bool, spare []string) body {
	isPatch := call.Body == api.MergePatch || call.Body == api.JSONPatch
	partial := isPatch || call.Mask != nil
	update := reconcile.Update{
		Chosen: c.chosen, Plan: c.plan, Spare: spare,
		Undeclared: undeclared && !isPatch,
		Overwrite:  undeclared && !partial && len(call.Only) == 0 && (call.Overwrites || call.Method == http.MethodPut),
	}
	// An update sets values, so sending it twice does no harm. A JSON Patch may remove what is no longer there.
	payload := engine.Payload{Repeatable: call.Body != api.JSONPatch}
	if c.reading != nil {
		update.Base, payload.ETag = wire.DecodeAll(o.Resource.Attributes, c.reading.Document, c.prior), c.reading.ETag
	}
	// What the server does not show but needs back, such as the key or a version, is as state has it.
	for _, a := range attributes {
		if (a.Has(api.Echoed) || o.Resource.IsKey(a.Name)) && update.Base[a.Name] == nil {
			update.Base = value.Merge(update.Base, value.Object{a.Name: c.at[a.Name]})
		}
	}

	if partial {
		attributes = slices.DeleteFunc(slices.Clone(attributes), func(a api.Attribute) bool {
			always := a.Has(api.Echoed|api.Constant) || call.Mask != nil && a.Has(api.Required)
			return !slices.Contains(roots, a.Name) && (!always || call.Body == api.JSONPatch)
		})
		payload.Mask = maskOf(attributes, roots, wire.ForUpdate)
	}
	values, cleared := reconcile.Outgoing(attributes, o.Memory, update)
	payload.Document = wire.Encode(attributes, o.withFullNames(values, c.at), wire.ForUpdate)
	if isPatch {
		payload.Document = patch(call.Body, attributes, c, value.Fields(payload.Document))
	}
	return body{payload, cleared, spare}
}

// patch words the difference between the prior state and an encoded object.
func patch(encoding api.Encoding, attributes []api.Attribute, c *change, after value.Object) any {
	// A version goes with every patch, and a secret that was removed is left alone.
	attributes = slices.DeleteFunc(slices.Clone(attributes), func(a api.Attribute) bool {
		return !a.IsInput() || a.Has(api.Sensitive) && c.plan[a.Name] == nil
	})
	values, _ := reconcile.Outgoing(attributes, &reconcile.Memory{}, reconcile.Update{Chosen: reconcile.Chosen(attributes, c.prior, c.prior)})
	before := value.Fields(wire.Encode(attributes, values, wire.ForUpdate))
	if encoding == api.JSONPatch {
		return wire.JSONPatch(before, after)
	}
	return wire.MergePatch(before, after)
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
