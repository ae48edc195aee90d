package lifecycle

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
)

func TestAListInAnImportID(t *testing.T) {
	o := &Object{Session: &Session{}, Resource: &api.Resource{
		Keys: []string{"id"},
		Read: &api.Call{Path: "/crates/{id}", Params: []api.Param{{In: api.Query, Name: "zones", From: "zones"}}},
		Attributes: []api.Attribute{
			{Name: "id", Is: api.Output},
			{Name: "zones", Type: api.List, Is: api.Required | api.URLOnly, Elem: &api.Attribute{Type: api.Integer}},
		},
	}}
	for _, id := range []string{"a/1,2", "a/[1,2]"} {
		keys, err := o.ParseID(id)
		stub.ExpectError(t, err, "")
		stub.ExpectJSON(t, keys, `{"id": "a", "zones": [1, 2]}`)
	}
	_, err := o.ParseID("a/1,north")
	stub.ExpectError(t, err, "does not have the form")
}
