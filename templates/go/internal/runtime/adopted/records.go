package adopted

import (
	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

const byKey = api.Additive | api.ServerKeys

// assumedRecords stands in for the memory of the earlier provider's last write. That had what is configured now,
// and whatever has a value although it is never computed. A read has no configuration, and needs only the keys of maps.
func assumedRecords(attributes []api.Attribute, config, prior value.Object) map[string]*reconcile.Record {
	// Every key that state has in a configured map was configured.
	whole := api.Changed(attributes, func(a *api.Attribute) { a.Is &^= byKey })
	records := map[string]*reconcile.Record{}
	var note func(attributes []api.Attribute, at string, sent, prior value.Object)
	note = func(attributes []api.Attribute, at string, sent, prior value.Object) {
		for _, a := range api.InSchema(attributes) {
			v, old := sent[a.Name], prior[a.Name]
			isRead := config == nil && (a.Has(byKey) || a.Type == api.Object)
			if v == nil && !wire.IsZero(a, old) && (isRead || config != nil && a.Has(api.NotComputed)) {
				v = old
			}
			switch {
			case v == nil || !a.IsInput() || a.Replaces():
			case a.Type == api.Object && config == nil:
				note(a.Attributes, at+a.Name+".", nil, value.Fields(old))
			case a.Type == api.Object:
				records[at+a.Name] = &reconcile.Record{}
				note(a.Attributes, at+a.Name+".", value.Fields(v), value.Fields(old))
			default:
				records[at+a.Name] = &reconcile.Record{Sent: v}
			}
		}
	}
	note(attributes, "", reconcile.Chosen(whole, config, prior), prior)
	return records
}
