package reconcile

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Request sums up what a configuration asks a create for, as far as a read can show it.
func Request(attributes []api.Attribute, config value.Object) string {
	sums := value.Object{}
	eachLeaf(root(attributes), scope{}, config, func(a *api.Attribute, at scope, v any) {
		if !at.unread && a.IsInput() {
			sums[at.path] = valueHash(a, v)
		}
	})
	return hash(value.JSON(sums))
}

// StillOverruled lists the create-only values that failed the object's create, and that the server still lacks.
func (m *Memory) StillOverruled(attributes []api.Attribute, state value.Object) []string {
	return slices.DeleteFunc(slices.Clone(m.Overruled), func(path string) bool {
		a, record := AttributeAt(attributes, path), m.Configured[path]
		held, _ := value.At(state, Place(path))
		return a == nil || record == nil || !differs(a, record.Sent, held)
	})
}
