package reconcile

import (
	"encoding/json"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Evidence is what an object shows of the values that a create sent.
type Evidence struct {
	// Differs is set if it shows another value for any of them.
	Differs bool
	// texts and numbers count the values that it shows as sent, and that are not one of a few choices.
	texts, numbers int
}

// IsTelling reports whether it shows enough that another object would hardly have it by chance.
func (e Evidence) IsTelling() bool { return e.texts > 0 || e.numbers > 1 }

// Matches reports whether all that it shows is as sent, and that is telling.
func (e Evidence) Matches() bool { return e.IsTelling() && !e.Differs }

// Shown compares an object with what was sent. A secret, and a value that the object lacks, say nothing either way.
func Shown(attributes []api.Attribute, sent, object value.Object) Evidence {
	var e Evidence
	e.add(attributes, sent, object)
	return e
}

func (e *Evidence) add(attributes []api.Attribute, sent, object value.Object) {
	for _, a := range api.InSchema(attributes) {
		v, got := sent[a.Name], object[a.Name]
		switch {
		case v == nil || got == nil || !a.IsInput() || a.Has(api.Parent|api.Sensitive|api.Rewritten|api.UpdateOnly|api.NeverRead):
		case a.Type == api.Object:
			e.add(a.Attributes, value.Fields(v), value.Fields(got))
		case !holds(a, v, got):
			e.Differs = true
		case !a.HoldsSecret():
			e.count(a, v)
		}
	}
}

func (e *Evidence) count(a *api.Attribute, v any) {
	if usual, has := wire.Default(a); len(a.Enum) > 0 || has && value.Equal(usual, v) || value.IsZero(v) {
		return
	}
	switch v := v.(type) {
	case string:
		e.texts++
	case json.Number:
		e.numbers++
	case []any:
		for _, element := range v {
			e.count(inner(a, ""), element)
		}
	case value.Object:
		for name, field := range v {
			if declared := inner(a, name); declared != nil && !declared.Has(api.NeverRead|api.Rewritten) {
				e.count(declared, field)
			}
		}
	}
}
