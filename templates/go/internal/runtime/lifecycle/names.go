package lifecycle

import (
	"strings"

	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// withFullNames spells out each reference that is given in short, from the object's own parents.
func (o *Object) withFullNames(values, at value.Object) value.Object {
	for _, a := range reconcile.Under(o.Resource.Attributes, at) {
		if short, isText := values[a.Name].(string); isText && a.FullName != "" && short != "" && !strings.Contains(short, "/") {
			values = value.Merge(values, value.Object{a.Name: wire.Fill(a.FullName, value.Object{a.Name: short})})
		}
	}
	return values
}
