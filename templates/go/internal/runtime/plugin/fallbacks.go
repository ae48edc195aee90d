package plugin

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// fallbacks shows the lifecycle a configuration that has all of its keys.
func (s *step) fallbacks(_ context.Context, shared *hook.Step, next func() error) (err error) {
	config := shared.Config
	if shared.Config, err = withFallbacks(s.declared.Attributes, config, shared.Prior); err == nil {
		err = next()
	}
	shared.Config = config
	return err
}

// withFallbacks gives each key that a configuration leaves out the value that it has, or else its default.
func withFallbacks(attributes []api.Attribute, config, prior value.Object) (value.Object, error) {
	for _, a := range attributes {
		if !a.Has(api.Fallback) || config == nil || config[a.Name] != nil {
			continue
		}
		v := prior[a.Name]
		if value.IsEmpty(v) {
			v, _ = wire.Default(&a)
		}
		paths := slices.DeleteFunc([]string{a.GivenAt, a.Name}, func(path string) bool { return path == "" })
		if value.IsEmpty(v) && !a.Has(api.Parent|api.URLOnly) {
			// It is a field of the create, for which the server may choose a value.
			continue
		} else if value.IsEmpty(v) {
			return nil, fmt.Errorf("%s is not set. It says where the object is, and the provider has no default for it", paths[0])
		}
		for _, path := range paths {
			config = put(config, reconcile.Place(path), v)
		}
	}
	return config, nil
}
