package lifecycle

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// clearsOnlyBy is a server that merges, and on which one JSON value clears the lid. It skips or refuses the others that might.
func (d *depot) clearsOnlyBy(clearing string, refuses bool) {
	isOther := func(sent value.Object) bool {
		v, has := sent["lid"]
		isBlank := true
		value.Leaves(v, func(leaf any) { isBlank = isBlank && value.IsEmpty(leaf) })
		return has && isBlank && value.JSON(v) != clearing
	}
	d.refuse = func(sent value.Object) string { return map[bool]string{true: "invalid"}[refuses && isOther(sent)] }
	d.update = func(stored, sent value.Object) value.Object {
		if v, has := sent["lid"]; isOther(sent) {
			sent = value.Merge(sent, value.Object{"lid": stored["lid"]})
		} else if has && value.JSON(v) == clearing {
			sent = value.Merge(sent, value.Object{"lid": nil})
		}
		return mergesDeep(stored, sent)
	}
}

func TestARemovalFindsTheOneWayThatClears(t *testing.T) {
	for _, one := range []struct {
		attribute    api.Attribute
		given, empty string
	}{
		{text("lid", 0), `"x"`, `""`},
		{api.Attribute{Name: "lid", Is: api.Optional, Format: api.Time}, `"2031-01-01T00:00:00Z"`, `""`},
		{optional("lid", api.List, 0), `["x"]`, `[]`},
		{optional("lid", api.Map, 0), `{"k": "v"}`, `{}`},
		{optional("lid", api.Dynamic, 0), `{"k": "v"}`, `{}`},
		{optional("lid", api.Object, 0, text("hinge", 0)), `{"hinge": "x"}`, `{}`},
	} {
		for _, method := range []string{"PUT", "PATCH"} {
			for _, traits := range []api.Trait{0, api.Nullable} {
				for _, clearing := range []string{"null", one.empty} {
					for _, refuses := range []bool{false, true} {
						stub.Run(t, one.given+" by "+clearing+" in a "+method, func(t *testing.T) {
							a := one.attribute
							a.Is |= traits
							d := newDepot(t, method, nil, a)
							d.clearsOnlyBy(clearing, refuses)
							d.apply(`{"name": "a", "lid": ` + one.given + `}`)
							d.apply(`{"name": "a"}`)
							d.expectStored(`{"name": "a"}`)
						})
					}
				}
			}
		}
	}
}

func TestSeveralRemovalsThatAreRefusedWithoutAName(t *testing.T) {
	d := newDepot(t, "PATCH", mergesDeep, text("lid", 0), text("note", 0))
	d.refuse = func(sent value.Object) string {
		return map[bool]string{true: "invalid"}[sent["lid"] == "" || sent["note"] == ""]
	}
	d.apply(`{"lid": "x", "note": "y"}`)
	d.apply(`{}`)
	d.expectStored(`{}`)
}

func TestAnEmptyValueThatIsSkippedGoesAsNull(t *testing.T) {
	for _, one := range [][3]any{{text("lid", 0), `"x"`, `""`}, {optional("lid", api.List, 0), `["x"]`, `[]`}} {
		synctest.Test(t, func(t *testing.T) {
			d := newDepot(t, "PATCH", nil, one[0].(api.Attribute))
			d.clearsOnlyBy("null", false)
			d.apply(`{"lid": ` + one[1].(string) + `}`)
			d.apply(`{"lid": ` + one[2].(string) + `}`)
			d.expectStored(`{}`)
		})
	}
}

func TestFalseAndZeroAreSentAndEchoed(t *testing.T) {
	for method, update := range map[string]func(_, _ value.Object) value.Object{"PUT": overwrites, "PATCH": mergesDeep} {
		d := newDepot(t, method, update, optional("open", api.Bool, 0), optional("weight", api.Integer, 0))
		d.adopt(`{"name": "a", "open": false, "weight": 0}`)
		d.apply(`{"name": "b"}`)
		d.expectSent(`[{"name":"b","open":false,"weight":0}]`)
		d.apply(`{"open": true, "weight": 4, "name": "b"}`)
		d.apply(`{"open": false, "weight": 0, "name": "b"}`)
		d.expectStored(`{"name": "b", "open": false, "weight": 0}`)
	}
}

func TestWhatIsTakenFromAMergedMapGoes(t *testing.T) {
	routes := optional("lid", api.Map, 0, text("host", 0), optional("port", api.Integer, 0), optional("headers", api.Map, 0))
	for name, one := range map[string]struct {
		attribute api.Attribute
		from, to  string
	}{
		"a key that is false":   {optional("lid", api.Dynamic, 0), `{"a": 1, "b": false}`, `{"a": 1}`},
		"a key that is empty":   {optional("lid", api.Map, 0), `{"a": "1", "b": ""}`, `{"a": "1"}`},
		"a key deep down":       {optional("lid", api.JSON, 0), `"{\"a\":{\"b\":1,\"c\":0}}"`, `"{\"a\":{\"b\":1}}"`},
		"an entry":              {routes, `{"a": {"host": "h"}, "b": {"host": "i"}}`, `{"a": {"host": "h"}}`},
		"a field of an entry":   {routes, `{"a": {"host": "h", "port": 81}}`, `{"a": {"host": "h"}}`},
		"a key within an entry": {routes, `{"a": {"headers": {"x": "1", "y": "2"}}}`, `{"a": {"headers": {"x": "1"}}}`},
	} {
		stub.Run(t, name, func(t *testing.T) {
			d := newDepot(t, "PATCH", mergesDeep, one.attribute)
			d.apply(`{"lid": ` + one.from + `}`)
			d.apply(`{"lid": ` + one.to + `}`)
			want := object(`{"lid": ` + one.to + `}`)
			if text, isText := want["lid"].(string); isText {
				want["lid"] = object(text)
			}
			if d.expectStored(value.JSON(want)); d.warnings != "" {
				t.Errorf("the warnings are %q", d.warnings)
			}
		})
	}
	stub.Run(t, "or is warned of", func(t *testing.T) {
		d := newDepot(t, "PATCH", mergesLid(skipsNull), optional("lid", api.Dynamic, 0))
		d.apply(`{"lid": {"a": 1, "b": false}}`)
		if d.apply(`{"lid": {"a": 1}}`); !strings.Contains(d.warnings, "lid still has a key") {
			t.Errorf("the warnings are %q", d.warnings)
		}
	})
}

func TestTheFieldsOfAFormerVariantGo(t *testing.T) {
	variant := func(name string, fields ...api.Attribute) api.Attribute {
		return optional(name, api.Object, api.Variant, append(fields, api.Attribute{Name: "kind", Is: api.Constant, Default: `"` + name + `"`})...)
	}
	variants := []api.Attribute{variant("ship", text("port", 0), text("note", 0)), variant("rail", text("yard", 0), text("note", 0))}
	for _, isNested := range []bool{false, true} {
		for server, prepare := range map[string]func(*depot){
			"overwrites":    func(d *depot) { d.update = overwrites },
			"merges":        func(*depot) {},
			"takes a patch": func(d *depot) { d.crate.Update[0].Body = api.MergePatch },
			"refuses a mix": func(d *depot) {
				d.refuse = func(sent value.Object) string {
					return map[bool]string{true: "invalid"}[strings.Contains(value.JSON(mergesDeep(d.stored, sent)), "port")]
				}
			},
		} {
			stub.Run(t, server, func(t *testing.T) {
				attributes, within := variants, func(text string) string { return text }
				if isNested {
					attributes = []api.Attribute{optional("route", api.Object, 0, variants...)}
					within = func(text string) string { return `{"route": ` + text + `}` }
				}
				d := newDepot(t, "PATCH", mergesDeep, attributes...)
				prepare(d)
				d.apply(within(`{"ship": {"port": "p", "note": "n"}}`))
				d.apply(within(`{"rail": {"yard": "y", "note": "n"}}`))
				d.expectStored(within(`{"kind": "rail", "yard": "y", "note": "n"}`))
			})
		}
	}
}

func TestAFormClearsWithAnEmptyField(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDepot(t, "PATCH", nil, text("note", api.Nullable), optional("tags", api.List, 0), optional("meta", api.Map, 0))
		d.crate.Update[0].Body = api.FormBody
		d.front(func(_ http.ResponseWriter, _ *http.Request, body []byte) bool {
			form, _ := url.ParseQuery(string(body))
			for name, texts := range form {
				var v any = texts[0]
				if v == "" {
					v = nil
				} else if name == "tags" {
					v = []any{v}
				}
				d.stored = mergesDeep(d.stored, value.Fields(value.Put(nil, strings.NewReplacer("[", "/", "]", "").Replace(name), v)))
			}
			return true
		})
		for _, config := range []string{`{"meta": {"a": "1"}}`, `{"meta": {"a": "1"}, "note": "", "tags": []}`} {
			d.apply(`{"note": "n", "tags": ["x"], "meta": {"a": "1", "b": "2"}}`)
			d.apply(config)
			d.expectStored(`{"meta": {"a": "1"}}`)
		}
	})
}

func TestAMaskedUpdateClearsWhatItNames(t *testing.T) {
	lid := optional("lid", api.Object, 0, text("hinge", 0), optional("weight", api.Integer, 0), text("seal", 0))
	d := newDepot(t, "PATCH", nil, lid, optional("open", api.Bool, 0), optional("meta", api.Map, 0), text("note", 0))
	d.crate.Update[0].Mask = &api.Param{Name: "mask"}
	d.front(func(_ http.ResponseWriter, r *http.Request, body []byte) bool {
		for name := range strings.SplitSeq(r.URL.Query().Get("mask"), ",") {
			d.stored[name] = object(string(body))[name]
		}
		return true
	})
	d.apply(`{"lid": {"hinge": "h", "weight": 2}, "open": true, "meta": {"a": "1", "b": "2"}}`)
	d.stored = mergesDeep(d.stored, object(`{"note": "theirs", "lid": {"seal": "wax"}}`))
	d.apply(`{"lid": {"hinge": "h"}, "meta": {"a": "1"}}`)
	d.expectStored(`{"lid": {"hinge": "h", "seal": "wax"}, "meta": {"a": "1"}, "note": "theirs"}`)
}

// withoutZeros is a document as a server has it that keeps no zero values.
func withoutZeros(stored value.Object) value.Object {
	kept := value.Object{}
	for name, v := range stored {
		if fields, isObject := v.(value.Object); isObject {
			v = withoutZeros(fields)
		}
		if !value.IsZero(v) {
			kept[name] = v
		}
	}
	return kept
}

// takesJSONPatch applies each patch by RFC 6902, and refuses the operations that it does not know.
func (d *depot) takesJSONPatch(ops ...string) (patches *[]string) {
	patches = &[]string{}
	d.crate.Update[0].Body = api.JSONPatch
	d.front(func(w http.ResponseWriter, _ *http.Request, body []byte) bool {
		*patches = append(*patches, string(body))
		operations, _ := jsonpatch.DecodePatch(body)
		patched, err := operations.Apply([]byte(value.JSON(d.update(nil, d.stored))))
		if err != nil || slices.ContainsFunc(operations, func(one jsonpatch.Operation) bool { return !slices.Contains(ops, one.Kind()) }) {
			w.WriteHeader(http.StatusConflict)
		} else {
			d.stored = object(string(patched))
		}
		return true
	})
	return patches
}

func TestAJSONPatchFitsTheMembersThatAreThere(t *testing.T) {
	lid := optional("lid", api.Object, 0, optional("weight", api.Integer, 0), optional("open", api.Bool, 0))
	tier := api.Attribute{Name: "tier", Type: api.Integer, Is: api.Optional, Wire: "plan/tier"}
	for name, one := range map[string]struct{ from, to, patch string }{
		"a zero that is absent": {`{"count": 0}`, `{"count": 5}`, `[{"op":"add","path":"/count","value":5}]`},
		"a value":               {`{"count": 4}`, `{"count": 0}`, `[{"op":"replace","path":"/count","value":0}]`},
		"an object of zeros":    {`{"lid": {"open": false}}`, `{"lid": {"open": true}}`, `[{"op":"add","path":"/lid","value":{"open":true}}]`},
		"a zero in an object":   {`{"lid": {"open": false, "weight": 1}}`, `{"lid": {"open": true, "weight": 1}}`, `[{"op":"add","path":"/lid/open","value":true}]`},
		"a removed zero":        {`{"count": 0, "name": "a"}`, `{"name": "b"}`, `[{"op":"replace","path":"/name","value":"b"}]`},
		"keys with / and ~": {`{"meta": {"a/b": "1", "c~d": "2"}}`, `{"meta": {"a/b": "3", "e/~": "4"}}`,
			`[{"op":"replace","path":"/meta/a~1b","value":"3"},{"op":"remove","path":"/meta/c~0d"},{"op":"add","path":"/meta/e~1~0","value":"4"}]`},
		"a field beside others is set":     {`{}`, `{"tier": 2}`, `[{"op":"add","path":"/plan/tier","value":2}]`},
		"a field beside others is removed": {`{"tier": 2}`, `{}`, `[{"op":"remove","path":"/plan/tier"}]`},
	} {
		stub.Run(t, name, func(t *testing.T) {
			d := newDepot(t, "PATCH", func(_, stored value.Object) value.Object { return withoutZeros(stored) },
				optional("count", api.Integer, 0), lid, optional("meta", api.Map, 0), tier)
			d.show = withoutZeros
			patches := d.takesJSONPatch("add", "replace", "remove")
			d.apply(one.from)
			d.stored = mergesDeep(d.stored, object(`{"plan": {"owner": "theirs"}}`))
			if d.apply(one.to); strings.Join(*patches, " ") != one.patch {
				t.Errorf("sent %s", *patches)
			}
		})
	}
}

func TestAJSONPatchTriesTheOtherOperation(t *testing.T) {
	// The read shows a default that the document lacks.
	d := newDepot(t, "PATCH", overwrites, optional("count", api.Integer, 0))
	d.show = func(stored value.Object) value.Object { return value.Merge(object(`{"count": 10}`), stored) }
	d.takesJSONPatch("add", "replace")
	d.apply(`{}`)
	d.apply(`{"count": 5}`)
	d.expectStored(`{"count": 5}`)

	d = newDepot(t, "PATCH", overwrites, text("note", 0))
	d.takesJSONPatch("replace")
	d.apply(`{"note": ""}`)
	d.apply(`{"note": "n"}`)
	d.expectStored(`{"note": "n"}`)
}

func TestAMergePatchLeavesTheObjectAroundARemovedField(t *testing.T) {
	d := newDepot(t, "PATCH", mergesDeep, api.Attribute{Name: "tier", Type: api.Integer, Is: api.Optional, Wire: "plan/tier"})
	d.crate.Update[0].Body = api.MergePatch
	d.apply(`{"tier": 2}`)
	d.stored = object(`{"plan": {"tier": 2, "owner": "theirs"}}`)
	d.apply(`{}`)
	d.expectStored(`{"plan": {"owner": "theirs"}}`)
}

func TestANumberThatIsKeptInFloatingPoint(t *testing.T) {
	third, nearlyOne := "0."+strings.Repeat("3", 150), "0."+strings.Repeat("9", 150)
	for _, one := range []struct {
		kind        api.Type
		given, kept string
		isSame      bool
	}{
		{api.Number, third, "0.3333333333333333", true},
		{api.Number, third, "0.33333334", true},
		{api.Number, third, "0.3333", false},
		{api.Number, nearlyOne, "1", true},
		{api.Number, "1.5", "1.50e0", true},
		{api.Number, "9007199254740993", "9.007199254740992e15", true},
		{api.Number, "16777217.5", "16777216", false},
		{api.Integer, "9007199254740993", "9007199254740992", false},
		{api.Dynamic, `{"a": [` + third + `, 0.3, ` + nearlyOne + `]}`, `{"a": [1.0, 0.3, 0.3333333333333333]}`, true},
	} {
		d := newDepot(t, "PATCH", mergesDeep, optional("lid", one.kind, 0))
		d.show = showing(`{"lid": ` + one.kept + `}`)
		if err := d.try(`{"lid": ` + one.given + `}`); err != nil || (d.warnings == "") != one.isSame {
			t.Errorf("%s, kept as %s, gave %v and the warnings %q", one.given, one.kept, err, d.warnings)
		}
		d.expectPlan(`{"lid": `+one.given+`}`, map[bool]string{true: "none", false: "update"}[one.isSame])
	}
}
