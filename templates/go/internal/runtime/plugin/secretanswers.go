package plugin

import (
	"slices"
	"strconv"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/freeform"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// answers finds the secrets that a server adds to a configured map. The state of such a map is what was
// configured, so each gets an output for the length of the step, which shows all that the server has.
type answers struct {
	attributes []api.Attribute
	outputs    []api.Attribute
	// paths has the dotted path of the attribute that each output shows.
	paths []string
}

func (v *secretValues) watchAnswers() *answers {
	w := &answers{attributes: v.attributes}
	w.watch(v.attributes, "", "")
	inner := *v.Resource
	inner.Attributes = slices.Concat(inner.Attributes, w.outputs)
	v.Resource = &inner
	return w
}

func (w *answers) watch(attributes []api.Attribute, path, place string) {
	for i, a := range attributes {
		switch {
		case !a.IsInput() || a.Has(api.NeverRead|api.Variant|api.Whole|api.Additive|api.Sensitive) || a.HoldsObjects():
		case a.Type == api.Object:
			w.watch(a.Attributes, path+a.Name+".", place+a.ReadPlace()+"/")
		case freeform.IsIn(attributes[i : i+1]):
			// No declared attribute can have such a name.
			name := "+" + strconv.Itoa(len(w.outputs))
			w.outputs = append(w.outputs, api.Attribute{Name: name, Type: a.Type, Is: api.Output, Wire: place + a.ReadPlace(), Elem: a.Elem})
			w.paths = append(w.paths, path+a.Name)
		}
	}
}

func (w *answers) unknown() value.Object {
	plan := value.Object{}
	for _, output := range w.outputs {
		plan[output.Name] = value.Unknown
	}
	return plan
}

// take removes the outputs from a state, and returns the secrets in them that the state lacks.
func (w *answers) take(state value.Object, memory *reconcile.Memory, merges ...*freeform.Merged) value.Object {
	if w == nil {
		return nil
	}
	added := value.Object{}
	for i, output := range w.outputs {
		place := reconcile.Place(w.paths[i])
		own, _ := value.At(state, place)
		if own != nil && state[output.Name] != nil {
			value.Set(added, place, state[output.Name])
		}
		delete(state, output.Name)
		memory.CreateOnly = slices.DeleteFunc(memory.CreateOnly, func(path string) bool { return path == output.Name })
	}
	_, secrets := freeform.Split(w.attributes, added, merges...)
	inState := freeform.Merge(w.attributes, state, secrets).Placed
	return only(secrets, func(key string) bool { return !inState[key].Taken })
}
