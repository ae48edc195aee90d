package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// parentOfOwnKind names the attribute by which a create picks a parent of the object's own kind, and the key that
// stands in its place in the object's own path. Both are empty for any other create.
func parentOfOwnKind(r *api.Resource, call *api.Call) (parent, key string) {
	below := strings.Split(call.Path, "/")
	for _, path := range engine.ItemPaths(r) {
		item := strings.Split(strings.TrimSuffix(path, "/"), "/")
		last := len(item) - 1
		if last < 1 || len(below) <= len(item) || below[last-1] != item[last-1] || below[last] == item[last] {
			continue
		}
		parents, keys := wire.Placeholders(below[last]), wire.Placeholders(item[last])
		if len(parents) == 1 && len(keys) == 1 && !slices.Contains(r.Keys, parents[0]) {
			return parents[0], keys[0]
		}
	}
	return "", ""
}

// checkIsNoParent fails where a create under a parent of the object's own kind was answered with that parent,
// which a destroy would then delete.
func checkIsNoParent(r *api.Resource, call *api.Call, at value.Object) error {
	parent, key := parentOfOwnKind(r, call)
	if parent == "" || value.Text(at[parent]) != value.Text(at[key]) {
		return nil
	}
	return fmt.Errorf("%s %s returned the %s of the parent, and not of a new object, so nothing is in state. "+
		"If it did create an object, import that", call.Method, call.Path, key)
}
