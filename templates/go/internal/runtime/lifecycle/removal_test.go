package lifecycle

import (
	"strings"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestRemovingASettingWithNoEarlierValue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for given, a := range map[string]api.Attribute{
			`true`: optional("mode", api.Bool, 0), `7`: optional("mode", api.Integer, 0), `"b"`: {Name: "mode", Is: api.Optional, Enum: []string{"a", "b"}},
		} {
			start := func(method string, update func(_, _ value.Object) value.Object, traits api.Trait) *depot {
				one := a
				one.Is |= traits
				d := newDepot(t, method, update, one)
				d.apply(`{"name": "a", "mode": ` + given + `}`)
				return d
			}
			d := start("PUT", overwrites, 0)
			d.apply(`{"name": "a"}`)
			d.expectSent(`[{"name":"a"}]`)

			d = start("PATCH", mergesDeep, api.Nullable)
			d.apply(`{"name": "a"}`)
			d.expectSent(`[{"mode":null,"name":"a"}]`)

			d = start("PATCH", mergesDeep, 0)
			d.crate.Update[0].Body = api.MergePatch
			d.apply(`{"name": "a"}`)
			d.expectSent(`[{"mode":null}]`)

			d = start("PATCH", mergesDeep, 0)
			if _, err := d.plan(`{"name": "a"}`); err == nil || !strings.Contains(err.Error(), "ignore_changes") {
				t.Errorf("the plan gave %v", err)
			}

			d = start("PUT", mergesDeep, 0)
			d.fail(`{"name": "a"}`, "mode is no longer configured, and still has its value")
			d.expectPlan(`{"name": "a"}`, "update")
			d.expectPlan(`{"name": "a", "mode": `+given+`}`, "none")
		}
	})
}

func TestARemovalThatDoesNotTakeFailsAndStaysInThePlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for given, a := range map[string]api.Attribute{
			`"x"`: text("lid", 0), `["10.0.0.1"]`: optional("lid", api.List, 0), `{"k": "v"}`: optional("lid", api.Map, 0),
			`{"hinge": "x"}`: optional("lid", api.Object, 0, text("hinge", 0)), `{"a": [1]}`: optional("lid", api.Dynamic, 0),
			`"quince-tart"`: text("lid", api.Sensitive),
		} {
			d := newDepot(t, "PATCH", ignores, a)
			d.apply(`{"lid": ` + given + `}`)
			for range 2 {
				d.fail(`{}`, "lid is no longer configured")
			}
			d.refuse = func(value.Object) string { return "no" }
			d.fail(`{}`, "This update tried to reset lid")
			d.update, d.refuse = mergesDeep, func(value.Object) string { return "" }
			if d.apply(`{}`); !value.IsEmpty(d.stored["lid"]) {
				t.Errorf("%s became %s", given, value.JSON(d.stored))
			}
		}
	})
}

func TestAKeyThatAMergeKeepsIsSentAsNull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep, optional("labels", api.Map, 0))
		d.apply(`{"labels": {"a": "1", "b": "2"}}`)
		d.apply(`{"labels": {"a": "1"}}`)
		d.expectStored(`{"labels": {"a": "1"}}`)
	})
}

func TestAnObjectGoesWholeUnlessItWasThereBefore(t *testing.T) {
	check := optional("check", api.Object, 0, text("path", 0), optional("port", api.Integer, 0))
	for method, update := range map[string]func(_, _ value.Object) value.Object{"PUT": overwrites, "PATCH": mergesDeep} {
		d := newDepot(t, method, update, check)
		d.apply(`{"name": "a", "check": {"path": "/up", "port": 81}}`)
		d.apply(`{"name": "a"}`)
		d.expectStored(`{"name": "a"}`)

		d.stored["check"] = object(`{"path": "/", "port": 80}`)
		d.apply(`{"name": "a", "check": {"path": "/up"}}`)
		d.apply(`{"name": "a"}`)
		d.expectStored(`{"name": "a", "check": {"path": "/", "port": 80}}`)
	}
}

func TestTheOtherSideOfAConflictGoesWhole(t *testing.T) {
	days := api.Attribute{Name: "days", Type: api.Integer, Is: api.Optional, Default: "30", Conflicts: []string{"until"}}
	d := newDepot(t, "PUT", overwrites, days, text("until", 0))
	d.apply(`{"days": 7}`)
	d.apply(`{"until": "spring"}`)
	d.expectStored(`{"until": "spring"}`)
}

func TestARemovedSecret(t *testing.T) {
	stub.Run(t, "is cleared, read or not", func(t *testing.T) {
		for _, traits := range []api.Trait{api.Sensitive, api.Sensitive | api.NeverRead} {
			d := newDepot(t, "PATCH", mergesDeep, text("pin", traits))
			d.show = masking("pin")
			d.apply(`{"pin": "quince-tart"}`)
			d.apply(`{}`)
			d.expectStored(`{"pin": ""}`)
		}
	})
	stub.Run(t, "is left where the server made one, which is never kept", func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep, text("pin", api.Sensitive), optional("smtp", api.Map, 0))
		d.apply(`{}`)
		d.stored = object(`{"pin": "earlier-one", "smtp": {"password": "earlier-two"}}`)
		d.apply(`{"pin": "quince-tart", "smtp": {"password": "medlar-jam"}}`)
		if strings.Contains(string(d.private), "earlier") {
			t.Errorf("private state is %s", d.private)
		}
		d.apply(`{}`)
		d.expectStored(`{"pin": "quince-tart", "smtp": {}}`)
	})
	stub.Run(t, "is left where its description says that the server generates it", func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep, api.Attribute{Name: "pin", Is: api.Optional | api.Sensitive, Doc: "It is generated if left out."})
		d.apply(`{"pin": "quince-tart"}`)
		d.apply(`{}`)
		d.expectSent(`[]`)
	})
}
