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

func TestAnImportByAnAliasNeedsTheKeyToLeadToTheObject(t *testing.T) {
	const refusal = "the API does not find it by its id"
	for name, c := range map[string]struct {
		status       int
		atKey, words string
	}{
		"it does":            {200, `{"id": "7", "name": "rex"}`, ""},
		"nothing is there":   {404, `{}`, refusal},
		"another is there":   {200, `{"id": "9", "name": "7"}`, refusal},
		"the key is refused": {400, `{}`, "400 Bad Request"},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKennel(t, "id")
			k.answer("GET "+dogs+"/rex", 200, `{"id": "7", "name": "rex"}`)
			k.answer("GET "+dogs+"/7", c.status, c.atKey)
			run := k.run()
			keys, err := run.Import("north/rex")
			k.expectError(err, "")
			state, err := run.Refresh(k.briefly(), keys)
			if k.expectError(err, c.words); err == nil && state["id"] != "7" {
				t.Errorf("the state is %v", state)
			}
		})
	}
}

func TestAnImportedObjectIsFoundAgainUnderAKeyThatItDoesNotShow(t *testing.T) {
	k := newKennel(t, "name")
	k.answer("GET "+dogs+"/d-7", 200, `{"name": "rex"}`)
	state, err := k.run().Import("north/d-7")
	k.expectError(err, "")
	for range 3 {
		if state, err = k.run().Refresh(k.briefly(), state); err != nil || state["name"] != "rex" {
			t.Fatalf("the state is %v, and the error %v", state, err)
		}
	}
}
