package validate

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

// constrain gives some attributes bounds, and rules about their siblings.
func constrain(r *random.Source, attributes []api.Attribute) []api.Attribute {
	for i := range attributes {
		a, other := &attributes[i], attributes[r.IntN(len(attributes))].Name
		switch choice := r.IntN(6); {
		case choice == 0:
			a.Min = "1"
		case choice == 1:
			a.Max = "2"
		case choice == 2 && other != a.Name:
			a.Conflicts = []string{other}
		case choice == 3 && other != a.Name:
			a.RequiredWith = []string{other}
		}
		for a.Elem != nil {
			a = a.Elem
		}
		constrain(r, a.Attributes)
	}
	return attributes
}

// A configuration is generated from an imported state, and has to pass.
func TestWhatPruneLeavesIsValidAndWhatIsValidStays(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := constrain(r, r.Attributes(2))
		state := r.Values(attributes)
		pruned := Prune(attributes, state)
		if problems := Config(attributes, pruned); len(problems) > 0 {
			r.Fatalf("%s is pruned to %s: %v", value.JSON(state), value.JSON(pruned), problems)
		}
		if len(Config(attributes, state)) == 0 && !value.Equal(pruned, state) {
			r.Fatalf("%s is valid, and is pruned to %s", value.JSON(state), value.JSON(pruned))
		}
	})
}

// Terraform validates before values are known, and a refusal then cannot be taken back.
func TestAValidConfigurationIsValidWhileAnyOfItIsUnknown(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := constrain(r, r.Attributes(2))
		config := r.Values(attributes)
		if len(Config(attributes, config)) > 0 {
			return
		}
		var blur func(v any) any
		blur = func(v any) any {
			if r.IntN(4) == 0 {
				return value.Unknown
			}
			for _, name := range value.Names(value.Fields(v)) {
				value.Fields(v)[name] = blur(value.Fields(v)[name])
			}
			for i, element := range value.Elements(v) {
				value.Elements(v)[i] = blur(element)
			}
			return v
		}
		for _, a := range attributes {
			config[a.Name] = blur(config[a.Name])
		}
		if problems := Config(attributes, config); len(problems) > 0 {
			r.Fatalf("%v: %v", config, problems)
		}
	})
}
