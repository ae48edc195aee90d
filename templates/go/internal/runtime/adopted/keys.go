package adopted

import (
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// withKeys gives a state the keys that the earlier provider kept elsewhere: in a block, in its id, or in the provider block.
func withKeys(o *lifecycle.Object, stored value.Object) (value.Object, error) {
	r := o.Resource
	state := value.Merge(reconcile.WithGiven(r.Attributes, stored))
	var inID value.Object
	if id, isText := state["id"].(string); isText && (r.ID != "" || len(r.ImportFormats) > 0) {
		inID, _ = o.ParseID(id)
	}
	for _, key := range r.ImportKeys() {
		a := api.Find(r.Attributes, key)
		if !value.IsEmpty(state[key]) {
			continue
		}
		if state[key] = inID[key]; state[key] == nil && !a.Has(api.Shared) && !engine.IsOptionalKey(r, key) {
			return nil, fmt.Errorf("the state that an earlier release stored has no %s, which says where the object is. "+
				"Remove the object from state and import it again. The provider's maintainer can say with id_format how the id holds it", key)
		}
		if a.GivenAt != "" {
			value.Set(state, reconcile.Place(a.GivenAt), state[key])
		}
	}
	return o.WithShared(r.Attributes, state, state)
}

// isFoundByID reports whether a key comes from the stored id, of whose form a schema says nothing.
func isFoundByID(r *api.Resource, stored value.Object) bool {
	state := reconcile.WithGiven(r.Attributes, stored)
	return slices.ContainsFunc(r.Keys, func(key string) bool {
		return key == "id" || value.IsEmpty(state[key]) && !api.Find(r.Attributes, key).Has(api.Shared)
	})
}
