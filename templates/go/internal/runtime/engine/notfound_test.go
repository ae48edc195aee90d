package engine

import (
	"errors"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func byArgument(r *api.Resource) {
	r.Read = &api.Call{Method: "POST", Path: "/GetDog", Body: api.JSONBody, Params: []api.Param{{In: api.Body, Name: "dogId", From: "id"}}}
	r.Lists = []api.Call{{Method: "POST", Path: "/ListDogs", Body: api.JSONBody, Unwrap: "dogs"}}
}

func TestNotFoundCodes(t *testing.T) {
	for answer, want := range map[string]string{
		`400 {"__type": "kennel#ResourceNotFoundException"}`: gone,
		`400 {"code": "DogDoesNotExist"}`:                    gone,
		`400 {"error": {"code": "NoSuchDog"}}`:               gone,
		`200 {"ok": false, "error": "dog_not_found"}`:        gone,
		`200 {"ok": false, "error": "account_not_found"}`:    failure,
		`200 {"ok": false, "error": "invalid_auth"}`:         failure,
		`400 {"code": "Invalid", "message": "not_found"}`:    failure,
		`400 {"error": "not found"}`:                         failure,
		`403 {"code": "NotFound"}`:                           failure,
		`500 {"code": "NotFound"}`:                           failure,
		`200 {}`:                                             failure,
	} {
		t.Run(answer, func(t *testing.T) {
			r := dog(byArgument)
			e, _ := start(t, r, "POST /GetDog -> "+answer)
			reading, err := e.Read(t.Context(), r, rex)
			expectReading(t, reading, err, want)
		})
	}
	t.Run("not where the path has the key", func(t *testing.T) {
		r := dog()
		e, _ := start(t, r, `GET /dogs/1 -> 400 {"code": "NotFound"}`)
		reading, err := e.Read(t.Context(), r, rex)
		expectReading(t, reading, err, failure)
	})
}

func TestGoneWithParentInArgument(t *testing.T) {
	for name, test := range map[string]struct {
		script      script
		isConfirmed bool
	}{
		"the parent is gone":    {script{`POST /ListDogs -> 200 {"dogs": []}`}, true},
		"the parent is there":   {script{`POST /GetDog -> 200 {"id": "1", "name": "rex"}`}, false},
		"the endpoint is wrong": {nil, false},
		"the list refuses":      {script{`POST /ListDogs -> 200 {"ok": false}`}, false},
	} {
		t.Run(name, func(t *testing.T) {
			params := []api.Param{{In: api.Body, Name: "dogId", From: "dog_id"}}
			collar := &api.Resource{
				Name: "collar", Keys: []string{"dog_id", "id"},
				Create:     []api.Call{{Method: "POST", Path: "/CreateCollar"}},
				Read:       &api.Call{Method: "POST", Path: "/GetCollar", Body: api.JSONBody, Params: params},
				Lists:      []api.Call{{Method: "POST", Path: "/ListCollars", Body: api.JSONBody, Params: params}},
				Attributes: []api.Attribute{{Name: "dog_id", Is: api.Required | api.Parent, Refers: "dog.id"}, {Name: "id", Is: api.Output}},
			}
			e, _ := start(t, dog(byArgument), test.script...)
			err := e.ConfirmGone(t.Context(), collar, value.Object{"dog_id": "1", "id": "7"})
			if (err == nil) != test.isConfirmed || errors.Is(err, ErrUnconfirmable) {
				t.Errorf("got %v", err)
			}
		})
	}
}
