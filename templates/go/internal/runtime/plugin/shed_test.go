package plugin

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// shed is a server of one tool, and a provider that is declared for it.
type shed struct {
	t        *testing.T
	tool     *api.Resource
	provider *api.Provider
	hooks    hook.Provider

	// stored is nil while there is no tool. An update sets the fields that it has, or with a PUT all of them.
	stored value.Object
	// show, if set, gives the fields that a read has over the stored ones.
	show func(stored value.Object) value.Object
	// instead answers the requests of a method in the server's place.
	instead map[string]http.HandlerFunc
	// sent is the body of the latest write.
	sent value.Object
}

func newShed(t *testing.T, attributes ...api.Attribute) *shed {
	tool := &api.Resource{
		Name: "tool", Keys: []string{"id"},
		Create:     []api.Call{{Method: "POST", Path: "/tools", Body: api.JSONBody}},
		Read:       &api.Call{Method: "GET", Path: "/tools/{id}"},
		Update:     []api.Call{{Method: "PATCH", Path: "/tools/{id}", Body: api.JSONBody}},
		Delete:     &api.Call{Method: "DELETE", Path: "/tools/{id}"},
		Lists:      []api.Call{{Method: "GET", Path: "/tools"}},
		Attributes: slices.Concat([]api.Attribute{{Name: "id", Is: api.Output}}, attributes),
	}
	return &shed{t: t, tool: tool, provider: &api.Provider{Name: "shed", Resources: []*api.Resource{tool}}, instead: map[string]http.HandlerFunc{}}
}

var (
	toolName         = api.Attribute{Name: "name", Is: api.Optional}
	secretsAttribute = api.Attribute{Name: "secret_values", Type: api.Map, Is: api.Optional | api.URLOnly | api.NeverRead | api.Mirrored | api.Sensitive | api.Managing, Elem: &api.Attribute{}}
)

func stringMap(name string, is api.Trait) api.Attribute {
	return api.Attribute{Name: name, Type: api.Map, Is: is, Elem: &api.Attribute{}}
}

func (s *shed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if answer := s.instead[r.Method]; answer != nil {
		answer(w, r)
		return
	}
	if body, _ := io.ReadAll(r.Body); len(body) > 0 {
		s.sent = stub.Object(string(body))
	}
	switch isList := r.URL.Path == "/tools"; {
	case r.Method == "POST":
		s.stored = s.sent
	case isList && s.stored == nil:
		_, _ = io.WriteString(w, "[]")
		return
	case isList:
		_ = json.NewEncoder(w).Encode([]any{s.shown()})
		return
	case s.stored == nil || r.URL.Path != "/tools/t1":
		w.WriteHeader(http.StatusNotFound)
		return
	case r.Method == "PUT":
		s.stored = s.sent
	case r.Method == "PATCH":
		s.stored = value.Merge(s.stored, s.sent)
	case r.Method == "DELETE":
		s.stored = nil
		return
	}
	_ = json.NewEncoder(w).Encode(s.shown())
}

func (s *shed) shown() value.Object {
	shown := value.Merge(s.stored, value.Object{"id": "t1"})
	if s.show != nil {
		return value.Merge(shown, s.show(s.stored))
	}
	return shown
}

func (s *shed) refuse(method string, status int, body string) {
	s.instead[method] = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// start runs the provider with a provider block, and returns the tool's block.
func (s *shed) start(settings string) *block {
	s.t.Helper()
	return connected(s.t, s.provider, &s.hooks, s, settings).resource("shed_tool")
}

// made returns the block of a tool that has been created.
func (s *shed) made(config string) *block {
	s.t.Helper()
	tool := s.start(`{}`)
	tool.settle(config)
	return tool
}

// rerun starts the provider again, as it is declared now, with what an earlier run stored.
func (s *shed) rerun(earlier *block, settings string) *block {
	s.t.Helper()
	tool := s.start(settings)
	tool.state, tool.private, tool.identity = earlier.state, earlier.private, earlier.identity
	return tool
}

func (s *shed) expectStored(want string) {
	s.t.Helper()
	stub.ExpectJSON(s.t, s.stored, want)
}
