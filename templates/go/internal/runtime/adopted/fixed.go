package adopted

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// isFixed reports whether an attribute is a plain value that is read back, and that only a new object can change.
func isFixed(a *api.Attribute) bool {
	return a != nil && a.IsInput() && a.Replaces() && a.Type != api.Object && a.Elem == nil && !a.IsFreeForm() &&
		!a.Has(api.NeverRead|api.URLOnly|api.Parent|api.Sensitive)
}

// wasWritten reports whether this provider has written the object. A read records only fixed values.
func wasWritten(attributes []api.Attribute, memory *reconcile.Memory) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(memory.Configured)), func(path string) bool {
		return !isFixed(reconcile.AttributeAt(attributes, path))
	})
}

// keepFixed takes the first answer for each fixed value to be the server's form of the stored one. No update can have changed
// it, so the earlier provider has likely converted it, and a diff would replace the object. Any later answer is drift.
func keepFixed(attributes []api.Attribute, memory *reconcile.Memory, step *hook.Step, prior value.Object) {
	var differing []string
	var keep func(attributes []api.Attribute, at string, stored, state value.Object) value.Object
	keep = func(attributes []api.Attribute, at string, stored, state value.Object) value.Object {
		state = value.Merge(state)
		for _, a := range api.InSchema(attributes) {
			old, answer, path := stored[a.Name], state[a.Name], at+a.Name
			switch {
			case answer == nil || wire.IsZero(a, old):
			case a.Type == api.Object:
				state[a.Name] = keep(a.Attributes, path+".", value.Fields(old), value.Fields(answer))
			case isFixed(a) && memory.Configured[path] == nil:
				record := recordOf(a, old, answer)
				if record.Unapplied {
					differing = append(differing, path)
				}
				record.Unapplied, memory.Configured[path], state[a.Name] = false, record, old
			}
		}
		return state
	}
	if step.State = keep(attributes, "", prior, step.State); len(differing) > 0 {
		step.Warn("The server has another value than the state", fmt.Sprintf(
			"The server's %s is not what an earlier release stored, and only a new object could change it. It is taken to be "+
				"the same value in another form, so the state keeps its own. If the object is really another, apply with -replace on this resource.",
			strings.Join(differing, " and ")))
	}
}

// recordOf is what the provider would remember, had it sent one value and been answered with the other.
func recordOf(a *api.Attribute, sent, answer any) *reconcile.Record {
	write := reconcile.Write{Chosen: value.Object{a.Name: sent}, Answer: value.Object{a.Name: answer}}
	records, _ := reconcile.Remember([]api.Attribute{*a}, &reconcile.Memory{}, write)
	return records[a.Name]
}

// takeRespelled removes the records of the fixed values that the configuration spells in another way than the state.
// The earlier provider may have suppressed that difference, and beside a record it would count as a change.
func takeRespelled(attributes []api.Attribute, records map[string]*reconcile.Record, config value.Object) map[string]*reconcile.Record {
	taken := map[string]*reconcile.Record{}
	for path, record := range records {
		a, v := reconcile.AttributeAt(attributes, path), value.Dotted(config, path)
		if isFixed(a) && v != nil && value.IsKnown(v) && !recordOf(a, v, record.Sent).Unapplied {
			taken[path] = record
			delete(records, path)
		}
	}
	return taken
}
