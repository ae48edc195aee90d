package plugin

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// warnUnserved names the values that a configuration newly gives to attributes which only a hook could act on.
func warnUnserved(diags *diag.Diagnostics, attributes []api.Attribute, config, prior value.Object) {
	was := unsent(attributes, "", prior, map[string][]any{})
	var paths []string
	for path, scalars := range unsent(attributes, "", config, map[string][]any{}) {
		if slices.ContainsFunc(scalars, func(v any) bool { return !slices.Contains(was[path], v) }) {
			paths = append(paths, path)
		}
	}
	if slices.Sort(paths); len(paths) > 0 {
		diags.AddWarning("A setting has no effect", "This provider accepts "+strings.Join(paths, ", ")+
			" so that earlier configurations stay valid. It sends nothing for that, and does nothing with it.")
	}
}

// unsent gathers the scalars in the attributes that have no field in the API, by dotted path.
func unsent(attributes []api.Attribute, at string, values value.Object, found map[string][]any) map[string][]any {
	for _, a := range attributes {
		v := values[a.Name]
		switch {
		case a.Has(api.Unsent):
			value.Leaves(v, func(leaf any) {
				if !value.IsZero(leaf) {
					found[at+a.Name] = append(found[at+a.Name], leaf)
				}
			})
		case a.Type == api.Object:
			unsent(a.Attributes, at+a.Name+".", value.Fields(v), found)
		case a.HoldsObjects():
			for _, element := range value.Elements(v) {
				unsent(a.Fields(), at+a.Name+".", value.Fields(element), found)
			}
		}
	}
	return found
}

// withLocals adds attributes to others. One that is there already only leads to those inside it.
func withLocals(attributes, locals []api.Attribute) []api.Attribute {
	if len(locals) == 0 {
		return attributes
	}
	attributes = slices.Clone(attributes)
	for _, local := range locals {
		a := api.Find(attributes, local.Name)
		switch {
		case a == nil:
			attributes = append(attributes, local)
		case a.Elem != nil:
			element := *a.Elem
			element.Attributes = withLocals(element.Attributes, local.Attributes)
			a.Elem = &element
		default:
			a.Attributes = withLocals(a.Attributes, local.Attributes)
		}
	}
	return attributes
}
