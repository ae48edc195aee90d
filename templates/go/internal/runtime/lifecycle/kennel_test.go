package lifecycle

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

const (
	dogsPath = "/yards/{yard}/dogs"
	dogs     = "/yards/north/dogs"
)

// kennel is a server of dogs in one yard, and a provider that is declared for it.
type kennel struct {
	t        *testing.T
	dog      *api.Resource
	provider *api.Provider
	memory   *reconcile.Memory
	server   transport.Options

	mutex sync.Mutex
	// byName makes the name a dog's key. Otherwise the server numbers them.
	byName bool
	stored map[string]value.Object
	serial int
	// absent is the status for what does not exist, if not 404.
	absent int
	// instead answers "METHOD /path" in the server's place, which is next.
	instead map[string]func(w http.ResponseWriter, next func(http.ResponseWriter))
	writes  []string
}

func newKennel(t *testing.T, key string) *kennel {
	item := dogsPath + "/{" + key + "}"
	k := &kennel{
		t: t, byName: key == "name", stored: map[string]value.Object{}, memory: &reconcile.Memory{},
		instead: map[string]func(http.ResponseWriter, func(http.ResponseWriter)){},
		dog: &api.Resource{
			Name: "dog", Keys: []string{"yard", key},
			Create: []api.Call{{Method: "POST", Path: dogsPath, Body: api.JSONBody}},
			Read:   &api.Call{Method: "GET", Path: item},
			Update: []api.Call{{Method: "PATCH", Path: item, Body: api.JSONBody}},
			Delete: &api.Call{Method: "DELETE", Path: item},
			Lists:  []api.Call{{Method: "GET", Path: dogsPath}},
			Attributes: []api.Attribute{
				{Name: "yard", Is: api.Required | api.InParentPath},
				{Name: "id", Is: api.Output},
				{Name: "name", Is: api.Required},
				{Name: "coat", Is: api.Optional},
			},
		},
	}
	k.provider = &api.Provider{
		Name: "kennel", Resources: []*api.Resource{k.dog}, Check: &api.Call{Method: "GET", Path: "/me"},
		DataSources: []*api.DataSource{
			{Read: api.Call{Method: "GET", Path: "/yards/{name}"}},
			{Read: api.Call{Method: "GET", Path: "/yards"}, Items: "items"},
		},
	}
	k.server = stub.Listen(t, k)
	return k
}

func (k *kennel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	route := r.Method + " " + r.URL.Path
	if r.Method != "GET" {
		k.writes = append(k.writes, route)
	}
	next := func(w http.ResponseWriter) {
		status, body := k.serve(r)
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	if answer := k.instead[route]; answer != nil {
		answer(w, next)
	} else {
		next(w)
	}
}

func (k *kennel) serve(r *http.Request) (int, any) {
	var sent value.Object
	_ = json.NewDecoder(r.Body).Decode(&sent)
	path := strings.TrimPrefix(r.URL.Path, "/v2")
	key, isItem := strings.CutPrefix(path, dogs+"/")
	switch {
	case path == "/me", path == "/yards/north":
		return 200, value.Object{"name": "north"}
	case path == "/yards":
		return 200, []any{}
	case path == dogs && r.Method == "GET":
		return 200, append([]value.Object{}, slices.Collect(maps.Values(k.stored))...)
	case path == dogs && (r.Method == "POST" || r.Method == "PUT"):
		return 201, k.add(sent)
	case !isItem || k.stored[key] == nil:
		return cmp.Or(k.absent, 404), nil
	case r.Method == "DELETE":
		delete(k.stored, key)
		return 200, nil
	}
	k.stored[key] = value.Merge(k.stored[key], sent)
	return 200, k.stored[key]
}

func (k *kennel) add(fields value.Object) value.Object {
	k.serial++
	key := fmt.Sprint(k.serial)
	if k.byName {
		key = value.Text(fields["name"])
	} else {
		fields = value.Merge(fields, value.Object{"id": key})
	}
	k.stored[key] = fields
	return fields
}

// answer makes a route give a status and a body, and do nothing.
func (k *kennel) answer(route string, status int, body string) {
	k.instead[route] = func(w http.ResponseWriter, _ func(http.ResponseWriter)) {
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, body)
	}
}

// divert makes a route give a status with a Location, after doing its work or instead of it.
func (k *kennel) divert(route string, works bool, status int, location string) {
	k.instead[route] = func(w http.ResponseWriter, next func(http.ResponseWriter)) {
		if works {
			next(httptest.NewRecorder())
		}
		w.Header().Set("Location", location)
		w.WriteHeader(status)
	}
}

// readFromList takes away the dog's own read.
func (k *kennel) readFromList() {
	k.dog.Read = &api.Call{Method: "GET", Path: dogsPath, Match: k.dog.Keys[1:]}
}

// run starts a run of the provider, which remembers nothing but private state.
func (k *kennel) run() *Object {
	client, err := transport.New(k.server)
	if err != nil {
		k.t.Fatal(err)
	}
	return &Object{Session: &Session{Engine: engine.New(k.provider, client)}, Resource: k.dog, Memory: k.memory}
}

// briefly bounds a step, so that one which waits in vain ends soon.
func (k *kennel) briefly() context.Context {
	ctx, cancel := context.WithTimeout(k.t.Context(), 1500*time.Millisecond)
	k.t.Cleanup(cancel)
	return ctx
}

func (k *kennel) createIn(run *Object, name string) (value.Object, error) {
	config := value.Object{"yard": "north", "name": name, "coat": "short"}
	return run.Create(k.briefly(), config, value.Merge(config, value.Object{"id": value.Unknown}))
}

func (k *kennel) create(name string) (value.Object, error) { return k.createIn(k.run(), name) }

func (k *kennel) mustCreate(name string) value.Object {
	k.t.Helper()
	state, err := k.create(name)
	if err != nil {
		k.t.Fatal(err)
	}
	k.writes = nil
	return state
}

// expectError checks that an error has these words or, with none, that there is no error.
func (k *kennel) expectError(err error, words string) {
	k.t.Helper()
	if (err != nil) != (words != "") || err != nil && !strings.Contains(err.Error(), words) {
		k.t.Fatalf("got the error %v, and wanted %q", err, words)
	}
}
