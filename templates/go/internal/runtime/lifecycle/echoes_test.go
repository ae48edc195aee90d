package lifecycle

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// front puts a handler before the depot's updates. It reports whether it has answered.
func (d *depot) front(handle func(w http.ResponseWriter, r *http.Request, body []byte) bool) {
	d.server = stub.Listen(d.t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if r.Method != "PUT" && r.Method != "PATCH" || !handle(w, r, body) {
			d.ServeHTTP(w, r)
		}
	}))
}

// refusingAt gives a message for any update that has a value at one of the places.
func refusingAt(message string, places ...string) func(value.Object) string {
	return func(sent value.Object) string {
		for _, place := range places {
			if _, has := value.At(sent, place); has {
				return strings.NewReplacer("FIELD", place, "REQUEST", value.JSON(sent)).Replace(message)
			}
		}
		return ""
	}
}

// keeping overwrites all but some fields, which no update changes.
func keeping(names ...string) func(_, _ value.Object) value.Object {
	return func(stored, sent value.Object) value.Object {
		kept := value.Merge(sent)
		for _, name := range names {
			kept[name] = stored[name]
		}
		return kept
	}
}

const berthed = `"dock": "east", "lease": "2001-01-01T00:00:00Z", "note": "theirs"`

func berthedCrate(t *testing.T, method string, update func(_, _ value.Object) value.Object) *depot {
	lease := api.Attribute{Name: "lease", Is: api.Optional, Format: api.Time}
	d := newDepot(t, method, update, text("dock", 0), lease, text("note", 0))
	d.adopt(`{"name": "a", ` + berthed + `}`)
	return d
}

func TestAPatchLeavesOutAnEchoThatIsRefused(t *testing.T) {
	for _, message := range []string{"FIELD is read-only", "FIELD must be in the future", "bad request", "cannot take REQUEST"} {
		for _, refused := range [][]string{{"dock"}, {"lease"}, {"dock", "lease"}} {
			for _, config := range []string{`{"name": "b"}`, `{"name": "b", ` + berthed + `}`} {
				for server, update := range map[string]func(_, _ value.Object) value.Object{"merges": mergesDeep, "resets": keeping(refused...)} {
					stub.Run(t, server+" "+message, func(t *testing.T) {
						d := berthedCrate(t, "PATCH", update)
						d.refuse = refusingAt(message, refused...)
						d.apply(config)
						d.expectStored(`{"name": "b", ` + berthed + `}`)
					})
				}
			}
		}
	}
}

func TestAnOverwriteLeavesOutOnlyWhatNoUpdateMayCarry(t *testing.T) {
	for answer, status := range map[string]int{
		`{"message": "dock is read-only"}`:                                                 400,
		`{"message": "The field 'dock' cannot be changed after creation."}`:                409,
		`{"message": "You may not change dock"}`:                                           403,
		`{"dock": ["This field is not editable."]}`:                                        400,
		`{"errors": [{"field": "dock", "code": "immutable"}], "title": "note this"}`:       422,
		`{"detail": [{"loc": ["body", "dock"], "msg": "Extra inputs are not permitted"}]}`: 422,
		`json: unknown field "dock"`:                                                       400,
	} {
		stub.Run(t, answer, func(t *testing.T) {
			d := berthedCrate(t, "PUT", keeping("dock"))
			d.front(func(w http.ResponseWriter, _ *http.Request, body []byte) bool {
				if !bytes.Contains(body, []byte("dock")) {
					return false
				}
				w.WriteHeader(status)
				_, _ = io.WriteString(w, answer)
				return true
			})
			d.apply(`{"name": "b"}`)
			d.expectStored(`{"name": "b", ` + berthed + `}`)
		})
	}
	for message, words := range map[string]string{
		"lease must be in the future":                    "does not set lease",
		"lease cannot be set to that":                    "does not set lease",
		"dock is read-only; lease must be in the future": "does not set lease",
		"bad request":                       "for dock, lease, note",
		"something is read-only in REQUEST": "for dock, lease, note",
	} {
		stub.Run(t, message, func(t *testing.T) {
			d := berthedCrate(t, "PUT", overwrites)
			d.refuse = refusingAt(message, "lease")
			d.fail(`{"name": "b"}`, words)
			d.fail(`{"name": "b"}`, "only_if_configured")
			d.expectStored(`{"name": "a", ` + berthed + `}`)

			d.crate.Attributes[3].Is |= api.OnlyIfConfigured
			d.update = keeping("lease")
			d.apply(`{"name": "b"}`)
			d.expectStored(`{"name": "b", ` + berthed + `}`)
		})
	}
}

func TestAnOverwriteLeavesOutARefusedValueThatIsEmptyOrTheDefault(t *testing.T) {
	for _, message := range []string{"FIELD is too small", "bad request"} {
		size := api.Attribute{Name: "size", Type: api.Integer, Is: api.Optional, Default: "3"}
		d := newDepot(t, "PUT", overwrites, size, optional("weight", api.Integer, 0), text("link", 0), text("note", 0))
		d.show = func(stored value.Object) value.Object {
			return value.Merge(object(`{"size": 3, "weight": 0, "link": ""}`), stored)
		}
		d.refuse = refusingAt(message, "size", "weight", "link")
		d.adopt(`{"name": "a", "note": "theirs"}`)
		d.apply(`{"name": "b"}`)
		d.expectStored(`{"name": "b", "note": "theirs"}`)

		// Left out, it would go back to the default.
		d.stored["size"] = object(`{"n": 0}`)["n"]
		d.fail(`{"name": "c"}`, "size")
		d.expectStored(`{"name": "b", "note": "theirs", "size": 0}`)
	}
}

func TestAnEchoThatIsRefusedDeepDown(t *testing.T) {
	lid := optional("lid", api.Object, 0, text("hinge", 0), text("seal", 0))
	d := newDepot(t, "PATCH", mergesTop, lid)
	d.adopt(`{"name": "a", "lid": {"hinge": "brass", "seal": "wax"}}`)
	d.refuse = refusingAt("FIELD has expired", "lid/seal")
	d.apply(`{"name": "b"}`)
	d.expectStored(`{"name": "b", "lid": {"hinge": "brass", "seal": "wax"}}`)
	d.fail(`{"name": "b", "lid": {"hinge": "iron"}}`, "does not set lid.seal")
	d.expectStored(`{"name": "b", "lid": {"hinge": "brass", "seal": "wax"}}`)

	d = newDepot(t, "PUT", overwrites, optional("trays", api.List, 0, text("name", 0), text("serial", 0), text("note", 0)))
	d.show = func(stored value.Object) value.Object {
		tray := value.Merge(value.Fields(value.Elements(stored["trays"])[0]), value.Object{"serial": "s1"})
		return value.Merge(stored, value.Object{"trays": []any{tray}})
	}
	d.adopt(`{"name": "a", "trays": [{"name": "top", "note": "theirs"}]}`)
	d.refuse = refusingAt("trays[0].serial is read-only", "trays/0/serial")
	d.apply(`{"name": "b"}`)
	d.expectStored(`{"name": "b", "trays": [{"name": "top", "note": "theirs"}]}`)
}

func TestAnEchoMakesWayForTheFieldThatItFollowsFrom(t *testing.T) {
	for _, method := range []string{"PUT", "PATCH"} {
		d := newDepot(t, method, overwrites, text("days", 0), text("until", 0))
		d.show = func(stored value.Object) value.Object {
			return value.Merge(stored, value.Object{"until": "day " + value.Text(stored["days"])})
		}
		d.refuse = refusingAt("give one of days and until", "until")
		d.apply(`{"days": "3"}`)
		d.apply(`{"days": "5"}`)
		d.expectSent(`[{"days":"5","until":"day 3"},{"days":"5"}]`)
	}
}

func TestAValueThatGoesForBeingLeftOutFailsTheUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := berthedCrate(t, "PATCH", overwrites)
		d.refuse = refusingAt("FIELD must be in the future", "lease")
		d.fail(`{"name": "b"}`, "lease could not be sent back")

		d = berthedCrate(t, "PATCH", overwrites)
		d.refuse, d.crate.Update[0].Overwrites = refusingAt("FIELD must be in the future", "lease"), true
		d.fail(`{"name": "b"}`, "does not set lease")
		d.expectStored(`{"name": "a", ` + berthed + `}`)
	})
}

func TestWhatAimsOrGuardsAnUpdateIsNeverLeftOut(t *testing.T) {
	d := newDepot(t, "PATCH", mergesDeep, versions)
	d.adopt(`{"name": "a", "version": "1"}`)
	d.refuse = refusingAt("FIELD cannot be changed", "version")
	d.fail(`{"name": "b"}`, "400")

	d = newDepot(t, "PATCH", mergesDeep)
	d.crate.Attributes[0].Is |= api.Echoed
	d.crate.Update[0].Path = "/crates"
	d.adopt(`{"name": "a"}`)
	d.refuse = refusingAt("FIELD is read-only", "id")
	d.fail(`{"name": "b"}`, "400")
}

func TestARefusalOfTheChangeItselfIsNotGuessedAt(t *testing.T) {
	d := berthedCrate(t, "PATCH", mergesDeep)
	d.refuse = refusingAt("FIELD is too short", "name")
	if d.fail(`{"name": "b"}`, "name is too short"); len(d.sent) != 1 {
		t.Errorf("sent %s", value.JSON(d.sent))
	}
}

func TestATrialLeavesOutNoEchoOnAGuess(t *testing.T) {
	d := berthedCrate(t, "PATCH", overwrites)
	d.refuse = refusingAt("bad request", "dock", "lease")
	trial := Trial{At: object(`{"id": "1"}`), Values: object(`{"name": "b"}`), Changed: []string{"name"}}
	stub.ExpectError(t, d.step(false, func(o *Object) error { _, err := o.TryUpdate(t.Context(), trial); return err }), "400")
	d.expectStored(`{"name": "a", ` + berthed + `}`)
}

func TestANullGoesBackWhereItIsNeeded(t *testing.T) {
	t.Run("for a field that is required", func(t *testing.T) {
		d := newDepot(t, "PUT", overwrites, text("shelf", api.Nullable|api.SendNull))
		d.apply(`{"name": "a"}`)
		if _, sent := d.stored["shelf"]; !sent {
			t.Errorf("the create sent %s", value.JSON(d.stored))
		}
		d.apply(`{"name": "b"}`)
		d.expectSent(`[{"name":"b","shelf":null}]`)
		d.stored["shelf"] = "theirs"
		d.apply(`{"name": "c"}`)
		d.expectSent(`[{"name":"c","shelf":"theirs"}]`)
	})
	t.Run("in an element", func(t *testing.T) {
		d := newDepot(t, "PUT", overwrites, optional("trays", api.List, 0, text("name", 0), text("shelf", api.Nullable|api.SendNull)))
		d.apply(`{"trays": [{"name": "top", "shelf": "s"}]}`)
		d.apply(`{"trays": [{"name": "top"}, {"name": "low"}]}`)
		d.expectSent(`[{"trays":[{"name":"top","shelf":null},{"name":"low","shelf":null}]}]`)
	})
	t.Run("where no read shows it", func(t *testing.T) {
		const hidden = api.Nullable | api.SendNull | api.NeverRead
		trays := optional("trays", api.List, api.NeverRead, text("name", api.NeverRead), text("shelf", hidden))
		d := newDepot(t, "PUT", overwrites, trays, text("pin", hidden|api.ClearedIfOmitted))
		d.apply(`{}`)
		d.apply(`{"trays": [{"name": "top"}]}`)
		d.expectSent(`[{"pin":null,"trays":[{"name":"top","shelf":null}]}]`)
	})
	t.Run("but never over a hidden value of someone else's", func(t *testing.T) {
		d := newDepot(t, "PUT", mergesDeep, text("pin", api.Nullable|api.SendNull|api.NeverRead|api.Sensitive))
		d.adopt(`{"name": "a", "pin": "quince-tart"}`)
		d.apply(`{"name": "b"}`)
		d.expectSent(`[{"name":"b"}]`)
	})
	t.Run("where the default would take its place", func(t *testing.T) {
		d := newDepot(t, "PUT", overwrites, api.Attribute{Name: "days", Type: api.Integer, Is: api.Optional | api.Nullable, Default: "30"})
		d.adopt(`{"name": "a", "days": null}`)
		d.apply(`{"name": "b"}`)
		d.expectSent(`[{"days":null,"name":"b"}]`)
	})
	t.Run("once the server asks for it", func(t *testing.T) {
		d := newDepot(t, "PUT", overwrites, text("shelf", api.Nullable))
		d.refuse = func(sent value.Object) string {
			_, has := sent["shelf"]
			return map[bool]string{false: "a field is missing"}[has]
		}
		d.adopt(`{"name": "a", "shelf": null}`)
		d.apply(`{"name": "b"}`)
		d.expectSent(`[{"name":"b"},{"name":"b","shelf":null}]`)
	})
}

func TestAValueThatIsReadInAnotherShapeSurvivesAnOverwrite(t *testing.T) {
	for name, one := range map[string]struct {
		attribute      api.Attribute
		written, shown string
	}{
		"an object for its id": {text("lid", 0), `"7"`, `{"id": "7", "colour": "red"}`},
		"a list for a text":    {text("lid", api.NeverRead), `"a,b"`, `["a", "b"]`},
		"a text for a list":    {optional("lid", api.List, api.NeverRead), `["a", "b"]`, `"a, b"`},
		"pairs for a map":      {optional("lid", api.Map, api.NeverRead), `{"a": "1"}`, `[{"key": "a", "value": "1"}]`},
		"a map for pairs":      {optional("lid", api.List, api.NeverRead, text("key", 0), text("value", 0)), `[{"key": "a", "value": "1"}]`, `{"a": "1"}`},
		"an id for an object":  {optional("lid", api.Object, api.NeverRead, text("id", 0)), `{"id": "7"}`, `"7"`},
	} {
		for _, method := range []string{"PUT", "PATCH"} {
			stub.Run(t, name, func(t *testing.T) {
				d := newDepot(t, method, overwrites, one.attribute)
				d.show = func(stored value.Object) value.Object {
					if stored["lid"] == nil {
						return stored
					}
					return value.Merge(stored, object(`{"lid": `+one.shown+`}`))
				}
				d.adopt(`{"name": "a", "lid": ` + one.written + `}`)
				d.apply(`{"name": "b"}`)
				d.expectStored(`{"name": "b", "lid": ` + one.written + `}`)
				if one.attribute.Has(api.NeverRead) {
					d.apply(`{"name": "c", "lid": ` + one.written + `}`)
					d.apply(`{"name": "d", "lid": ` + one.written + `}`)
					d.expectStored(`{"name": "d", "lid": ` + one.written + `}`)
				}
			})
		}
	}
	stub.Run(t, "or its loss is reported", func(t *testing.T) {
		d := newDepot(t, "PUT", overwrites, text("lid", api.NeverRead))
		d.adopt(`{"name": "a", "lid": {"hinge": "brass"}}`)
		d.fail(`{"name": "b"}`, "lid could not be sent back")
	})
}

func TestAListThatTheServerAppendsToFailsTheUpdate(t *testing.T) {
	appends := func(stored, sent value.Object) value.Object {
		return value.Merge(stored, sent, value.Object{"tags": append(value.Elements(stored["tags"]), value.Elements(sent["tags"])...)})
	}
	for _, config := range []string{`{"name": "b", "tags": ["x"]}`, `{"tags": ["x", "y"]}`} {
		stub.Run(t, config, func(t *testing.T) {
			d := newDepot(t, "PATCH", appends, optional("tags", api.List, 0))
			d.apply(`{"tags": ["x"]}`)
			d.fail(config, "tags has elements twice")
			d.expectPlan(config, "update")
		})
	}
}
