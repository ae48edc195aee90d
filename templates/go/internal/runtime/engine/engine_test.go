package engine

import (
	"context"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

type script = stub.Script

// rex is the address of the dog that most tests are about.
var rex = value.Object{"id": "1"}

// dog declares a resource whose key the server chooses, with any changes to it.
func dog(changes ...func(*api.Resource)) *api.Resource {
	r := &api.Resource{
		Name: "dog", Keys: []string{"id"},
		Create: []api.Call{{Method: "POST", Path: "/dogs", Body: api.JSONBody}},
		Read:   &api.Call{Method: "GET", Path: "/dogs/{id}"},
		Update: []api.Call{{Method: "PATCH", Path: "/dogs/{id}", Body: api.JSONBody}},
		Delete: &api.Call{Method: "DELETE", Path: "/dogs/{id}"},
		Lists:  []api.Call{{Method: "GET", Path: "/dogs"}},
		Attributes: []api.Attribute{
			{Name: "id", Is: api.Output}, {Name: "name", Is: api.Required}, {Name: "status", Is: api.Output},
		},
	}
	for _, change := range changes {
		if change != nil {
			change(r)
		}
	}
	return r
}

func start(t *testing.T, r *api.Resource, lines ...string) (*Engine, *stub.Server) {
	t.Helper()
	server := stub.Serve(t, lines...)
	return New(&api.Provider{Resources: []*api.Resource{r}}, server.Client), server
}

// expired is a context in which nothing can wait.
func expired(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

// bounded ends a wait that should not have begun.
func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func TestWritesWithOneMutexDoNotOverlap(t *testing.T) {
	r := dog(func(r *api.Resource) { r.Mutex = "yard {yard}" })
	e, _ := start(t, r)
	north := value.Object{"yard": "north"}
	unlock, err := e.Lock(bounded(t), r, north)
	stub.ExpectError(t, err, "")

	_, err = e.Lock(expired(t), r, north)
	stub.ExpectError(t, err, "waiting for another write")
	_, err = e.Lock(bounded(t), r, value.Object{"yard": "south"})
	stub.ExpectError(t, err, "")
	unlock()
	_, err = e.Lock(bounded(t), r, north)
	stub.ExpectError(t, err, "")
}

func TestOnlyCreatesOfOneObjectWaitForEachOther(t *testing.T) {
	r := dog()
	e, _ := start(t, r)
	for _, at := range []value.Object{rex, {"id": "2"}, {"id": value.Unknown}, {"id": value.Unknown}} {
		_, err := e.LockObject(bounded(t), r, at)
		stub.ExpectError(t, err, "")
	}
	_, err := e.LockObject(expired(t), r, rex)
	stub.ExpectError(t, err, "waiting for another write")
}
