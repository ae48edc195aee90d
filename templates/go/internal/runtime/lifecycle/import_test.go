package lifecycle

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

func FuzzImportID(f *testing.F) {
	random.Seed(f)
	resource := &api.Resource{
		Read:       &api.Call{Path: "/folders/{folder}/files/{name}"},
		Keys:       []string{"folder", "name"},
		Attributes: []api.Attribute{{Name: "folder", Is: api.Required}, {Name: "name", Is: api.Required}},
	}
	f.Fuzz(func(t *testing.T, folder, name string) {
		object := &Object{Session: &Session{}, Resource: resource, Memory: &reconcile.Memory{}}
		if state, err := object.Import(folder); err == nil && (value.IsEmpty(state["folder"]) || value.IsEmpty(state["name"])) {
			t.Fatalf("%q is imported as %v", folder, state)
		}
		if folder == "" || name == "" {
			return
		}
		keys := value.Object{"folder": folder, "name": name}
		if state, err := object.Import(object.importForm(keys)); err != nil || !value.Equal(state, keys) {
			t.Fatalf("%q reads as %v (%v)", object.importForm(keys), state, err)
		}
	})
}

func TestAnImportedListInAnotherOrderPlansNothing(t *testing.T) {
	for traits, action := range map[api.Trait]string{0: "none", api.Ordered: "update"} {
		d := newDepot(t, "PUT", overwrites, optional("straps", api.List, traits))
		d.adopt(`{"name": "a", "straps": ["x", "y"]}`)
		d.expectPlan(`{"name": "a", "straps": ["y", "x"]}`, action)
		d.expectPlan(`{"name": "a", "straps": ["y", "y"]}`, "update")
		d.apply(`{"name": "b", "straps": ["y", "x"]}`)
	}
}
