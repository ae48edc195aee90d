package freeform

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

var (
	text       = &api.Attribute{}
	withMap    = &api.Attribute{Type: api.Object, Attributes: []api.Attribute{{Name: "name", Is: api.Required}, {Name: "env", Type: api.Map, Is: api.Optional, Elem: text}}}
	attributes = []api.Attribute{
		{Name: "flat", Type: api.Map, Is: api.Optional, Elem: text},
		{Name: "lists", Type: api.Map, Is: api.Optional, Elem: &api.Attribute{Type: api.List, Elem: text}},
		{Name: "maps", Type: api.Map, Is: api.Optional, Elem: &api.Attribute{Type: api.Map, Elem: text}},
		{Name: "free", Type: api.Dynamic, Is: api.Optional},
		{Name: "documents", Type: api.List, Is: api.Optional, Elem: &api.Attribute{Type: api.JSON}},
		{Name: "members", Type: api.Set, Is: api.Optional, Elem: withMap},
		{Name: "sites", Type: api.Map, Is: api.Optional, Elem: withMap},
		{Name: "tags", Type: api.Map, Is: api.Optional, Elem: text},
		{Name: "hidden", Type: api.Map, Is: api.Optional | api.Sensitive, Elem: text},
	}
)

func parse(t *testing.T, document string) value.Object {
	t.Helper()
	v, err := value.Parse(document)
	if err != nil {
		t.Fatal(document, err)
	}
	return value.Fields(v)
}

func TestWhatIsSplitMergesBack(t *testing.T) {
	for whole, want := range map[string]string{
		`{"flat":{"host":"h","client.secret":"s","token_url":"u","use_token":"false","password":""}}`: `{"flat.client.secret":"s"}`,
		`{"flat":{"database":"postgres://u:p@h/d","options":"{\"token\":\"t\"}"}}`:                    `{"flat.database":"postgres://u:p@h/d","flat.options":"{\"token\":\"t\"}"}`,
		`{"lists":{"a.password":["x","y"],"user":["u"]}}`:                                             `{"lists.a.password.0":"x","lists.a.password.1":"y"}`,
		`{"maps":{"a.b":{"c.token":"t"}}}`:                                                            `{"maps.a.b.c.token":"t"}`,
		`{"free":{"db":{"password":"p"},"tokens":["a"],"max_tokens":5000}}`:                           `{"free.db.password":"p","free.tokens.0":"a"}`,
		`{"free":{"db.password":"p","port":1}}`:                                                       `{"free.db\\.password":"p"}`,
		`{"free":{"db.password":"p","db.port":1}}`:                                                    `{"free.db.password":"p"}`,
		`{"free":{"credentials":{"type":"key","key":"k"},"meta":{"labels":{"token":"t"}}}}`:           `{"free.credentials.key":"k"}`,
		`{"free":[{"name":"API_KEY","value":"v"},{"name":"MODE","value":"m"}]}`:                       `{"free.0.value":"v"}`,
		`{"documents":["{\"a\":1}","{\"secret\":\"s\"}"]}`:                                            `{"documents.1.secret":"s"}`,
		`{"members":[{"name":"b","env":{"PWD":"p"}}],"sites":{"a.test":{"env":{"jwt":"j"}}}}`:         `{"members.b.env.PWD":"p","sites.a.test.env.jwt":"j"}`,
		`{"tags":{"token":"t"},"hidden":{"token":"t"}}`:                                               `{}`,
	} {
		plain, secrets := Split(attributes, parse(t, whole))
		if got := value.JSON(secrets); got != want {
			t.Errorf("%s gives %s", whole, got)
		}
		if _, left := Split(attributes, plain); len(left) > 0 {
			t.Errorf("%s keeps %v", whole, left)
		}
		if back := Merge(attributes, plain, secrets).Values; !value.Equal(back, parse(t, whole)) {
			t.Errorf("%s comes back as %s", whole, value.JSON(back))
		}
	}
}

func TestSplitUndoesAMergeAfterDrift(t *testing.T) {
	secrets := parse(t, `{"free.auth.user":"ivo","lists.pin":"1","tags.owner":"o"}`)
	merged := Merge(attributes, parse(t, `{"free":{"url":"ftp://u:p@h"},"lists":{},"tags":{}}`), secrets)
	drifted := parse(t, `{"free":{"url":"ftp://u:q@h","auth":{"user":"ivo"}},"lists":{"pin":["1"],"x":[]},"tags":{"owner":"o","y":"z"}}`)
	plain, found := Split(attributes, drifted, merged)
	if got := value.JSON(plain); got != `{"free":{"url":"ftp://u:q@h"},"lists":{"x":[]},"tags":{"y":"z"}}` || !value.Equal(found, secrets) {
		t.Error(got, found)
	}
}

func TestKeysThatLeadNowhere(t *testing.T) {
	plain := parse(t, `{"free":{"port":1,"list":[]},"documents":["{}"],"members":[{"name":"a"}]}`)
	for _, key := range []string{"flat", "flat.", "other.x", "free.port.x", "free.list.3", "free.list.x", "documents.2.x", "members.b.env.x", "members.a.name", "sites.a.env.x"} {
		if merged := Merge(attributes, plain, value.Object{key: "v"}); len(merged.Placed) > 0 || !value.Equal(merged.Values, plain) {
			t.Errorf("%s gives %s", key, value.JSON(merged.Values))
		}
	}
}

func TestAnUnknownSecretKeepsTheConfiguredText(t *testing.T) {
	plain := parse(t, `{"documents":["{ \"b\": 1 }"]}`)
	merged := Merge(attributes, plain, value.Object{"documents.0.token": value.Unknown})
	if back, _ := Split(attributes, merged.Values, merged); value.IsKnown(merged.Values) || !value.Equal(back, plain) {
		t.Error(merged.Values, back)
	}
}
