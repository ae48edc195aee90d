package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Under returns the attributes with one object's parents in each FullName, so that a short reference stands for one full name.
func Under(attributes []api.Attribute, parents value.Object) []api.Attribute {
	attributes = slices.Clone(attributes)
	for i, a := range attributes {
		parts := value.Object{a.Name: "{" + a.Name + "}"}
		for _, name := range wire.Placeholders(a.FullName) {
			if parts[name] == nil && !value.IsEmpty(parents[name]) && value.IsKnown(parents[name]) {
				parts[name] = parents[name]
			} else {
				parts[name] = "{" + name + "}"
			}
		}
		attributes[i].FullName = wire.Fill(a.FullName, parts)
	}
	return attributes
}

// inFull spells out a short reference as a request does, if its parents are known.
func inFull(a *api.Attribute, name string) string {
	if name == "" || strings.Contains(name, "/") || strings.Count(a.FullName, "{") != 1 {
		return name
	}
	return wire.Fill(a.FullName, value.Object{a.Name: name})
}

func isShortFor(a *api.Attribute, short, full string) bool {
	own := inFull(a, short)
	return !strings.Contains(short, "/") && (strings.HasSuffix("/"+full, "/"+own) || numbersParents(own, full) || numbersParents(full, own))
}
