package reconcile

import (
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// WithGiven returns a configuration in which each attribute that is given elsewhere has its value too.
func WithGiven(attributes []api.Attribute, config value.Object) value.Object {
	for _, a := range attributes {
		if a.GivenAt == "" || config == nil || config[a.Name] != nil {
			continue
		}
		holder, field, _ := strings.Cut(a.GivenAt, ".")
		given := config[holder]
		if !value.IsUnknown(given) {
			given = value.Fields(given)[field]
		}
		config = value.Merge(config, value.Object{a.Name: given})
	}
	return config
}
