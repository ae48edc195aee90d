package lifecycle

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestAMaskIsNeverWrittenBack(t *testing.T) {
	pin := text("pin", api.Sensitive)
	for name, one := range map[string]struct {
		attribute     api.Attribute
		stored, shown string
	}{
		"free-form":   {optional("lid", api.Dynamic, 0), `{"a": {"host": "h", "token": "quince-tart"}}`, `{"a": {"token": "qu…rt"}}`},
		"JSON":        {optional("lid", api.JSON, 0), `{"host": "h", "code": "quince-tart"}`, `{"code": "*****"}`},
		"map":         {optional("lid", api.Map, 0), `{"host": "h", "apiKey": "quince-tart"}`, `{"apiKey": "[REDACTED]"}`},
		"list":        {optional("lid", api.List, 0, text("name", 0), pin), `[{"name": "n", "pin": "quince-tart"}]`, `[{"name": "n", "pin": "****tart"}]`},
		"URI":         {text("lid", 0), `"pg://app:quince-tart@db/main"`, `"pg://app:xxxxx@db/main"`},
		"in a string": {text("lid", 0), `"{\"password\":\"quince-tart\"}"`, `"{\"password\":\"****\"}"`},
	} {
		t.Run(name, func(t *testing.T) {
			start := func(method string, update func(_, _ value.Object) value.Object) *depot {
				d := newDepot(t, method, update, one.attribute)
				d.show = showing(`{"lid": ` + one.shown + `}`)
				d.adopt(`{"name": "a", "lid": ` + one.stored + `}`)
				return d
			}
			d := start("PATCH", mergesTop)
			d.apply(`{"name": "b"}`)
			d.expectStored(`{"name": "b", "lid": ` + one.stored + `}`)

			// This is what ignore_changes makes of the configuration.
			for _, name := range []string{"c", "d"} {
				d.apply(`{"name": "` + name + `", "lid": ` + value.JSON(d.state["lid"]) + `}`)
				d.expectSent(`[{"name":"` + name + `"}]`)
			}

			d = start("PUT", overwrites)
			d.fail(`{"name": "b"}`, "would erase a secret or another hidden value in lid")
			d.expectSent(`[]`)
		})
	}
}

func TestAHintIsLeftOutOfAnyUpdate(t *testing.T) {
	for _, hint := range []string{"********", "qui...tart", "<hidden>", "[configured]", "tart", "*", "https://yard.test/in/****", "host=db user=app password=*** port=1", "$2b$10$abcdefghij"} {
		for _, method := range []string{"PUT", "PATCH"} {
			d := newDepot(t, method, mergesDeep, text("pin", api.Sensitive))
			d.show = showing(`{"pin": "` + hint + `"}`)
			d.adopt(`{"name": "a", "pin": "quince-tart"}`)
			d.apply(`{"name": "b"}`)
			d.expectSent(`[{"name":"b"}]`)
			d.crate.Attributes[2].Is |= api.ClearedIfOmitted
			d.fail(`{"name": "c"}`, "hidden value in pin")
		}
	}
}

func TestTheBareEndOfASecretIsNotWrittenBackAtAnyDepth(t *testing.T) {
	d := newDepot(t, "PUT", overwrites, optional("lid", api.List, 0, text("name", 0), text("token", api.Sensitive)))
	d.show = showing(`{"lid": [{"name": "n", "token": "t_91"}]}`)
	d.adopt(`{"name": "a", "lid": [{"name": "n", "token": "quince_tart_91"}]}`)
	d.fail(`{"name": "b"}`, "hidden value in lid")
	d.expectSent(`[]`)

	d = newDepot(t, "PATCH", mergesDeep, optional("lid", api.Map, 0))
	d.show = showing(`{"lid": {"api_key": "t_91"}}`)
	d.adopt(`{"lid": {"port": "8080", "api_key": "quince_tart_91"}}`)
	d.apply(`{"lid": {"port": "8081"}}`)
	d.expectStored(`{"lid": {"port": "8081", "api_key": "quince_tart_91"}}`)

	// The user's own secret may be as short.
	d = newDepot(t, "PUT", overwrites, optional("lid", api.Map, 0))
	d.adopt(`{"lid": {"password": "4711"}}`)
	d.apply(`{"name": "b", "lid": {"password": "4711"}}`)
	d.expectStored(`{"name": "b", "lid": {"password": "4711"}}`)
}

func TestAShortSecretGoesBackOnlyIfTheServerNeedsIt(t *testing.T) {
	d := newDepot(t, "PUT", mergesTop, text("pin", api.Sensitive))
	d.show = showing(`{"pin": "quince-tart-"}`)
	d.adopt(`{"name": "a", "pin": "quince-tart-and-whipped-cream"}`)
	d.apply(`{"name": "b"}`)
	d.expectSent(`[{"name":"b"}]`)

	d = newDepot(t, "PUT", overwrites, text("pin", api.Sensitive))
	d.adopt(`{"name": "a", "pin": "quince"}`)
	d.apply(`{"name": "b"}`)
	d.expectStored(`{"name": "b", "pin": "quince"}`)

	makesUp := func(_, sent value.Object) value.Object { return value.Merge(object(`{"pin": "medlar"}`), sent) }
	d = newDepot(t, "PUT", makesUp, text("pin", api.Sensitive))
	d.adopt(`{"name": "a", "pin": "quince"}`)
	d.apply(`{"name": "b"}`)
	d.expectStored(`{"name": "b", "pin": "quince"}`)
}

func TestAnOrdinaryValueIsNoMask(t *testing.T) {
	const others = `"note": "*** keep ***", "state": "hidden", "stars": "***", "labels": {"token": "wait...", "seen": "redacted"}, "pin": "quince-tart"`
	stars := api.Attribute{Name: "stars", Is: api.Optional, Enum: []string{"*", "***"}}
	d := newDepot(t, "PUT", overwrites, text("note", 0), text("state", 0), stars, optional("labels", api.Map, 0), text("pin", api.Sensitive))
	d.adopt(`{"name": "a", ` + others + `}`)
	d.apply(`{"name": "b"}`)
	d.expectStored(`{"name": "b", ` + others + `}`)

	// The user's own secret may look like a hint.
	d.apply(`{"name": "b", "pin": "one...two"}`)
	d.apply(`{"name": "c", "pin": "one...two"}`)
	if len(d.sent) != 1 || d.stored["pin"] != "one...two" {
		t.Errorf("sent %s", value.JSON(d.sent))
	}
}

func TestAnUnchangedHiddenValueIsNotSentAgain(t *testing.T) {
	for name, one := range map[string]struct {
		attribute    api.Attribute
		given, shown string
	}{
		"never read": {text("lid", api.NeverRead), `"quince-tart"`, `null`},
		"masked":     {text("lid", api.Sensitive), `"quince-tart"`, `"******"`},
		"a list":     {optional("lid", api.List, 0, text("type", 0), text("value", api.Sensitive)), `[{"type": "t", "value": "quince-tart"}]`, `null`},
		"nested":     {optional("lid", api.Object, 0, text("user", 0), text("pin", api.Sensitive|api.NeverRead)), `{"user": "u", "pin": "quince-tart"}`, `{"pin": null}`},
	} {
		for _, method := range []string{"PUT", "PATCH"} {
			t.Run(name+" in a "+method, func(t *testing.T) {
				d := newDepot(t, method, mergesDeep, one.attribute)
				d.show = showing(`{"lid": ` + one.shown + `}`)
				sends := func(name, given string) bool {
					d.apply(`{"name": "` + name + `", "lid": ` + given + `}`)
					return strings.Contains(value.JSON(d.sent), "-tart")
				}
				sends("a", one.given)
				changed := strings.Replace(one.given, "quince", "medlar", 1)
				if sends("b", one.given) || !sends("b", changed) || sends("c", changed) {
					t.Errorf("sent %s", value.JSON(d.sent))
				}
				d.crate.Update[0].Overwrites = true
				if !sends("d", changed) {
					t.Error("an update that clears what it omits lacks it")
				}
			})
		}
	}
}

func TestAHiddenValueThatTheUpdateNeeds(t *testing.T) {
	stub.Run(t, "is sent once the server asks for it", func(t *testing.T) {
		d := newDepot(t, "PUT", overwrites, text("pin", api.Sensitive|api.NeverRead))
		d.refuse = func(sent value.Object) string { return map[bool]string{true: "invalid"}[sent["pin"] == nil] }
		d.apply(`{"name": "a", "pin": "quince-tart"}`)
		d.apply(`{"name": "b", "pin": "quince-tart"}`)
		d.expectStored(`{"name": "b", "pin": "quince-tart"}`)
	})
	stub.Run(t, "has to be configured", func(t *testing.T) {
		d := newDepot(t, "PUT", overwrites, text("pin", api.NeverRead|api.ClearedIfOmitted))
		d.adopt(`{"name": "a", "pin": "quince-tart"}`)
		d.fail(`{"name": "b"}`, "hidden value in pin")
		d.apply(`{"name": "b", "pin": "quince-tart"}`)
		d.apply(`{"name": "c", "pin": "quince-tart"}`)
		d.expectSent(`[{"name":"c","pin":"quince-tart"}]`)
	})
	stub.Run(t, "is put back when it is seen to be gone", func(t *testing.T) {
		d := newDepot(t, "PATCH", overwrites, text("pin", api.Sensitive), text("header", api.Sensitive))
		d.show = masking("pin")
		d.apply(`{"name": "a", "pin": "quince-tart"}`)
		d.stored["header"] = "set-by-hand"
		d.apply(`{"name": "b", "pin": "quince-tart"}`)
		d.expectStored(`{"name": "b", "pin": "quince-tart", "header": "set-by-hand"}`)
	})
	stub.Run(t, "fails the update if it cannot be put back", func(t *testing.T) {
		d := newDepot(t, "PATCH", overwrites, text("pin", api.Sensitive))
		d.show = masking("pin")
		d.adopt(`{"name": "a", "pin": "quince-tart"}`)
		d.fail(`{"name": "b"}`, "pin had a hidden value, which is gone")
	})
}

func TestAPatchDoesNotDeleteWhatItWithholds(t *testing.T) {
	d := newDepot(t, "PATCH", mergesDeep, optional("login", api.Object, 0, text("user", 0), text("pin", api.Sensitive)))
	d.crate.Update[0].Body, d.show = api.MergePatch, masking("login/pin")
	d.adopt(`{"login": {"user": "a", "pin": "quince-tart"}}`)
	d.apply(`{"login": {"user": "b"}}`)
	d.expectSent(`[{"login":{"user":"b"}}]`)
}

func TestOnlyTheRefusedUndeclaredPropertyIsDropped(t *testing.T) {
	for name, message := range map[string]func(sent value.Object, refused string) string{
		"named":   func(_ value.Object, refused string) string { return "unknown field " + refused },
		"unnamed": func(value.Object, string) string { return "bad request" },
		"quoted":  func(sent value.Object, _ string) string { return "cannot take " + value.JSON(sent) },
	} {
		for _, refused := range [][]string{{"owner"}, {"owner", "usage"}} {
			d := newDepot(t, "PUT", overwrites)
			d.adopt(`{"name": "a", "age": 3, "owner": "o", "usage": 5, "hooks": {"url": "u", "token": "***"}}`)
			d.refuse = func(sent value.Object) string {
				for _, property := range refused {
					if sent[property] != nil {
						return message(sent, property)
					}
				}
				return ""
			}
			switch {
			case len(refused) == 1:
				d.apply(`{"name": "b"}`)
				d.expectStored(`{"name": "b", "age": 3, "usage": 5, "hooks": {"url": "u"}}`)
			case name == "named":
				d.apply(`{"name": "b"}`)
				d.expectStored(`{"name": "b", "age": 3, "hooks": {"url": "u"}}`)
			default:
				d.fail(`{"name": "b"}`, "400")
			}
		}
	}
}
