package reconcile

import (
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// reparents reports whether a Parent attribute now points somewhere else.
func (m *Memory) reparents(a *api.Attribute, planned, prior any) bool {
	if m.Imported && (prior == nil || planned == nil || value.SameSpelling(planned, prior)) {
		return false
	}
	return !Same(a, planned, prior)
}

// replaces reports whether a configured value needs a new object. Removing a value never does.
func (m *Memory) replaces(a *api.Attribute, path string, frozen bool, config, prior any) bool {
	frozen = frozen || a.Replaces()
	switch {
	case config == nil || !a.IsInput():
		return false
	case frozen && prior == nil && (m.Imported || a.Has(api.NeverRead)):
		// Nothing says that the object was not created with this very value.
		return false
	case value.IsUnknown(config):
		return frozen
	case a.Type == api.Object:
		if frozen && a.Has(api.Variant) && prior == nil {
			return true
		}
		for _, field := range api.InSchema(a.Attributes) {
			if m.replaces(field, join(path, field.Name), frozen, value.Fields(config)[field.Name], value.Fields(prior)[field.Name]) {
				return true
			}
		}
		return false
	case frozen:
		return differs(a, config, prior) && !m.isRespelling(a, path, config, prior)
	case a.HoldsObjects() && a.Type == api.Map:
		for key, entry := range value.Fields(config) {
			if old := value.Fields(prior)[key]; old != nil && m.replaces(a.Elem, path, false, entry, old) {
				return true
			}
		}
	case a.HoldsObjects():
		was := matchStrictly(a, value.Elements(config), value.Elements(prior))
		for i, element := range was.left {
			if was.of(i) != nil && m.replaces(a.Elem, path, false, element, was.of(i)) {
				return true
			}
		}
	}
	return false
}

// isRespelling reports whether a configured value is just another form of what the server holds.
func (m *Memory) isRespelling(a *api.Attribute, path string, config, prior any) bool {
	if !value.IsKnown(config) {
		return false
	}
	if record := m.Configured[path]; record != nil {
		return record.Answer == answerHash(a, record.Sent, config) && !differs(a, record.Sent, prior)
	}
	return m.Imported && (&judge{}).value(a, config, prior, nil) == Applied
}

// differs reports whether a configured value asks for something other than the prior one.
// Fields that are not configured do not count, nor does an order that has no meaning.
func differs(a *api.Attribute, config, prior any) bool {
	switch {
	case value.IsUnknown(config):
		return true
	case value.IsZero(config) && value.IsEmpty(prior):
		return false
	case a.Type == api.Object:
		for _, field := range api.InSchema(a.Attributes) {
			v, old := value.Fields(config)[field.Name], value.Fields(prior)[field.Name]
			if v != nil && field.IsInput() && (old != nil || !field.Has(api.NeverRead)) && differs(field, v, old) {
				return true
			}
		}
		return false
	case a.Type == api.Map:
		for key, entry := range value.Fields(config) {
			if old, ok := value.Fields(prior)[key]; !ok || differs(a.Elem, entry, old) {
				return true
			}
		}
		return len(value.Fields(config)) != len(value.Fields(prior))
	case a.Elem != nil:
		was := matchAnswer(a, value.Elements(config), value.Elements(prior))
		for i, j := range was.partner {
			if j == unmatched || a.Has(api.Ordered) && i != j || differs(a.Elem, was.left[i], was.of(i)) {
				return true
			}
		}
		return len(was.left) != len(was.right)
	}
	return !Same(a, config, prior)
}
