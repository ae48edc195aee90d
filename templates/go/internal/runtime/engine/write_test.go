package engine

import (
	"errors"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// create makes a dog and waits for the work. It returns the key that it has learnt, even with an error.
func create(t *testing.T, r *api.Resource, lines ...string) (string, error) {
	t.Helper()
	e, _ := start(t, r, lines...)
	sent := value.Object{"name": "rex"}
	receipt, err := e.Write(t.Context(), r, &r.Create[0], sent, Payload{Creates: true, Document: sent})
	if err != nil {
		return "", err
	}
	err = e.Await(bounded(t), receipt)
	if errors.Is(err, ErrGone) || IsGone(r, err) {
		t.Errorf("the status of a poll passes for the object's: %v", err)
	}
	return value.Text(receipt.Values["id"]), err
}

func TestTheKeyOfANewObject(t *testing.T) {
	for answer, want := range map[string]string{
		`201 {"id": "7", "name": "rex"}`:         "7",
		`201 {"id": 9007199254740993}`:           "9007199254740993",
		`201 {"dog": {"id": "7"}}`:               "7",
		`201 {"dogId": 7}`:                       "7",
		`201 7`:                                  "7",
		`201 "/dogs/7"`:                          "7",
		`201 Content-Type=text/plain a7`:         "a7",
		`201 Location=/v2/dogs/a%2Fb`:            "a/b",
		`201 Location=/animals/7`:                "7",
		`201 Location=/dogs/7 {"id": "8"}`:       "8",
		`201 Location=/dogs/7 {"id": "8`:         "7",
		`202 Location=/dogs/7`:                   "7",
		`303 Location=/dogs/7`:                   "7",
		`201 Location=/dogs`:                     "",
		`201 Location=/dogs/`:                    "",
		`201 Location=/`:                         "",
		`200 "OK"`:                               "",
		`200 true`:                               "",
		`200 Content-Type=text/plain It is done`: "",
		`200 Content-Type=text/html <html>`:      "",
		`201 {"request_id": "7"}`:                "",
	} {
		if id, err := create(t, dog(), "POST /dogs -> "+answer); id != want || err != nil {
			t.Errorf("%s gives the key %q (%v)", answer, id, err)
		}
	}
}

func TestASuccessThatSaysItFailed(t *testing.T) {
	const answer = `POST /dogs -> 200 {"ok": false, "error": "the kennel is full"}`
	_, err := create(t, dog(), answer)
	stub.ExpectError(t, err, "the kennel is full")
	withField := dog(func(r *api.Resource) {
		r.Attributes = append(r.Attributes, api.Attribute{Name: "ok", Type: api.Bool, Is: api.Output})
	})
	_, err = create(t, withField, answer)
	stub.ExpectError(t, err, "")
}

func TestADeclaredJob(t *testing.T) {
	const started = `POST /dogs -> 202 {"id": "j1", "state": "running"}`
	const poll = `GET /jobs/j1 -> 200 `
	for name, test := range map[string]struct {
		at        string
		script    script
		id, fails string
	}{
		"is polled until it is done":      {"", script{started, poll + `{"state": "running"}`, poll + `{"state": "DONE", "result": {"id": "7"}}`}, "7", ""},
		"may be done at once":             {"", script{`POST /dogs -> 200 {"id": "j1", "state": "done", "result": 7}`}, "7", ""},
		"may show late":                   {"", script{started, `GET /jobs/j1 -> 404`, poll + `{"state": "done", "resource_id": 7}`}, "7", ""},
		"does not lend its own id":        {"", script{started, poll + `{"id": "j1", "state": "done"}`}, "", ""},
		"tells the key although it fails": {"", script{started, poll + `{"state": "broken", "target": "/dogs/7", "message": "no room"}`}, "7", "no room"},
		"is done with an error":           {"", script{started, poll + `{"state": "done", "error": {"message": "no room"}}`}, "", "no room"},
		"fails in an undeclared word":     {"", script{started, poll + `{"state": "cancelled"}`}, "", `ended as "cancelled"`},
		"cannot be polled":                {"", script{started, `GET /jobs/j1 -> 403`}, "", "cannot be followed"},
		"never shows":                     {"", script{started}, "", "cannot be followed"},
		"has no id":                       {"", script{`POST /dogs -> 202 {"state": "running"}`}, "", "cannot be followed"},
		"is one of several": {"jobs", script{
			`POST /dogs -> 201 {"id": "7", "jobs": [{"id": "j0", "state": "done"}, {"id": "j1"}]}`, poll + `{"state": "broken"}`,
		}, "7", `ended as "broken"`},
		"may be absent": {"jobs", script{`POST /dogs -> 201 {"id": "7"}`}, "7", ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			r := dog()
			r.Create[0].Job = &api.Job{
				At: test.at, Poll: "/jobs/{id}", Status: "state", Done: []string{"done"}, Failed: []string{"broken"}, Error: "error", Result: "result",
			}
			id, err := create(t, r, test.script...)
			if stub.ExpectError(t, err, test.fails); id != test.id {
				t.Errorf("the key is %q", id)
			}
		})
	}
}

func TestAJobThatOnlyAHeaderNames(t *testing.T) {
	const started = `POST /dogs -> 202 Location=/jobs/j1 {"id": "j1"}`
	const poll = `GET /jobs/j1 -> `
	for name, test := range map[string]struct {
		script    script
		id, fails string
	}{
		"ends with a result":        {script{started, poll + `200 {"status": "queued"}`, poll + `200 {"status": "Succeeded", "result": {"id": "7"}}`}, "7", ""},
		"ends with a flag":          {script{started, poll + `200 {"done": false}`, poll + `200 {"done": true, "response": {"id": "7"}}`}, "7", ""},
		"ends with a Location":      {script{started, poll + `202`, poll + `200 Location=/dogs/7`}, "7", ""},
		"leads to the object":       {script{started, poll + `303 Location=/dogs/7`, `GET /dogs/7 -> 200 {"status": "running"}`}, "7", ""},
		"answers with the object":   {script{started, poll + `200 {"id": "7", "name": "rex", "status": "running"}`}, "7", ""},
		"moves on":                  {script{started, poll + `202 Location=/jobs/j2`, `GET /jobs/j2 -> 200 {"status": "done", "dog_id": 7}`}, "7", ""},
		"does not lend its own id":  {script{started, poll + `200 {"id": "j1"}`}, "", ""},
		"fails inside a good poll":  {script{started, poll + `200 {"status": "ok", "job": {"status": "failed", "reason": "no room"}}`}, "", "no room"},
		"is done with an error":     {script{started, poll + `200 {"done": true, "error": {"message": "no room"}}`}, "", "no room"},
		"follows a finished create": {script{`POST /dogs -> 201 Operation-Location=/jobs/j1 {"id": "7"}`, poll + `200 {"status": "failed"}`}, "7", "failed"},
		"is behind a redirect":      {script{`POST /dogs -> 303 Location=/jobs/j1`, poll + `200 {"status": "done", "result": 7}`}, "7", ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			id, err := create(t, dog(), test.script...)
			if stub.ExpectError(t, err, test.fails); id != test.id {
				t.Errorf("the key is %q", id)
			}
		})
	}
}

func TestADeleteIsAwaitedUntilTheObjectIsGone(t *testing.T) {
	const there = `GET /dogs/1 -> 200 {"id": "1", "name": "rex"}`
	for name, test := range map[string]struct {
		script script
		fails  string
	}{
		"after a while":        {script{`DELETE /dogs/1 -> 202`, there, there, `GET /dogs/1 -> 404`}, ""},
		"with its job":         {script{`DELETE /dogs/1 -> 202 Location=/jobs/j1`, there, `GET /dogs/1 -> 404`}, ""},
		"or cannot be read":    {script{`DELETE /dogs/1 -> 204`, there, `GET /dogs/1 -> 500`}, "stays in state"},
		"and its list says so": {script{`DELETE /dogs/1 -> 303 Location=/login`, `GET /dogs -> 401`}, "stays in state"},
	} {
		stub.Run(t, name, func(t *testing.T) {
			r := dog()
			e, _ := start(t, r, test.script...)
			receipt, err := e.Write(t.Context(), r, r.Delete, rex, Payload{})
			stub.ExpectError(t, err, "")
			stub.ExpectError(t, e.Await(bounded(t), receipt), "")
			stub.ExpectError(t, e.AwaitGone(bounded(t), receipt), test.fails)
			if _, err := e.Read(t.Context(), r, rex); err == nil {
				t.Error("the wait ended while the object was there")
			}
		})
	}
}
