package lifecycle

import (
	"strings"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestAValueThatIsNotAppliedWarnsThenFailsAndStaysInThePlan(t *testing.T) {
	for name, one := range map[string]struct {
		attribute    api.Attribute
		given, shown string
	}{
		"dropped":       {text("lid", 0), `"private-word"`, `null`},
		"cut short":     {text("lid", 0), `"private-word and more"`, `"private-word"`},
		"a dropped key": {optional("lid", api.Map, 0), `{"a": "1", "b": "private-word"}`, `{"b": null}`},
		"in an object":  {optional("lid", api.Object, 0, text("hinge", 0)), `{"hinge": "private-word"}`, `null`},
	} {
		stub.Run(t, name, func(t *testing.T) {
			d, config := newDepot(t, "PATCH", mergesDeep, one.attribute), `{"name": "a", "lid": `+one.given+`}`
			d.show = showing(`{"lid": ` + one.shown + `}`)
			if err := d.try(config); err != nil || !strings.Contains(d.warnings, "rewritten: true") || strings.Contains(d.warnings, "private-word") {
				t.Fatalf("the create gave %v, and warned: %s", err, d.warnings)
			}
			if err := d.try(config); err == nil || !strings.Contains(err.Error(), "- lid") || strings.Contains(err.Error(), "private-word") {
				t.Fatalf("the update gave %v", err)
			}
			d.expectPlan(config, "update")
			d.crate.Attributes[2].Is |= api.Rewritten
			d.expectPlan(config, "none")
		})
	}
}

func TestAValueThatACreateSkipsIsSetByOneUpdate(t *testing.T) {
	const config = `{"name": "a", "lid": "shut"}`
	skipping := func(t *testing.T, lid api.Attribute) *depot {
		d := newDepot(t, "PATCH", mergesDeep, lid)
		d.skips = []string{"lid"}
		return d
	}
	expectWarning := func(t *testing.T, d *depot, updates int) {
		t.Helper()
		if err := d.try(config); err != nil || len(d.sent) != updates || !strings.Contains(d.warnings, "lid") {
			t.Fatalf("the create gave %v after the updates %v, and warned: %s", err, d.sent, d.warnings)
		}
		d.expectPlan(config, "update")
	}
	stub.Run(t, "the update takes it", func(t *testing.T) {
		d := skipping(t, text("lid", 0))
		d.apply(config)
		if len(d.sent) != 1 || d.stored["lid"] != "shut" || d.warnings != "" {
			t.Fatalf("the updates were %v, with the warnings: %s", d.sent, d.warnings)
		}
	})
	stub.Run(t, "the update ignores it", func(t *testing.T) {
		d := skipping(t, text("lid", 0))
		d.update = ignores
		expectWarning(t, d, 1)
	})
	stub.Run(t, "the update is refused", func(t *testing.T) {
		d := skipping(t, text("lid", 0))
		d.refuse = func(value.Object) string { return "no" }
		if err := d.try(config); err != nil || len(d.sent) == 0 || d.state["id"] != "1" {
			t.Fatalf("the create gave %v and the state %v, after the updates %v", err, d.state, d.sent)
		}
		d.expectPlan(config, "update")
	})
	stub.Run(t, "the read shows another object", func(t *testing.T) {
		d := skipping(t, text("lid", 0))
		d.show = showing(`{"name": "theirs"}`)
		expectWarning(t, d, 0)
	})
	stub.Run(t, "nothing shows that the object is the new one", func(t *testing.T) {
		d := skipping(t, text("lid", 0))
		if err := d.try(`{"lid": "shut"}`); err != nil || len(d.sent) > 0 {
			t.Fatalf("the create gave %v, after the updates %v", err, d.sent)
		}
	})
	stub.Run(t, "an action sets it", func(t *testing.T) {
		d := skipping(t, text("lid", 0))
		d.crate.Update[0].Only = []string{"name"}
		d.crate.Update = append(d.crate.Update, api.Call{Method: "PUT", Path: "/crates/{id}/lid", Body: api.JSONBody, Only: []string{"lid"}})
		expectWarning(t, d, 0)
	})
}

func TestAChangeThatShowsLateIsNoFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep)
		d.apply(`{"name": "a"}`)
		stale := 3
		d.show = func(stored value.Object) value.Object {
			if stored["name"] == "b" && stale > 0 {
				stale--
				return object(`{"name": "a"}`)
			}
			return stored
		}
		d.apply(`{"name": "b"}`)
	})
}

func TestAnIgnoredChangeIsNotTheNewNamesLongForm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDepot(t, "PATCH", ignores)
		d.apply(`{"name": "app.blue"}`)
		d.fail(`{"name": "app"}`, "name has another value on the server")
	})
}

func TestASpellingOutlastsDriftThatAnUpdateCannotUndo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const config = `{"name": "www"}`
		d := newDepot(t, "PATCH", ignores)
		d.show = showing(`{"name": "www.yard.test."}`)
		d.apply(config)
		d.show = showing(`{"name": "www.other.test"}`)
		for range 2 {
			d.fail(config, "name has another value on the server")
		}
		d.show = showing(`{"name": "www.yard.test."}`)
		d.expectPlan(config, "none")
	})
}

func TestDriftShowsInAnInvertedBooleanThatIsOmitted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		enabled := api.Attribute{Name: "enabled", Type: api.Bool, Is: api.Optional, Wire: "disabled", Format: api.Inverted}
		d := newDepot(t, "PATCH", mergesDeep, enabled)
		d.apply(`{"enabled": false}`)
		delete(d.stored, "disabled")
		d.expectPlan(`{"enabled": false}`, "update")
		d.show = showing(`{"disabled": null}`)
		d.apply(`{"enabled": true}`)
		d.fail(`{"enabled": false}`, "enabled is configured, but is missing")
	})
}

func TestAWordOutsideTheEnumStandsForALevelOnlyWhileEveryPartHasIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		level := api.Attribute{Name: "level", Is: api.Optional, Enum: []string{"view", "edit"}}
		d := newDepot(t, "PATCH", mergesDeep, level, optional("by_shelf", api.Map, 0))
		d.show = showing(`{"level": "custom", "by_shelf": {"top": "edit", "low": "edit"}}`)
		d.apply(`{"level": "edit"}`)
		d.show = showing(`{"level": "custom", "by_shelf": {"top": "edit", "low": "view"}}`)
		d.fail(`{"level": "edit"}`, "level has another value on the server")
	})
}

func TestAnImportedObjectIsJudgedLikeAMadeOne(t *testing.T) {
	d := newDepot(t, "PATCH", mergesDeep, text("rule", 0), text("source", 0), optional("events", api.List, 0))
	d.show = showing(`{"rule": "{\"max\": 3, \"version\": 2}", "source": "pg://app:****@db/main", "events": ["ping", "push"]}`)
	d.adopt(`{"name": "a"}`)
	for _, name := range []string{"a", "b"} {
		d.apply(`{"name": "` + name + `", "rule": "{\"max\":3}", "source": "pg://app:quince@db/main", "events": ["push"]}`)
	}
}

func TestWhatTheUserTakesFromAnImportedObjectHasToGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDepot(t, "PATCH", ignores, optional("sources", api.List, 0))
		d.adopt(`{"sources": ["10.0.0.0/8", "192.0.2.1"]}`)
		for range 2 {
			d.fail(`{"sources": ["10.0.0.0/8"]}`, "sources has another value on the server")
		}

		d = newDepot(t, "PATCH", ignores, optional("admin_users", api.List, 0))
		d.adopt(`{"admin_users": ["ann", "bob"]}`)
		d.fail(`{"admin_users": ["ann"]}`, "admin_users has another value on the server")

		d = newDepot(t, "PATCH", mergesDeep, optional("labels", api.Map, 0))
		d.adopt(`{"labels": {"a": "1", "b": "2"}}`)
		d.apply(`{"labels": {"a": "1"}}`)
		d.expectStored(`{"labels": {"a": "1"}}`)
	})
}

func TestACreateOnlyValue(t *testing.T) {
	stub.Run(t, "that is overruled fails the create, and then replaces nothing", func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep, text("site", api.CreateOnly))
		d.show = showing(`{"site": "south"}`)
		d.fail(`{"site": "north"}`, "no update can change it")
		d.fail(`{"site": "north"}`, "no update can change it")
		d.expectPlan(`{"site": "south"}`, "none")
		if d.expectPlan(`{"site": "east"}`, "replace"); d.creates != 1 {
			t.Errorf("made %d times", d.creates)
		}
	})
	stub.Run(t, "that is absent counts as never read", func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep, text("site", api.CreateOnly))
		d.show = showing(`{"site": null}`)
		d.apply(`{"site": "north"}`)
		d.apply(`{"site": "north", "name": "b"}`)
		d.expectPlan(`{"site": "east"}`, "replace")
	})
	for name, traits := range map[string]api.Trait{"read": api.CreateOnly, "never read": api.CreateOnly | api.NeverRead} {
		stub.Run(t, "that is "+name+" replaces an object made without it, and no imported one", func(t *testing.T) {
			d := newDepot(t, "PATCH", mergesDeep, text("site", traits), optional("box", api.Object, 0, text("wood", traits)))
			d.apply(`{"name": "a"}`)
			d.expectPlan(`{"site": "north"}`, "replace")
			d.expectPlan(`{"box": {"wood": "oak"}}`, "replace")

			d.state, d.private = nil, nil
			d.adopt(`{"name": "a"}`)
			d.apply(`{"name": "b"}`)
			d.apply(`{"name": "b", "site": "north"}`)
			if d.expectPlan(`{"site": "east"}`, "replace"); d.creates != 1 {
				t.Errorf("made %d times", d.creates)
			}
		})
	}
	stub.Run(t, "that is never read may be taken out and put back", func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep, text("seed", api.CreateOnly|api.NeverRead))
		d.apply(`{"seed": "one"}`)
		d.apply(`{}`)
		d.expectPlan(`{"seed": "one"}`, "update")
		d.expectPlan(`{"seed": "two"}`, "replace")
	})
	stub.Run(t, "fails where format 1 does not say how the object came to be", func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesDeep, text("seed", api.CreateOnly|api.NeverRead))
		d.apply(`{"name": "a"}`)
		d.private = []byte(`{"version": 1}`)
		d.fail(`{"name": "b", "seed": "one"}`, "only a create can set seed")
		d.expectSent(`[]`)
	})
}

func TestAnOptionOfTheCreateIsOnlyStored(t *testing.T) {
	option := optional("notify", api.Bool, api.CreateOption|api.CreateOnly|api.NeverRead)
	d := newDepot(t, "PUT", overwrites, option, optional("box", api.Object, 0, option, text("wood", 0)))
	for _, config := range []string{`{"box": {"wood": "oak"}}`, `{"notify": true, "box": {"wood": "oak", "notify": true}}`,
		`{"notify": false, "box": {"wood": "oak", "notify": false}}`, `{"box": {"wood": "oak"}}`} {
		d.apply(config)
		if d.expectSent(`[]`); d.creates != 1 {
			t.Fatalf("%s made the crate again", config)
		}
	}
}

func TestElementsAreMatchedByTheirKeys(t *testing.T) {
	d := newDepot(t, "PUT", overwrites, optional("slots", api.List, 0, text("name", 0), text("size", 0), text("note", 0)))
	d.apply(`{"slots": [{"name": "Ops", "size": "s"}, {"name": "ops", "size": "m"}]}`)
	d.stored = object(`{"slots": [{"name": "ops", "size": "m", "note": "small"}, {"name": "Ops", "size": "s", "note": "capital"}]}`)
	d.apply(`{"slots": [{"name": "new", "size": "m"}, {"name": "Ops", "size": "m"}, {"name": "ops", "size": "s"}]}`)
	d.expectStored(`{"slots": [{"name": "new", "size": "m"}, {"name": "Ops", "size": "m", "note": "capital"}, {"name": "ops", "size": "s", "note": "small"}]}`)
}

func TestAShortReferenceIsOneUnderTheObjectsOwnParent(t *testing.T) {
	bin := api.Attribute{Name: "bin", Is: api.Optional, Compare: api.SameName, FullName: "yards/{name}/bins/{bin}"}
	const short, own, other = `{"name": "n", "bin": "x"}`, `{"name": "n", "bin": "yards/n/bins/x"}`, `{"name": "n", "bin": "yards/s/bins/x"}`
	d := newDepot(t, "PATCH", mergesDeep, bin)
	d.adopt(own)
	d.expectPlan(short, "none")
	d.stored["bin"] = "yards/81/bins/x"
	d.expectPlan(short, "none")
	d.stored["bin"] = "yards/s/bins/x"
	d.expectPlan(short, "update")

	d.state, d.private = nil, nil
	d.apply(short)
	d.expectPlan(own, "none")
	d.apply(other)
	d.expectStored(other)
}
