package lifecycle

import (
	"strings"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// mergesLid is a server that keeps each key of the lid that is left out. For a key that is sent, store gives what it keeps, if anything.
func mergesLid(store func(old, sent any) any) func(_, _ value.Object) value.Object {
	return func(stored, sent value.Object) value.Object {
		lid := value.Merge(value.Fields(stored["lid"]))
		for key, entry := range value.Fields(sent["lid"]) {
			if lid[key] = store(lid[key], entry); lid[key] == nil {
				delete(lid, key)
			}
		}
		return value.Merge(stored, sent, value.Object{"lid": lid})
	}
}

func skipsNull(old, sent any) any {
	if sent == nil {
		return old
	}
	return sent
}

func dropsBlank(old, sent any) any {
	if sent == "" {
		return nil
	}
	return skipsNull(old, sent)
}

func (d *depot) setKey(key, entry string) {
	d.stored["lid"] = value.Merge(value.Fields(d.stored["lid"]), value.Object{key: entry})
}

func TestAKeyThatTheServerAddsLaterCausesNoDiffAndSurvives(t *testing.T) {
	for _, kind := range []api.Type{api.Map, api.Dynamic} {
		d := newDepot(t, "PUT", overwrites, optional("lid", kind, api.ServerKeys))
		d.apply(`{"lid": {"a": "1", "b": "2"}}`)
		d.setKey("seal", "wax")
		d.expectPlan(`{"lid": {"a": "1", "b": "2"}}`, "none")
		d.setKey("a", "meddled")
		d.expectPlan(`{"lid": {"a": "1", "b": "2"}}`, "update")
		d.apply(`{"lid": {"a": "1"}}`)
		d.expectStored(`{"lid": {"a": "1", "seal": "wax"}}`)
		d.stored["lid"] = object(`{"seal": "wax"}`)
		d.expectPlan(`{"lid": {"a": "1"}}`, "update")
		d.apply(`{"lid": {"a": "1"}}`)
		d.apply(`{}`)
		d.expectStored(`{"lid": {"seal": "wax"}}`)
	}
}

func TestAKeyThatIsAddedToAnyOtherMapIsDrift(t *testing.T) {
	d := newDepot(t, "PUT", overwrites, optional("lid", api.Map, 0))
	d.apply(`{"lid": {"a": "1"}}`)
	d.setKey("seal", "wax")
	d.expectPlan(`{"lid": {"a": "1"}}`, "update")
}

func TestTheServersKeysNeverReplace(t *testing.T) {
	const config = `{"name": "b", "lid": {"a": "1"}}`
	d := newDepot(t, "PATCH", mergesDeep, optional("lid", api.Map, api.ServerKeys|api.CreateOnly))
	d.adopt(`{"name": "a", "lid": {"a": "1", "seal": "wax"}}`)
	d.expectPlan(config, "update")
	d.apply(config)
	d.setKey("stamp", "ink")
	d.expectPlan(config, "none")
	d.expectPlan(`{"name": "b", "lid": {"a": "2"}}`, "replace")
}

func TestTheServersKeysAfterAnImport(t *testing.T) {
	start := func() *depot {
		d := newDepot(t, "PUT", overwrites, optional("lid", api.Map, api.ServerKeys))
		d.adopt(`{"name": "a", "lid": {"a": "1", "seal": "wax"}}`)
		return d
	}
	d := start()
	d.expectPlan(`{"name": "a", "lid": {"a": "1"}}`, "none")
	d.apply(`{"name": "b", "lid": {"a": "1"}}`)
	d.setKey("seal", "lead")
	d.apply(`{"name": "b", "lid": {}}`)
	d.expectStored(`{"name": "b", "lid": {"seal": "lead"}}`)

	d = start()
	if _, _ = d.plan(`{"name": "a", "lid": {"a": "2"}}`); !strings.Contains(d.warnings, "stay on the server") {
		t.Errorf("the warnings are %q", d.warnings)
	}
	d.apply(`{"name": "a", "lid": {"a": "2"}}`)
	d.expectStored(`{"name": "a", "lid": {"a": "2", "seal": "wax"}}`)
}

func TestAPatchDoesNotMentionTheServersKeys(t *testing.T) {
	d := newDepot(t, "PATCH", mergesDeep, optional("lid", api.Map, api.ServerKeys))
	d.crate.Update[0].Body = api.MergePatch
	d.adopt(`{"lid": {"a": "1", "b": "2", "seal": "wax"}}`)
	d.apply(`{"lid": {"a": "3", "b": "2"}}`)
	d.expectSent(`[{"lid":{"a":"3"}}]`)
	d.apply(`{"lid": {"a": "3"}}`)
	d.expectSent(`[{"lid":{"b":null}}]`)
}

func TestAKeyThatTheServerDoesNotTakeBackIsLeftOut(t *testing.T) {
	d := newDepot(t, "PUT", overwrites, optional("lid", api.Map, api.ServerKeys))
	d.show = showing(`{"lid": {"seal": "wax"}}`)
	d.refuse = func(sent value.Object) string {
		return map[bool]string{true: "seal is read-only"}[value.Fields(sent["lid"])["seal"] != nil]
	}
	d.apply(`{"lid": {"a": "1"}}`)
	d.setKey("stamp", "ink")
	d.apply(`{"lid": {"a": "2"}}`)
	d.expectStored(`{"lid": {"a": "2", "stamp": "ink"}}`)
}

func TestARemovedKeyIsClearedAsTheServerTakesIt(t *testing.T) {
	for name, server := range map[string]struct {
		update      func(_, _ value.Object) value.Object
		refusesNull bool
		writes      int
	}{
		"left out":          {overwrites, false, 1},
		"null":              {mergesDeep, false, 2},
		"null is skipped":   {mergesLid(dropsBlank), false, 3},
		"null is refused":   {mergesLid(dropsBlank), true, 3},
		"null becomes text": {mergesLid(func(_, sent any) any { return dropsBlank("null", sent) }), false, 3},
	} {
		for _, traits := range []api.Trait{0, api.ServerKeys, api.Additive} {
			stub.Run(t, name, func(t *testing.T) {
				d := newDepot(t, "PUT", server.update, optional("lid", api.Map, traits))
				d.refuse = func(sent value.Object) string {
					return map[bool]string{true: "invalid"}[server.refusesNull && strings.Contains(value.JSON(sent), "null")]
				}
				d.apply(`{"lid": {"a": "1", "b": "2"}}`)
				for _, step := range [][2]string{{`{"lid": {"a": "1"}}`, `{"lid": {"a": "1"}}`}, {`{}`, `{"lid": {}}`}} {
					d.apply(step[0])
					if d.expectStored(step[1]); len(d.sent) != server.writes || d.warnings != "" {
						t.Errorf("sent %s, with the warnings %q", value.JSON(d.sent), d.warnings)
					}
				}
			})
		}
	}
}

func TestAKeyThatCanOnlyBeEmptiedIsWarnedOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDepot(t, "PUT", mergesLid(skipsNull), optional("lid", api.Map, api.ServerKeys))
		d.apply(`{"lid": {"a": "1", "b": "2"}}`)
		d.apply(`{"lid": {"a": "1"}}`)
		if d.expectStored(`{"lid": {"a": "1", "b": ""}}`); !strings.Contains(d.warnings, "still there, and empty") {
			t.Errorf("the warnings are %q", d.warnings)
		}
	})
}

func TestAKeyThatCannotBeClearedStaysInThePlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, traits := range []api.Trait{0, api.ServerKeys, api.Additive} {
			d := newDepot(t, "PUT", mergesLid(skipsNull), optional("lid", api.Dynamic, traits))
			d.apply(`{"lid": {"a": "1", "locked": true}}`)
			for range 2 {
				d.fail(`{"lid": {"a": "1"}}`, "lid has another value on the server")
				d.expectStored(`{"lid": {"a": "1", "locked": true}}`)
			}
			d.update = overwrites
			d.apply(`{"lid": {"a": "1"}}`)
			d.expectStored(`{"lid": {"a": "1"}}`)
		}
	})
}

func TestTheServersKeysInTheElementsOfAList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trays := optional("trays", api.List, 0, text("name", 0), optional("config", api.Map, api.ServerKeys))
		trays.Key = "name"
		const other = `{"name": "low", "config": {"z": "9"}}`
		with := func(config string) string {
			return `{"trays": [{"name": "top", "config": ` + config + `}, ` + other + `]}`
		}
		d := newDepot(t, "PUT", overwrites, trays)
		d.apply(with(`{"a": "1", "b": "2"}`))
		d.stored = object(with(`{"a": "1", "b": "2", "seal": "wax"}`))
		d.expectPlan(with(`{"a": "1", "b": "2"}`), "none")
		d.stored = object(with(`{"a": "meddled", "b": "2", "seal": "wax"}`))
		d.expectPlan(with(`{"a": "1", "b": "2"}`), "update")

		d.update = ignores
		d.stored = object(with(`{"a": "1", "b": "2", "seal": "wax"}`))
		d.fail(with(`{"a": "1"}`), "trays has another value on the server")
		d.expectSent(`[{"trays":[{"config":{"a":"1","seal":"wax"},"name":"top"},{"config":{"z":"9"},"name":"low"}]}]`)
		d.update = overwrites
		d.apply(with(`{"a": "1"}`))
		d.expectStored(with(`{"a": "1"}`))
	})
}

func TestARemovedMapGetsBackOnlyWhatWasOverwritten(t *testing.T) {
	d := newDepot(t, "PUT", overwrites, optional("lid", api.Map, api.ServerKeys))
	d.apply(`{"name": "a"}`)
	d.stored["lid"] = object(`{"ttl": "60", "seal": "wax"}`)
	d.apply(`{"name": "a", "lid": {"ttl": "30", "a": "1"}}`)
	d.setKey("seal", "lead")
	d.apply(`{"name": "a"}`)
	d.expectStored(`{"name": "a", "lid": {"ttl": "60", "seal": "lead"}}`)
}

func TestATrialSendsAMapWhole(t *testing.T) {
	d := newDepot(t, "PUT", overwrites, optional("lid", api.Map, api.ServerKeys))
	d.stored = object(`{"lid": {"seal": "wax", "tried": "1"}}`)
	trial := Trial{At: object(`{"id": "1"}`), Values: object(`{"lid": {"seal": "wax"}}`), Changed: []string{"lid"}}
	if err := d.step(false, func(o *Object) error { _, err := o.TryUpdate(t.Context(), trial); return err }); err != nil {
		t.Fatal(err)
	}
	d.expectStored(`{"lid": {"seal": "wax"}}`)
}
