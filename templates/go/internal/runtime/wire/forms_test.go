package wire

import (
	"slices"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

func fieldsIn(t *testing.T, text string) value.Object {
	t.Helper()
	parsed, err := value.Parse(text)
	if err != nil {
		t.Fatal(text, err)
	}
	return value.Fields(parsed)
}

func TestAValueHasItsOwnFormOnTheWire(t *testing.T) {
	keyed := api.Attribute{Type: api.List, Format: api.Keyed, Key: "name", Elem: &api.Attribute{Type: api.Object, Attributes: []api.Attribute{
		{Name: "name", Is: api.Required}, {Name: "size", Is: api.Optional},
	}}}
	for _, test := range []struct {
		attribute   api.Attribute
		state, wire string
	}{
		{api.Attribute{Format: api.EpochSeconds}, `"2001-09-09T01:46:40Z"`, `1000000000`},
		{api.Attribute{Format: api.EpochMillis}, `"1969-12-31T23:59:58.999Z"`, `-1001`},
		{api.Attribute{Format: api.LocalTime}, `"2030-01-02T03:04:05Z"`, `"2030-01-02T03:04:05"`},
		{api.Attribute{Format: api.Time}, `"never"`, `"never"`},
		{api.Attribute{Format: api.Scalar}, `"true"`, `true`},
		{api.Attribute{Format: api.Scalar}, `"007"`, `"007"`},
		{api.Attribute{Format: api.IntegerOrText}, `"80"`, `80`},
		{api.Attribute{Format: api.IntegerOrText}, `"1.5"`, `"1.5"`},
		{api.Attribute{Format: api.BoolOrText}, `"1"`, `"1"`},
		{api.Attribute{Related: "people", Pick: "id"}, `"7"`, `{"type": "people", "id": "7"}`},
		{keyed, `[{"name": "a", "size": "s"}, {"name": "b"}]`, `{"a": {"size": "s"}, "b": {}}`},
	} {
		test.attribute.Name, test.attribute.Is = "v", api.Optional
		attributes, state, wire := []api.Attribute{test.attribute}, fieldsIn(t, `{"v": `+test.state+`}`), fieldsIn(t, `{"v": `+test.wire+`}`)
		if sent, read := Encode(attributes, state, ForCreate), Decode(attributes, wire, nil); !value.Equal(sent, wire) || !value.Equal(read, state) {
			t.Errorf("%s is sent as %s, and %s is read as %s", test.state, value.JSON(sent), test.wire, value.JSON(read))
		}
	}
}

func TestEachRequestCarriesItsOwnFields(t *testing.T) {
	attributes := []api.Attribute{
		{Name: "made", Is: api.Optional | api.CreateOnly}, {Name: "later", UpdateAs: "edit/later", Is: api.Optional | api.UpdateOnly},
		{Name: "parent", Is: api.Required | api.InParentPath}, {Name: "id", Is: api.Output}, {Name: "etag", Is: api.Output | api.Echoed},
		{Name: "kind", Is: api.Constant, Default: `"box"`}, {Name: "note", Is: api.Optional | api.OmitEmpty},
		{Name: "tags", Type: api.List, Is: api.Optional | api.CreateOnly | api.SendEmpty, Elem: &api.Attribute{}},
	}
	values := fieldsIn(t, `{"made": "m", "later": "l", "parent": "p", "id": "i", "etag": "e", "note": ""}`)
	for purpose, want := range map[Purpose]string{ForCreate: `{"kind":"box","made":"m","tags":[]}`, ForUpdate: `{"edit":{"later":"l"},"etag":"e","kind":"box"}`} {
		if got := value.JSON(Encode(attributes, values, purpose)); got != want {
			t.Errorf("got %s, and wanted %s", got, want)
		}
	}
}

func TestPropertiesThatTheSpecLacksCanBeSentBack(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := r.Attributes(3)
		document := Encode(attributes, r.Values(attributes), ForUpdate)
		known := slices.DeleteFunc(attributes, func(api.Attribute) bool { return r.IntN(2) == 0 })
		if back := Encode(known, DecodeAll(known, document, nil), ForUpdate); !value.Equal(back, document) {
			r.Fatalf("%s goes back as %s", value.JSON(document), value.JSON(back))
		}
	})
}

func TestTheVariantThatAnAnswerShows(t *testing.T) {
	variant := func(name, own string) api.Attribute {
		return api.Attribute{Name: name, Type: api.Object, Is: api.Optional | api.Variant, Attributes: []api.Attribute{
			{Name: "type", Is: api.Constant, Default: value.JSON(name)}, {Name: "size", Is: api.Optional}, {Name: own, Is: api.Optional},
		}}
	}
	attributes := []api.Attribute{variant("disk", "path"), variant("cloud", "bucket")}
	for _, test := range []struct{ answer, last, want string }{
		{`{"type": "Cloud", "path": "p", "size": "s"}`, `{"disk": {}}`, `{"cloud": {"size": "s"}}`},
		{`{"bucket": "b", "size": "s"}`, `{}`, `{"cloud": {"bucket": "b", "size": "s"}}`},
		{`{"size": "s"}`, `{"cloud": {}}`, `{"cloud": {"size": "s"}}`},
		{`{"type": "tape", "size": "s"}`, `{}`, `{}`},
	} {
		if got := Decode(attributes, fieldsIn(t, test.answer), fieldsIn(t, test.last)); !value.Equal(got, fieldsIn(t, test.want)) {
			t.Errorf("%s is read as %s", test.answer, value.JSON(got))
		}
	}
}

func TestAReferenceIsReadInTheFormThatItWasGivenIn(t *testing.T) {
	attributes := []api.Attribute{{Name: "owner", Is: api.Optional, Pick: "id"}}
	for last, want := range map[any]string{nil: "7", "7": "7", "ann": "ann", "bob": "7"} {
		if got := Decode(attributes, fieldsIn(t, `{"owner": {"id": 7, "login": "ann"}}`), value.Object{"owner": last}); got["owner"] != want {
			t.Errorf("after %v it is %v", last, got["owner"])
		}
	}
}

func TestSecretsAreFoundAtAnyDepth(t *testing.T) {
	pin := api.Attribute{Name: "pin", Wire: "lock/code", Is: api.Optional | api.Sensitive}
	attributes := []api.Attribute{
		{Name: "name", Is: api.Optional},
		{Name: "doors", Type: api.List, Is: api.Optional, Elem: &api.Attribute{Type: api.Object, Attributes: []api.Attribute{pin}}},
		{Name: "vault", Type: api.JSON, Is: api.Optional | api.Sensitive},
	}
	values := fieldsIn(t, `{"name": "n", "doors": [{"pin": "a"}, {"pin": ""}], "vault": "[\"b\",true]"}`)
	if got := Secrets(attributes, values); !slices.Equal(got, []string{"a", `["b",true]`, "b"}) {
		t.Errorf("the secrets are %q", got)
	}
	if got := slices.Compact(SecretFields(attributes)); !slices.Equal(got, []string{"code", "vault"}) {
		t.Errorf("their fields are %q", got)
	}
}
