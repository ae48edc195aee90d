package lifecycle

import (
	"strings"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

type script = stub.Script

// scripted gives a resource a server that answers from a script.
func scripted(t *testing.T, r *api.Resource, lines ...string) (*Object, *stub.Server) {
	t.Helper()
	server := stub.Serve(t, lines...)
	session := &Session{Engine: engine.New(&api.Provider{Name: "farm", Resources: []*api.Resource{r}}, server.Client)}
	return &Object{Session: session, Resource: r, Memory: &reconcile.Memory{}}, server
}

// declare makes a resource with the usual calls on a collection, and one of its attributes as the last key.
func declare(collection, key string, attributes ...api.Attribute) *api.Resource {
	item := collection + "/{" + key + "}"
	r := &api.Resource{
		Name:       "thing",
		Create:     []api.Call{{Method: "POST", Path: collection, Body: api.JSONBody}},
		Read:       &api.Call{Method: "GET", Path: item},
		Update:     []api.Call{{Method: "PATCH", Path: item, Body: api.MergePatch}},
		Delete:     &api.Call{Method: "DELETE", Path: item},
		Attributes: attributes,
	}
	for _, a := range attributes {
		if a.Has(api.Parent) || a.Name == key {
			r.Keys = append(r.Keys, a.Name)
		}
	}
	return r
}

var (
	serial   = api.Attribute{Name: "id", Is: api.Output}
	named    = api.Attribute{Name: "name", Is: api.Required}
	inBarn   = api.Attribute{Name: "barn", Is: api.Required | api.InParentPath}
	versions = api.Attribute{Name: "version", Is: api.Output | api.Echoed | api.Volatile}
)

// planAndApply takes the object from a state, or from nothing, to a configuration.
func planAndApply(t *testing.T, o *Object, config string, prior value.Object) (value.Object, error) {
	t.Helper()
	proposal, err := o.Plan(t.Context(), object(config), prior)
	if err != nil || len(proposal.Replace) > 0 {
		t.Fatalf("the plan replaces for %v (%v)", proposal.Replace, err)
	}
	if prior == nil {
		return o.Create(t.Context(), object(config), proposal.Values)
	}
	return o.Update(t.Context(), object(config), proposal.Values, prior)
}

func expectWrites(t *testing.T, server *stub.Server, want ...string) {
	t.Helper()
	if server.Writes() != strings.Join(want, "\n") {
		t.Errorf("sent:\n%s", server.Writes())
	}
}

func TestAnObjectThatWasMadeIsInStateWhateverFailsNext(t *testing.T) {
	const made, read = `POST /cows -> 201 {"id": "1"}`, `GET /cows/1 -> 200 {"id": "1", "name": "a"}`
	for name, test := range map[string]struct {
		script script
		fails  string
	}{
		"its job":             {script{`POST /cows -> 201 Operation-Location=/jobs/j1 {"id": "1"}`, `GET /jobs/j1 -> 200 {"status": "failed"}`}, "saved as tainted"},
		"its read":            {script{made, `GET /cows/1 -> 500`}, "saved as tainted"},
		"its status":          {script{made, `GET /cows/1 -> 200 {"id": "1", "name": "a", "status": "ill"}`}, "saved as tainted"},
		"the update after it": {script{made, read, `PATCH /cows/1 -> 403`}, "saved as tainted"},
		"or if it shows late": {script{made, `GET /cows/1 -> 404`, read, `PATCH /cows/1 -> 204`, `GET /cows/1 -> 200 {"id": "1", "name": "a", "bell": "b"}`}, ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			r := declare("/cows", "id", serial, named, text("bell", api.UpdateOnly))
			r.Status = &api.Status{At: "status", Failed: []string{"ill"}}
			o, server := scripted(t, r, test.script...)
			state, err := planAndApply(t, o, `{"name": "a", "bell": "b"}`, nil)
			stub.ExpectError(t, err, test.fails)
			if state["id"] != "1" || !value.IsKnown(state) || strings.Count(server.Writes(), "POST") != 1 {
				t.Errorf("state %v after %s", state, server.Writes())
			}
		})
	}
}

func TestASecretThatOnlyTheCreateReturnsStaysInState(t *testing.T) {
	for _, shown := range []string{``, `, "pin": "******"`, `, "pin": "…tart"`} {
		o, _ := scripted(t, declare("/cows", "id", serial, named, api.Attribute{Name: "pin", Is: api.Output | api.Sensitive}),
			`POST /cows -> 201 {"id": "1", "pin": "quince-tart"}`, `GET /cows/1 -> 200 {"id": "1", "name": "a"`+shown+`}`)
		state, err := planAndApply(t, o, `{"name": "a"}`, nil)
		stub.ExpectError(t, err, "")
		state, err = o.Refresh(t.Context(), state)
		stub.ExpectError(t, err, "")
		stub.ExpectJSON(t, state, `{"id": "1", "name": "a", "pin": "quince-tart"}`)
	}
}

func TestAFailedUpdateSavesOnlyWhatWasTaken(t *testing.T) {
	r := declare("/cows", "id", serial, named, text("bell", 0))
	r.Update = append(r.Update, api.Call{Method: "PUT", Path: "/cows/{id}/bell", Body: api.JSONBody, Only: []string{"bell"}})
	const before = `{"id": "1", "name": "a", "bell": "tin"}`
	o, server := scripted(t, r, `GET /cows/1 -> 200 `+before, `PATCH /cows/1 -> 204`,
		`GET /cows/1 -> 200 {"id": "1", "name": "b", "bell": "tin"}`, `PUT /cows/1/bell -> 403`)
	state, err := planAndApply(t, o, `{"name": "b", "bell": "brass"}`, object(before))
	stub.ExpectError(t, err, "403")
	stub.ExpectJSON(t, state, `{"id": "1", "name": "b", "bell": "tin"}`)
	expectWrites(t, server, `PATCH /cows/1 {"name":"b"}`, `PUT /cows/1/bell {"bell":"brass"}`)
}

func TestStateHasTheNameThatARenameLeft(t *testing.T) {
	const atOld, atNew = `GET /cows/a -> 200 {"name": "a"}`, `GET /cows/b -> 200 {"name": "b"}`
	for name, test := range map[string]struct {
		script      script
		want, fails string
	}{
		"it worked":                 {script{atOld, `PATCH /cows/a -> 204`, atNew}, "b", ""},
		"it was refused":            {script{atOld, `PATCH /cows/a -> 409`, atNew}, "a", "409"},
		"its answer was lost":       {script{atOld, `PATCH /cows/a -> 504`, `GET /cows/a -> 404`, atNew}, "b", "504"},
		"it was lost itself":        {script{atOld, `PATCH /cows/a -> 504`}, "a", "504"},
		"another has the new name":  {script{atOld, `PATCH /cows/a -> 504`, atNew}, "a", "504"},
		"its job failed":            {script{atOld, `PATCH /cows/a -> 202 Location=/jobs/j1`, `GET /jobs/j1 -> 200 {"status": "failed"}`}, "a", "not renamed"},
		"it worked, and reads fail": {script{atOld, `PATCH /cows/a -> 204`, `GET /cows/a -> 404`, `GET /cows/b -> 500`}, "b", "500"},
	} {
		t.Run(name, func(t *testing.T) {
			o, _ := scripted(t, declare("/cows", "name", named), test.script...)
			state, err := planAndApply(t, o, `{"name": "b"}`, object(`{"name": "a"}`))
			if stub.ExpectError(t, err, test.fails); state["name"] != test.want {
				t.Error(state)
			}
		})
	}
}

func TestAnotherParentReplacesAndARenamedOneDoesNot(t *testing.T) {
	const here, there = `GET /barns/old/cows/1 -> `, `GET /barns/new/cows/1 -> `
	const cow = `200 {"id": "1", "name": "a"}`
	for name, test := range map[string]struct {
		script        script
		isPlanned     bool
		action, fails string
	}{
		"the same plan renames it":     {script{here + cow}, true, "update", ""},
		"it was renamed by hand":       {script{there + cow}, false, "update", ""},
		"its old name leads there":     {script{here + `301 Location=/barns/new/cows/1`, there + cow}, false, "update", ""},
		"it is another":                {script{here + cow}, false, "replace", ""},
		"it is another, with that key": {script{here + cow, there + cow}, false, "replace", ""},
		"the server cannot say":        {script{here + `500`}, false, "", "cannot tell"},
	} {
		t.Run(name, func(t *testing.T) {
			o, _ := scripted(t, declare("/barns/{barn}/cows", "id", inBarn, serial, named), test.script...)
			if test.isPlanned {
				barn := &Object{Session: o.Session, Resource: declare("/barns", "name", named), Memory: &reconcile.Memory{}}
				_, err := barn.Plan(t.Context(), object(`{"name": "new"}`), object(`{"name": "old"}`))
				stub.ExpectError(t, err, "")
			}
			proposal, err := o.Plan(t.Context(), object(`{"barn": "new", "name": "a"}`), object(`{"barn": "old", "id": "1", "name": "a"}`))
			if stub.ExpectError(t, err, test.fails); (len(proposal.Replace) > 0) != (test.action == "replace") {
				t.Errorf("the plan replaces for %v", proposal.Replace)
			}
		})
	}
}

func TestAChildIsDeletedWhereItsParentWasRenamedTo(t *testing.T) {
	for name, test := range map[string]struct {
		placed int64
		want   string
	}{
		"since the child was placed":                   {1, "DELETE /barns/new/cows/1"},
		"but not before, when the name was that one's": {3, "DELETE /barns/old/cows/1"},
	} {
		t.Run(name, func(t *testing.T) {
			o, server := scripted(t, declare("/barns/{barn}/cows", "id", inBarn, serial), test.want+" -> 204")
			o.Memory.Placed = test.placed
			o.renames.note(reconcile.Rename{From: "/barns/old", To: "/barns/new", At: 2})
			stub.ExpectError(t, o.Delete(t.Context(), object(`{"barn": "old", "id": "1"}`)), "")
			expectWrites(t, server, test.want)
		})
	}
}

func TestAWriteThatLosesARaceStartsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const state = `{"id": "1", "name": "a", "version": "1"}`
		reads := script{`GET /cows/1 -> 200 {"id": "1", "name": "a", "version": "2"}`, `GET /cows/1 -> 200 {"id": "1", "name": "a", "version": "3"}`}
		r := declare("/cows", "id", serial, named, versions)
		r.Delete.Params = []api.Param{{Name: "v", From: "version"}}

		o, server := scripted(t, r, append(reads, `PATCH /cows/1 -> 409`, `PATCH /cows/1 -> 204`, `GET /cows/1 -> 200 {"id": "1", "name": "b", "version": "4"}`)...)
		updated, err := planAndApply(t, o, `{"name": "b"}`, object(state))
		stub.ExpectError(t, err, "")
		stub.ExpectJSON(t, updated, `{"id": "1", "name": "b", "version": "4"}`)
		expectWrites(t, server, `PATCH /cows/1 {"name":"b","version":"2"}`, `PATCH /cows/1 {"name":"b","version":"3"}`)

		o, server = scripted(t, r, reads[0], `PATCH /cows/1 -> 409`)
		_, err = planAndApply(t, o, `{"name": "b"}`, object(state))
		stub.ExpectError(t, err, "409")
		expectWrites(t, server, `PATCH /cows/1 {"name":"b","version":"2"}`)

		o, server = scripted(t, r, append(reads, `DELETE /cows/1?v=2 -> 412`, `DELETE /cows/1?v=3 -> 204`, `GET /cows/1 -> 404`)...)
		stub.ExpectError(t, o.Delete(t.Context(), object(state)), "")
		expectWrites(t, server, `DELETE /cows/1?v=2`, `DELETE /cows/1?v=3`)
	})
}

func TestTheParentsThatAreSetChooseTheCreate(t *testing.T) {
	r := declare("/cows", "id", serial, named)
	for _, parent := range []string{"barn", "field"} {
		r.Attributes = append(r.Attributes, text(parent, api.InParentPath))
		r.Create = append(r.Create, api.Call{Method: "POST", Path: "/" + parent + "s/{" + parent + "}/cows", Body: api.JSONBody})
	}
	for config, path := range map[string]string{`{"name": "a"}`: "/cows", `{"name": "a", "field": "f"}`: "/fields/f/cows"} {
		o, server := scripted(t, r, "POST "+path+` -> 201 {"id": "1"}`, `GET /cows/1 -> 200 {"id": "1", "name": "a"}`)
		_, err := planAndApply(t, o, config, nil)
		stub.ExpectError(t, err, "")
		expectWrites(t, server, "POST "+path+` {"name":"a"}`)
	}
	o, _ := scripted(t, r)
	_, err := o.Plan(t.Context(), object(`{"name": "a", "barn": "b", "field": "f"}`), nil)
	stub.ExpectError(t, err, "do not match any of the object")
}

func TestASharedSetting(t *testing.T) {
	attributes := []api.Attribute{text("barn", api.Shared|api.Parent)}
	for name, test := range map[string]struct {
		config, prior any
		shared        map[string]string
		want          any
		fails         string
	}{
		"is the resource's own":      {"own", "old", map[string]string{"barn": "shared"}, "own", ""},
		"or else the provider's":     {nil, "old", map[string]string{"barn": "shared"}, "shared", ""},
		"or else stays as it is":     {nil, "old", nil, "old", ""},
		"or else says how to set it": {nil, nil, nil, nil, "FARM_BARN"},
	} {
		t.Run(name, func(t *testing.T) {
			o, _ := scripted(t, &api.Resource{})
			o.Shared = test.shared
			config, err := o.WithShared(attributes, value.Object{"barn": test.config}, value.Object{"barn": test.prior})
			if stub.ExpectError(t, err, test.fails); config["barn"] != test.want {
				t.Error(config)
			}
		})
	}
}

func TestInvokeGivesAllThatIsNeededToRevoke(t *testing.T) {
	for answer, want := range map[string]struct{ result, fails string }{
		`201 {"id": "1"}`: {`{"id": "1", "name": "a"}`, ""},
		`201 Operation-Location=/jobs/j1 {"id": "1"}`: {`{"id": "1", "name": "a"}`, "failed"},
		`201 {}`: {`null`, "cannot be revoked"},
		`403`:    {`null`, "403"},
	} {
		o, _ := scripted(t, declare("/passes", "id", serial, named), "POST /passes -> "+answer, `GET /jobs/j1 -> 200 {"status": "failed"}`)
		result, err := o.Invoke(t.Context(), object(`{"name": "a"}`))
		stub.ExpectError(t, err, want.fails)
		stub.ExpectJSON(t, result, want.result)
	}
}
