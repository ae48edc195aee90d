package lifecycle

import (
	"net/http"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestANestedVersionGuardsAnUpdateThatLosesARace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		metadata := api.Attribute{Name: "metadata", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{
			{Name: "version", Is: api.Output | api.Echoed | api.Volatile},
		}}
		for method, body := range map[string]api.Encoding{"PUT": api.JSONBody, "PATCH": api.MergePatch} {
			d := newDepot(t, method, mergesDeep, metadata, text("owner", 0))
			d.crate.Update[0].Body = body
			d.adopt(`{"name": "old", "owner": "first", "metadata": {"version": "1"}}`)
			hasRaced := false
			d.server = stub.Listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == method && !hasRaced {
					hasRaced, d.stored = true, mergesDeep(d.stored, object(`{"owner": "second", "metadata": {"version": "2"}}`))
					w.WriteHeader(http.StatusConflict)
					return
				}
				d.ServeHTTP(w, r)
			}))

			d.apply(`{"name": "new"}`)
			d.expectStored(`{"name": "new", "owner": "second", "metadata": {"version": "2"}}`)
			if version, _ := value.At(d.sent[0], "metadata/version"); version != "2" {
				t.Errorf("the second %s has the version %v", method, version)
			}
		}
	})
}
