package engine

import (
	"errors"
	"net/http"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
)

func TestAnObjectOnASecondServer(t *testing.T) {
	options := stub.Listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{}`)) }))
	options.Servers = map[string]transport.Server{"annex": {URL: options.Endpoint + "/annex"}, "jobs": {Unusable: "set jobs"}}
	options.Routes = []api.Route{{Method: "GET", Path: "/bins/{id}", Server: "annex"}, {Method: "GET", Path: "/jobs/{id}", Server: "jobs"}}
	client, err := transport.New(options)
	stub.ExpectError(t, err, "")
	e := New(&api.Provider{Check: &api.Call{Method: "GET", Path: "/me"}}, client)
	resource := func(path string) *api.Resource {
		return &api.Resource{Keys: []string{"id"}, Create: []api.Call{{Method: "POST", Path: path}}, Read: &api.Call{Method: "GET", Path: path + "/{id}"}}
	}

	// The endpoint's answer says nothing about the second server's setting.
	stub.ExpectError(t, e.ConfirmGone(t.Context(), resource("/tubs"), stub.Object(`{"id": "1"}`)), "")
	if err := e.ConfirmGone(t.Context(), resource("/bins"), stub.Object(`{"id": "1"}`)); !errors.Is(err, ErrUnconfirmable) {
		t.Errorf("got %v", err)
	}

	bin := resource("/bins")
	stub.ExpectError(t, e.MayManage(bin), "")
	bin.Create[0].Job = &api.Job{Poll: "/jobs/{id}"}
	stub.ExpectError(t, e.MayManage(bin), "GET /jobs/{id}: set jobs")
}
