package reconcile

import (
	"terraform-provider-template/internal/runtime/value"
)

// Within returns the entries of a map whose keys one of some others has.
func Within(entries any, others ...any) value.Object {
	kept := value.Object{}
	for _, other := range others {
		for key := range value.Fields(other) {
			if entry, present := value.Fields(entries)[key]; present {
				kept[key] = entry
			}
		}
	}
	return kept
}

// overOthers lays the managed entries of an Additive map over those that others have set.
func overOthers(managed, current, managedBefore any) value.Object {
	entries := value.Merge(value.Fields(current))
	for key := range value.Fields(managedBefore) {
		delete(entries, key)
	}
	return value.Merge(entries, value.Fields(managed))
}
