package plugin

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func (b *block) moveFrom(address, typeName, stored string) error {
	resp := must(b.server.MoveResourceState(b.t.Context(), &tfprotov6.MoveResourceStateRequest{
		SourceProviderAddress: address, SourceTypeName: typeName, SourceSchemaVersion: 7, TargetTypeName: "shed_tool",
		SourceState: &tfprotov6.RawState{JSON: []byte(stored)}, SourcePrivate: []byte(`{"schema_version": "7"}`),
	}))
	b.state, b.private, b.identity = decode(b.of, resp.TargetState), resp.TargetPrivate, resp.TargetIdentity
	return b.outcome(resp.Diagnostics)
}

func TestAMoveComesOnlyFromANamedType(t *testing.T) {
	s := newShed(t, api.Attribute{Name: "name", Is: api.Optional | api.CreateOnly})
	s.tool.MovedFrom = []api.MoveSource{{Provider: "acme/barn", Type: "barn_utensil"}}
	s.stored = value.Object{"id": "t1", "name": "saw"}
	tool := s.start(`{}`)
	for _, from := range [][2]string{
		{"registry.terraform.io/acme/barn", "barn_bench"},
		{"registry.terraform.io/other/barn", "barn_utensil"},
		{"example.com/acme/barn", "barn_utensil"},
		{"", "barn_utensil"},
		{"barn", "barn_bench"},
	} {
		stub.ExpectError(t, tool.moveFrom(from[0], from[1], `{"id": "t1"}`), "Unable to Move")
	}
	stub.ExpectError(t, tool.moveFrom("registry.opentofu.org/Acme/barn", "barn_utensil", `{"id": "t1", "name": "axe"}`), "")
	tool.expectIdentity(`{"id": "t1"}`)
	tool.expectNoChange(`{"name": "saw"}`)

	s.stored = nil
	if stub.ExpectError(t, tool.refresh(), ""); tool.state != nil {
		t.Error("an object that had been found, and is gone, stays in state")
	}
}

func TestAMovedObjectThatIsNotFoundIsAnError(t *testing.T) {
	s := newShed(t)
	s.tool.MovedFrom = []api.MoveSource{{Provider: "acme/barn", Type: "barn_utensil"}}
	tool := s.start(`{}`)
	stub.ExpectError(t, tool.moveFrom("registry.terraform.io/acme/barn", "barn_utensil", `{"id": "t1"}`), "")
	stub.ExpectError(t, tool.refresh(), `is not found as "t1"`)
}

func TestTheKeysOfAMove(t *testing.T) {
	record := &api.Resource{Name: "record", Keys: []string{"account", "zone", "id"}, Attributes: []api.Attribute{
		{Name: "account", Is: api.Optional | api.Parent | api.Shared},
		{Name: "zone", Is: api.Required | api.Parent},
		{Name: "id", Type: api.Integer, Is: api.Output},
		{Name: "secret", Is: api.Output | api.NeverRead},
	}}
	record.Read = &api.Call{Method: "GET", Path: "/{account}/{zone}/{id}"}
	type taken = map[string]string
	for _, c := range []struct {
		source                api.MoveSource
		stored, want, problem string
	}{
		{stored: `{"id": "acme/a/7"}`, want: `{"account": "acme", "zone": "a", "id": 7}`},
		{stored: `{"id": "a/7"}`, want: `{"zone": "a", "id": 7}`},
		{stored: `{"id": "a:7"}`, problem: "read as an import ID"},
		{source: api.MoveSource{ID: "{id}@{zone}"}, stored: `{"id": "7@a"}`, want: `{"zone": "a", "id": 7}`},
		{source: api.MoveSource{ID: "{id}@{zone}"}, stored: `{"id": "a/7"}`, problem: "does not have the form {id}@{zone}"},
		{source: api.MoveSource{ID: "{id}", Attributes: taken{"zone": "spec.domain"}}, stored: `{"id": "7", "spec": [{"domain": "a"}]}`, want: `{"zone": "a", "id": 7}`},
		{source: api.MoveSource{Attributes: taken{"zone": "domain", "id": "n"}}, stored: `{"id": "?", "domain": "a", "n": 9007199254740993}`, want: `{"zone": "a", "id": 9007199254740993}`},
		{source: api.MoveSource{Attributes: taken{"secret": "key"}}, stored: `{"id": "a/7", "key": "k"}`, want: `{"zone": "a", "id": 7, "secret": "k"}`},
		{source: api.MoveSource{Attributes: taken{"zone": "domain", "id": "id"}}, stored: `{"id": "7", "domain": ""}`, problem: "no value for zone"},
		{source: api.MoveSource{Attributes: taken{"zone": "domain", "id": "id"}}, stored: `{"id": "7", "domain": ["a"]}`, problem: "its domain is not of the type"},
	} {
		state, err := movedState(record, c.source, []byte(c.stored))
		if stub.ExpectError(t, err, c.problem); err == nil && value.JSON(state) != value.JSON(valuesIn(c.want)) {
			t.Errorf("%s gives %s, want %s", c.stored, value.JSON(state), c.want)
		}
	}
}
