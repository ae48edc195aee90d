package plugin

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestStateOfAnEarlierSchemaPlansNothing(t *testing.T) {
	s := newShed(t, api.Attribute{Name: "len", Wire: "length", Is: api.Optional, Default: `"10"`})
	earlier := s.made(`{"len": "30", "timeouts": {"read": "1m"}}`)

	s.tool.Attributes[1] = api.Attribute{Name: "length", Type: api.Integer, Format: api.Quoted, Is: api.Optional, Default: `"10"`}
	s.tool.Upgrades = []api.Upgrade{{Moves: []api.Move{{From: "len", To: "length"}}}}
	tool := s.rerun(earlier, `{}`)
	stub.ExpectError(t, tool.open(value.JSON(earlier.state)), "")
	tool.expectNoChange(`{"length": 30, "timeouts": {"read": "1m"}}`)

	// Private state has moved too, so it still knows what was configured.
	tool.settle(`{}`)
	s.expectStored(`{"length": "10"}`)
}

func TestStateThatFitsNoLongerNeedsAHook(t *testing.T) {
	s := newShed(t, api.Attribute{Name: "length", Type: api.Integer, Is: api.Optional})
	s.tool.Upgrades = []api.Upgrade{{}}
	const stored = `{"id": "t1", "length": "long"}`
	stub.ExpectError(t, s.start(`{}`).open(stored), "The stored value of length does not fit")

	s.hooks.On("tool", hook.Resource{Upgrade: func(_ int64, state value.Object) error {
		state["length"] = "90"
		return nil
	}})
	tool := s.start(`{}`)
	stub.ExpectError(t, tool.open(stored), "")
	tool.expectState(`{"id": "t1", "length": 90}`)
}

func TestAnIdentityIsUpgradedWithItsState(t *testing.T) {
	s := newShed(t)
	s.tool.Upgrades = []api.Upgrade{{Moves: []api.Move{{From: "number", To: "id"}}}}
	tool := s.start(`{}`)
	resp := must(tool.server.UpgradeResourceIdentity(t.Context(), &tfprotov6.UpgradeResourceIdentityRequest{
		TypeName: "shed_tool", RawIdentity: &tfprotov6.RawState{JSON: []byte(`{"number": 7}`)},
	}))
	stub.ExpectError(t, tool.outcome(resp.Diagnostics), "")
	tool.identity = resp.UpgradedIdentity
	tool.expectIdentity(`{"id": "7"}`)
}

func TestAMovedBlockIsTakenFromAFormerNameAlone(t *testing.T) {
	s := newShed(t, api.Attribute{Name: "grip", Is: api.Optional, Default: `"wood"`})
	s.tool.Formerly, s.tool.Aliases = []string{"utensil"}, []string{"utensil"}
	tool := s.start(`{}`)
	utensil := tool.resource("shed_utensil")
	utensil.settle(`{"grip": "bone"}`)
	tool.expectWarning("Use shed_tool, with a moved block")

	move := func(from string, version int64) error {
		resp := must(tool.server.MoveResourceState(t.Context(), &tfprotov6.MoveResourceStateRequest{
			SourceTypeName: from, SourceSchemaVersion: version, TargetTypeName: "shed_tool",
			SourceState: &tfprotov6.RawState{JSON: []byte(value.JSON(utensil.state))}, SourcePrivate: utensil.private,
		}))
		tool.state, tool.private, tool.identity = decode(tool.of, resp.TargetState), resp.TargetPrivate, resp.TargetIdentity
		return tool.outcome(resp.Diagnostics)
	}
	stub.ExpectError(t, move("shed_bench", 0), "Unable to Move")
	stub.ExpectError(t, move("barn_utensil", 0), "Unable to Move")
	stub.ExpectError(t, move("shed_utensil", 1), "Unable to Move")
	stub.ExpectError(t, move("shed_utensil", 0), "")
	tool.expectIdentity(`{"id": "t1"}`)
	tool.expectNoChange(`{"grip": "bone"}`)
	tool.settle(`{}`)
	s.expectStored(`{"grip": "wood"}`)
}

func TestAnAttributesFormerNameStandsForItsNewOne(t *testing.T) {
	names := []api.Attribute{{Name: "title", Is: api.Optional}, {Name: "caption", Is: api.Optional, AliasOf: "title"}}
	part := &api.Attribute{Type: api.Object, Attributes: names}
	for shape, attributes := range map[string][]api.Attribute{
		`%s`:                     names,
		`{"part": %s}`:           {{Name: "part", Type: api.Object, Is: api.Optional, Attributes: names}},
		`{"parts": [%s]}`:        {{Name: "parts", Type: api.List, Is: api.Optional, Elem: part}},
		`{"parts": {"top": %s}}`: {{Name: "parts", Type: api.Map, Is: api.Optional, Elem: part}},
	} {
		t.Run(shape, func(t *testing.T) {
			with := func(fields string) string { return fmt.Sprintf(shape, fields) }
			s := newShed(t, attributes...)
			tool := s.made(with(`{"caption": "saw"}`))
			s.expectStored(with(`{"title": "saw"}`))
			tool.expectState(with(`{"title": "saw", "caption": "saw"}`))
			tool.expectNoChange(with(`{"title": "saw"}`))
			tool.settle(with(`{"caption": "axe"}`))
			s.expectStored(with(`{"title": "axe"}`))
		})
	}
}

func TestSecretsThatAnEarlierReleaseStoredInClearAreMovedBeforeAnyPlan(t *testing.T) {
	tool := newShed(t, stringMap("motor", api.Optional), api.Attribute{Name: "uri", Is: api.Output}, secretsAttribute).start(`{}`)
	stub.ExpectError(t, tool.open(`{"id": "t1", "motor": {"host": "h", "password": "quince-7"}, "uri": "db://app:fig-52@h"}`), "")
	tool.expectState(`{"motor": {"host": "h"}, "secret_values": {"motor.password": "quince-7"}, "uri": "db://app:***@h"}`)
}
