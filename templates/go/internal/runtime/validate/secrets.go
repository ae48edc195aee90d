package validate

import (
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/freeform"
	"terraform-provider-template/internal/runtime/value"
)

// withSecrets returns the configuration as it is sent. It refuses a secret that a plan would print, and a key
// of secret_values that leads nowhere. Those problems have no Path, since Terraform would quote the line.
func (c *checker) withSecrets(attributes []api.Attribute, config value.Object) value.Object {
	a := freeform.SecretValues(attributes)
	if a == nil {
		return config
	}
	_, shown := freeform.Named(attributes, config)
	for _, key := range value.Names(shown) {
		c.fail(place{text: key}, "looks like a secret, and a plan would print its value. Remove it, and write this instead:\n\n  %s = { %s = … }",
			a.Name, value.JSON(key))
	}

	if value.IsUnknown(config[a.Name]) {
		return freeform.Each(attributes, config, func(freeform.Holder, any) any { return value.Unknown })
	}
	given := value.Fields(config[a.Name])
	merged := freeform.Merge(attributes, config, given)
	for _, key := range value.Names(given) {
		at := place{text: a.Name + "[" + value.JSON(key) + "]"}
		root, _, _ := strings.Cut(key, ".")
		switch placed, fits := merged.Placed[key]; {
		case !fits && value.IsKnown(config[root]):
			c.fail(at, "names no key in a map or a free-form value. Write the attribute's path, a dot and the key, "+
				"as in \"settings.password\" or \"targets.0.settings.password\", and set each object or element that contains the attribute")
		case placed.Output:
			c.fail(at, "cannot be set, since only the server sets %s", placed.Key)
		case placed.Taken && shown[key] == nil:
			c.fail(at, "is set in %s too", placed.Key)
		}
	}
	return merged.Values
}
