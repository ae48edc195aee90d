package wire

import (
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// SecretFields returns every property name that a Sensitive attribute has on the wire.
func SecretFields(attributes []api.Attribute) []string {
	var names []string
	for i := range attributes {
		a := &attributes[i]
		if a.Has(api.Sensitive) || a.Elem != nil && a.Elem.Has(api.Sensitive) {
			for _, place := range []string{a.CreatePlace(), a.UpdatePlace(), a.ReadPlace()} {
				segments := value.Segments(place)
				names = append(names, segments[len(segments)-1])
			}
		}
		for a.Elem != nil {
			a = a.Elem
		}
		names = append(names, SecretFields(a.Attributes)...)
	}
	return names
}

// Secrets returns the text of every Sensitive value.
func Secrets(attributes []api.Attribute, values value.Object) []string {
	var secrets []string
	for i := range attributes {
		secrets = appendSecrets(secrets, &attributes[i], values[attributes[i].Name])
	}
	return secrets
}

func appendSecrets(secrets []string, a *api.Attribute, v any) []string {
	switch {
	case v == nil || value.IsUnknown(v):
	case a.Has(api.Sensitive):
		if a.Type == api.JSON {
			v = []any{v, encode(a, v, ForCreate)}
		}
		value.Leaves(v, func(leaf any) {
			if _, isBool := leaf.(bool); !isBool && !value.IsEmpty(leaf) && !value.IsUnknown(leaf) {
				secrets = append(secrets, value.Text(leaf))
			}
		})
	case a.Type == api.Object:
		secrets = append(secrets, Secrets(a.Attributes, value.Fields(v))...)
	case a.Elem != nil && a.Elem.HoldsSecret():
		for _, element := range value.Elements(v) {
			secrets = appendSecrets(secrets, a.Elem, element)
		}
		for _, entry := range value.Fields(v) {
			secrets = appendSecrets(secrets, a.Elem, entry)
		}
	}
	return secrets
}
