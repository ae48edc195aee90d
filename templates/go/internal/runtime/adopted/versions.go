package adopted

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Check fails for a state that has a value with no place in the resource, or that lacks a required one.
func (State) Check(r *api.Resource, version int64, stored value.Object) error {
	stored = value.Merge(stored)
	delete(stored, "timeouts")
	paths := misfits(r.Attributes, "", stored)
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	return fmt.Errorf("the state has schema version %d, and does not fit version %d in %s. Nothing was changed. "+
		"Apply once with a release that has version %[2]d, which converts the state, and then upgrade. "+
		"The provider's maintainer can convert it with an Upgrade hook", version, r.FirstVersion(), strings.Join(slices.Compact(paths), ", "))
}

func misfits(attributes []api.Attribute, at string, stored value.Object) []string {
	var paths []string
	for name, v := range stored {
		if api.Find(attributes, name) == nil && !value.IsZero(v) {
			paths = append(paths, at+name)
		}
	}
	for _, a := range api.InSchema(attributes) {
		v, isStored := stored[a.Name]
		if !isStored && a.Has(api.Required) && a.GivenAt == "" {
			paths = append(paths, at+a.Name)
		}
		if a.Type == api.Map || len(a.Fields()) == 0 {
			continue
		}
		for _, element := range append([]any{v}, value.Elements(v)...) {
			if fields := value.Fields(element); fields != nil {
				paths = append(paths, misfits(a.Fields(), at+a.Name+".", fields)...)
			}
		}
	}
	return paths
}
