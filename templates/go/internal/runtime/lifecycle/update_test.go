package lifecycle

import (
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestAReadDecidesOnARedirectedUpdate(t *testing.T) {
	for name, one := range map[string]struct {
		works  bool
		traits api.Trait
		fails  string
	}{
		"carried out":  {true, 0, ""},
		"not":          {false, 0, "/login, and a read does not show"},
		"out of sight": {true, api.NeverRead, "/login, and no read can show"},
	} {
		stub.Run(t, name, func(t *testing.T) {
			k := newKennel(t, "id")
			k.dog.Attributes[3].Is |= one.traits
			prior := k.mustCreate("rex")
			k.divert("PATCH "+dogs+"/1", one.works, 302, "/login")
			config := value.Object{"yard": "north", "name": "rex", "coat": "long"}
			state, err := k.run().Update(k.briefly(), config, value.Merge(prior, config), prior)
			if k.expectError(err, one.fails); (state["coat"] == "long") != (err == nil) || len(k.writes) != 1 {
				t.Errorf("state %v after %v", state, k.writes)
			}
		})
	}
}

func TestAnObjectWithAnotherCreateOnlyValueIsNotAdopted(t *testing.T) {
	k := newKennel(t, "name")
	k.add(value.Object{"name": "rex", "coat": "long"})
	k.dog.AdoptExisting = true
	k.dog.Attributes[3].Is |= api.CreateOnly
	state, err := k.create("rex")
	if k.expectError(err, "another value for coat"); state != nil || len(k.writes) > 0 {
		t.Errorf("state %v after %v", state, k.writes)
	}
}

func TestAResetUndoesWhatWasConfigured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := func(update func(_, _ value.Object) value.Object) *depot {
			d := newDepot(t, "PATCH", mergesDeep, text("lid", 0), text("note", 0))
			d.crate.Delete, d.crate.OnDestroy = nil, api.Reset
			d.adopt(`{"name": "a", "lid": "tin", "note": "theirs"}`)
			d.apply(`{"lid": "oak"}`)
			d.update = update
			return d
		}
		destroy := func(d *depot) error {
			return d.step(true, func(o *Object) error { return o.Delete(t.Context(), d.state) })
		}
		d := start(mergesDeep)
		if err := destroy(d); err != nil {
			t.Fatal(err)
		}
		d.expectStored(`{"name": "a", "lid": "tin", "note": "theirs"}`)
		if destroy(start(ignores)) == nil {
			t.Error("a reset that the server ignored counts as done")
		}
	})
}

func TestAnUnsetFieldInAListOfListsIsNotSent(t *testing.T) {
	row := optional("", api.List, 0, text("mark", 0), text("former", 0))
	d := newDepot(t, "PUT", overwrites, api.Attribute{Name: "grid", Type: api.List, Is: api.Optional, Elem: &row})
	d.apply(`{"grid": [[{"mark": "a", "former": null}]]}`)
	d.apply(`{"grid": [[{"mark": "b", "former": null}]]}`)
	d.expectSent(`[{"grid":[[{"mark":"b"}]]}]`)
}

func TestADeletesBodyHasNoNullForAnUnsetField(t *testing.T) {
	d := newDepot(t, "PUT", overwrites, optional("trays", api.List, 0, text("name", 0), text("kind", 0)))
	d.crate.Read, d.crate.Delete.Body, d.crate.Delete.Only = nil, api.JSONBody, []string{"trays"}
	state := object(`{"id": "1", "trays": [{"name": "top", "kind": null}]}`)
	if err := d.step(false, func(o *Object) error { return o.Delete(t.Context(), state) }); err != nil {
		t.Fatal(err)
	}
	d.expectSent(`[{"trays":[{"name":"top"}]}]`)
}
