package adopted

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// plan keeps the stored state as it is if the configuration says the same in other words.
func plan(attributes []api.Attribute, step *hook.Step, stored value.Object, next func() error) error {
	config, prior := step.Config, step.Prior
	spelled := asStored(attributes, config, prior)
	step.Config = spelled
	err := next()
	step.Config = config
	switch {
	case err == nil && isSame(step.Plan, prior):
		step.Plan, step.Replace = stored, nil
	case !value.Identical(spelled, config):
		step.Prior = prior
		err = next()
	}
	if paths := keptBlocks(attributes, "", config, step.Plan); err == nil && len(paths) > 0 {
		slices.Sort(paths)
		step.Warn("Blocks that are not configured stay", fmt.Sprintf(
			"The object has blocks that the configuration lacks: %s. Its state is from an earlier release, and does not say whether "+
				"the server added them. If you took them out, put them back, apply any other change to the object, and take them out again.",
			strings.Join(slices.Compact(paths), ", ")))
	}
	return err
}

// isSame reports whether a plan differs from a state in no more than how its root attributes are empty.
func isSame(planned, prior value.Object) bool {
	return planned != nil && !slices.ContainsFunc(value.Names(planned), func(name string) bool {
		return !value.Equal(planned[name], prior[name]) && (!value.IsEmpty(planned[name]) || !value.IsEmpty(prior[name]))
	})
}

// asStored spells a configuration as the state does, where the two are equally empty or are the same amount.
// Hand-written providers store the server's form of an amount, and suppress the difference.
func asStored(attributes []api.Attribute, config, prior value.Object) value.Object {
	if config == nil {
		return nil
	}
	config = value.Merge(config)
	for _, a := range api.InSchema(attributes) {
		if v := config[a.Name]; v != nil && prior[a.Name] == nil && value.IsEmpty(v) && a.Has(api.Optional) && a.Type != api.Object {
			config[a.Name] = nil
		} else if v != nil {
			config[a.Name] = valueAsStored(a, v, prior[a.Name])
		}
	}
	return config
}

func valueAsStored(a *api.Attribute, v, prior any) any {
	text, isText := v.(string)
	stored, wasText := prior.(string)
	switch {
	case isText && wasText && isSameAmount(text, stored):
		return stored
	case value.Fields(v) != nil && a.Type == api.Object:
		return asStored(a.Attributes, value.Fields(v), value.Fields(prior))
	case value.Fields(v) != nil && a.Type == api.Map:
		entries := value.Object{}
		for key, entry := range value.Fields(v) {
			entries[key] = valueAsStored(a.Elem, entry, value.Fields(prior)[key])
		}
		return entries
	case a.Type == api.List && value.Elements(v) != nil && len(value.Elements(v)) == len(value.Elements(prior)):
		elements := slices.Clone(value.Elements(v))
		for i, element := range elements {
			elements[i] = valueAsStored(a.Elem, element, value.Elements(prior)[i])
		}
		return elements
	}
	return v
}

// isSameAmount reports whether two texts are one quantity in two units. Plain numbers may be versions, such as 1.1 and 1.10.
func isSameAmount(x, y string) bool {
	_, isNumber := value.Number(x)
	_, wasNumber := value.Number(y)
	return (!isNumber || !wasNumber) && reconcile.SameQuantity(x, y)
}

// keptBlocks lists the repeated blocks that a plan has and the configuration lacks. Servers seldom fill in those.
func keptBlocks(attributes []api.Attribute, at string, config, planned value.Object) []string {
	var paths []string
	for _, a := range attributes {
		given, v := config[a.Name], planned[a.Name]
		switch {
		case !a.Has(api.Block):
		case given == nil && len(value.Elements(v)) > 0:
			paths = append(paths, at+a.Name)
		case value.Fields(given) != nil:
			paths = append(paths, keptBlocks(a.Attributes, at+a.Name+".", value.Fields(given), value.Fields(v))...)
		case a.Type == api.List && len(value.Elements(given)) == len(value.Elements(v)):
			for i, element := range value.Elements(given) {
				paths = append(paths, keptBlocks(a.Fields(), at+a.Name+".", value.Fields(element), value.Fields(value.Elements(v)[i]))...)
			}
		}
	}
	return paths
}
