package snapshot

import (
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// sign is a server of one object, which is nil while there is none.
type sign struct {
	stored value.Object
	// takes reports whether an update can give a field this value.
	takes  func(v any) bool
	writes int
}

func (s *sign) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var sent value.Object
	_ = json.NewDecoder(r.Body).Decode(&sent)
	if r.Method != "GET" {
		s.writes++
	}
	switch {
	case r.Method == "POST":
		s.stored = sent
	case s.stored == nil:
		w.WriteHeader(http.StatusNotFound)
	case r.Method == "DELETE":
		s.stored = nil
	}
	for name, v := range sent {
		if r.Method == "PATCH" && s.takes(v) {
			s.stored[name] = v
		}
	}
	_, _ = io.WriteString(w, value.JSON(s.stored))
}

func TestRestore(t *testing.T) {
	const absent, plain, kind, rude = `null`, `{"name": "a"}`, `{"name": "a", "motto": "hi"}`, `{"name": "a", "motto": "go"}`
	all, noNull, none := func(any) bool { return true }, func(v any) bool { return v != nil }, func(any) bool { return false }
	for name, test := range map[string]struct {
		before, changed string
		takes           func(any) bool
		after, fails    string
	}{
		"leaves what has not changed": {kind, kind, all, kind, ""},
		"or was never made":           {absent, absent, all, absent, ""},
		"puts a value back":           {kind, rude, all, kind, ""},
		"deletes what was not there":  {absent, rude, all, absent, ""},
		"makes again what has gone":   {kind, absent, all, kind, ""},
		"clears with null":            {plain, rude, all, plain, ""},
		"or else with an empty value": {plain, rude, noNull, `{"name": "a", "motto": ""}`, ""},
		"says what it could not undo": {kind, rude, none, rude, "did not take back its motto"},
	} {
		stub.Run(t, name, func(t *testing.T) {
			r := &api.Resource{
				Name: "sign", Keys: []string{"name"},
				Create:     []api.Call{{Method: "POST", Path: "/signs", Body: api.JSONBody}},
				Read:       &api.Call{Method: "GET", Path: "/signs/{name}"},
				Update:     []api.Call{{Method: "PATCH", Path: "/signs/{name}", Body: api.MergePatch}},
				Delete:     &api.Call{Method: "DELETE", Path: "/signs/{name}"},
				Attributes: []api.Attribute{{Name: "name", Is: api.Required | api.CreateOnly}, {Name: "motto", Is: api.Optional}},
			}
			server := &sign{stored: stub.Object(test.before), takes: test.takes}
			client, err := transport.New(stub.Listen(t, server))
			stub.ExpectError(t, err, "")
			o := &lifecycle.Object{Session: &lifecycle.Session{Engine: engine.New(&api.Provider{}, client)}, Resource: r, Memory: &reconcile.Memory{}}

			taken, err := Take(t.Context(), o, value.Object{"name": "a"})
			stub.ExpectError(t, err, "")
			server.stored = stub.Object(test.changed)
			stub.ExpectError(t, taken.Restore(t.Context(), o), test.fails)
			stub.ExpectJSON(t, server.stored, test.after)
			if test.before == test.changed && server.writes > 0 {
				t.Error("it wrote to an object that had not changed")
			}
		})
	}
}
