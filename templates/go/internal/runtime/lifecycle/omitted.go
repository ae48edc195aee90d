package lifecycle

import (
	"net/http"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// misshapen returns the root inputs that a read shows in another shape than they are written in, each as near as may be
// to the written one. State has nothing of them, but the server holds them like any other value.
func (o *Object) misshapen(reading *engine.Reading) value.Object {
	values := value.Object{}
	if reading == nil {
		return values
	}
	for _, a := range api.InSchema(o.Resource.Attributes) {
		shown, _ := value.At(reading.Document, a.ReadPlace())
		isPlain := a.IsInput() && wire.ForUpdate.Sends(a) && !a.HoldsSecret() && !a.IsFile() && !a.Has(api.Whole|api.Variant|api.Parent|api.OnlyIfConfigured)
		if _, isRead := reading.Values[a.Name]; isPlain && !isRead && !value.IsZero(shown) && !reconcile.HidesAny(shown) {
			values[a.Name] = wire.Reshape(a, shown)
		}
	}
	return values
}

// omitted names what an update did not carry although the server had it: refused echoes, and values of another shape.
func (o *Object) omitted(c *change, call *api.Call, sent body) []string {
	paths := slices.DeleteFunc(slices.Clone(c.wording.Refused), func(path string) bool {
		// What no update may carry is the server's to change, unless it has overwritten the object.
		return slices.Contains(c.wording.Yielded, path) || slices.Contains(c.wording.Fixed, path) && call.Method != http.MethodPut && !call.Overwrites
	})
	if sent.Before != nil || call.Mask != nil || len(call.Only) > 0 {
		return paths
	}
	for _, name := range value.Names(o.misshapen(c.before)) {
		if _, isSent := sent.Values[name]; !isSent {
			paths = append(paths, name)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return c.removals[path] != nil })
}

// shownBy is all that a read shows of the attributes.
func (o *Object) shownBy(reading *engine.Reading) value.Object {
	values := value.Merge(reading.Values)
	for name, v := range o.misshapen(reading) {
		if values[name] = v; v == nil {
			// It cannot be sent back, but its loss can be seen.
			values[name], _ = value.At(reading.Document, o.attribute(name).ReadPlace())
		}
	}
	return values
}

// restoring changes a wording so that a value which moved for being left out goes back, if that has not been tried.
func (o *Object) restoring(c *change, path string) (reconcile.Wording, bool) {
	v, isMisshapen := o.misshapen(c.before)[path]
	if isMisshapen && v == nil && c.chosen[path] == nil || slices.Contains(c.wording.Fixed, path) || slices.Contains(c.wording.Restored, path) {
		return c.wording, false
	}
	wording := needing(c.wording, path)
	wording.Restored = append(slices.Clip(wording.Restored), path)
	wording.Refused = slices.DeleteFunc(slices.Clone(wording.Refused), func(other string) bool { return other == path })
	return wording, true
}
