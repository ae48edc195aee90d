package engine

import (
	"errors"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestSiblingsAreUnderTheSameParents(t *testing.T) {
	r := dog(func(r *api.Resource) {
		r.Attributes = append(r.Attributes, api.Attribute{Name: "yard", Is: api.Required | api.InParentPath})
		r.Gone = &api.Gone{At: "deleted"}
	})
	at := value.Object{"yard": "north"}
	e, _ := start(t, r, `GET /dogs -> 200 []`, `GET /yards/north/dogs -> 200 [{"id": "1"}, {"id": "2", "deleted": true}]`)
	if _, err := e.Siblings(t.Context(), r, at); !errors.Is(err, ErrUnlisted) {
		t.Errorf("a list that takes no yard stands for the yard's: %v", err)
	}
	r.Lists = append(r.Lists, api.Call{Method: "GET", Path: "/yards/{yard}/dogs"})
	siblings, err := e.Siblings(t.Context(), r, at)
	stub.ExpectError(t, err, "")
	stub.ExpectJSON(t, siblings, `[{"id": "1", "yard": "north"}]`)
}

func TestAListIsReadInTheScopeOfTheObjectsRead(t *testing.T) {
	r := dog(func(r *api.Resource) {
		r.Attributes = append(r.Attributes, api.Attribute{Name: "region", Is: api.Required | api.URLOnly})
		r.Read.Params = []api.Param{{Name: "region", From: "region"}}
	})
	e, _ := start(t, r, `GET /dogs -> 200 []`, `GET /dogs?region=eu -> 200 [{"id": "1"}]`)
	stub.ExpectError(t, e.ConfirmGone(t.Context(), r, value.Object{"id": "1", "region": "eu"}), "still shows it")
}

func TestExists(t *testing.T) {
	const blank = `GET /dogs/1 -> 200 {"id": "1", "name": ""}`
	for name, test := range map[string]struct {
		script script
		want   bool
	}{
		"it has values":                       {script{`GET /dogs/1 -> 200 {"id": "1", "name": "rex"}`, `GET /dogs -> 200 []`}, true},
		"it says that it is deleted":          {script{`GET /dogs/1 -> 200 {"id": "1", "name": "rex", "status": "Pending_Deletion"}`}, false},
		"it is blank and listed":              {script{blank, `GET /dogs -> 200 [{"id": "1"}]`}, true},
		"it is blank and not listed":          {script{blank, `GET /dogs -> 200 [{"id": "2"}]`}, false},
		"the list has no keys, others 404":    {script{blank, `GET /dogs -> 200 [{"name": "max"}]`}, true},
		"the list is refused, and others 404": {script{blank, `GET /dogs -> 403`}, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := dog()
			e, _ := start(t, r, test.script...)
			reading, err := e.Read(t.Context(), r, rex)
			if stub.ExpectError(t, err, ""); e.Exists(t.Context(), r, rex, reading) != test.want {
				t.Errorf("wanted %v", test.want)
			}
		})
	}
}

func TestEarlierObjectsAreToldFromNewOnes(t *testing.T) {
	r := dog()
	e, server := start(t, r, `GET /dogs -> 200 [{"id": "1"}, {"id": "2"}]`, `DELETE /dogs/2 -> 204`)
	expect := func(id string, want bool, why string) {
		t.Helper()
		if e.Earlier(t.Context(), r, nil)(value.Object{"id": id}) != want {
			t.Error(why)
		}
	}
	expect("1", true, "a listed object is new")
	expect("3", false, "a new object is an earlier one")
	expect("3", true, "two creates may be answered with one object")
	_, err := e.Write(t.Context(), r, r.Delete, value.Object{"id": "2"}, Payload{})
	stub.ExpectError(t, err, "")
	expect("2", false, "the key of a deleted object cannot be given out again")
	stub.ExpectJSON(t, server.Requests(), `["GET /dogs", "DELETE /dogs/2"]`)
}

func TestGoneIsConfirmedByTheNearestReadAbove(t *testing.T) {
	r := dog(func(r *api.Resource) {
		r.Read.Path, r.Lists = "/yards/{yard}/pens/{pen}/dogs/{id}", nil
		r.Attributes = append(r.Attributes, api.Attribute{Name: "yard", Is: api.InParentPath}, api.Attribute{Name: "pen", Is: api.InParentPath})
	})
	for name, test := range map[string]struct {
		script script
		fails  string
	}{
		"the pen is there":       {script{`GET /yards/n/pens/p -> 200 {}`, `GET /yards/n -> 403`}, ""},
		"the pen is gone too":    {script{`GET /yards/n -> 200 {}`}, ""},
		"the pen is refused":     {script{`GET /yards/n/pens/p -> 403`, `GET /yards/n -> 200 {}`}, "stays in state"},
		"the pen is a web page":  {script{`GET /yards/n/pens/p -> 200 <html>`}, "stays in state"},
		"all that is above, too": {nil, "could confirm it"},
	} {
		t.Run(name, func(t *testing.T) {
			e, _ := start(t, r, test.script...)
			for _, path := range []string{"/yards/{a}", "/yards/{a}/pens/{b}"} {
				e.Provider.DataSources = append(e.Provider.DataSources, &api.DataSource{Read: api.Call{Method: "GET", Path: path}})
			}
			err := e.ConfirmGone(t.Context(), r, value.Object{"yard": "n", "pen": "p", "id": "1"})
			if stub.ExpectError(t, err, test.fails); IsGone(r, err) {
				t.Error("the status of another read passes for the object's")
			}
		})
	}
}
