package engine

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// follow creates a dog in the yard "north", and returns its key and the addresses that were polled.
func follow(t *testing.T, job *api.Job, lines ...string) (id, polled string, err error) {
	r := dog(func(r *api.Resource) {
		r.Create[0].Job, r.Keys = job, []string{"yard", "id"}
		r.Read.Path = "/{yard}/dogs/{id}"
		r.Attributes = append(r.Attributes, api.Attribute{Name: "yard", Is: api.Required | api.InParentPath})
	})
	e, server := start(t, r, lines...)
	receipt, err := e.Write(t.Context(), r, &r.Create[0], value.Object{"yard": "north", "name": "rex"}, Payload{Creates: true})
	stub.ExpectError(t, err, "")
	err = e.Await(bounded(t), receipt)
	polled = strings.Join(slices.Compact(server.Requests()[1:]), " ")
	return value.Text(receipt.Values["id"]), strings.ReplaceAll(polled, "GET ", ""), err
}

func TestWhereADeclaredJobIsPolled(t *testing.T) {
	const own, declared, done = "/west/tasks/t1?v=2", "/north/tasks/t1?v=2", ` -> 200 {"state": "done", "result": 7}`
	for name, test := range map[string]struct{ poll, header, fields, polled string }{
		"at its self link":             {"", "", `"selfLink": "/west/tasks/t1"`, own},
		"in a block of links":          {"", "", `"_links": {"self": {"href": "/west/tasks/t1?v=2"}}`, own},
		"in a list of links":           {"", "", `"links": [{"rel": "cancel", "href": "/x/t1"}, {"rel": "self", "href": "/west/tasks/t1"}]`, own},
		"at the header's address":      {"", "Location=/west/tasks/t1 ", `"a": 1`, own},
		"where no path can be filled":  {"/{rack}/tasks/{id}", "", `"url": "/west/tasks/t1"`, own},
		"not on another host":          {"", "", `"self": "http://127.0.0.1:2/west/tasks/t1"`, declared},
		"not at a link to the object":  {"", "", `"url": "/kennels/t1"`, declared},
		"not at a call below it":       {"", "", `"url": "/west/tasks/t1/cancel"`, declared},
		"by path if its link is wrong": {"", "", `"self": "/inner/tasks/t1"`, "/inner/tasks/t1?v=2 " + declared},
		"in the object's scope":        {"", "", `"yard": "Northern yard"`, declared},
		"in a scope that it names":     {"/{rack}/tasks/{id}", "", `"rack": "http://127.0.0.1:2/racks/west"`, own},
	} {
		stub.Run(t, name, func(t *testing.T) {
			job := &api.Job{
				Poll: "/{yard}/tasks/{id}", Params: []api.Param{{Name: "v", Value: "2"}}, Status: "state", Done: []string{"done"}, Result: "result",
			}
			if test.poll != "" {
				job.Poll = test.poll
			}
			id, polled, err := follow(t, job, `POST /dogs -> 202 `+test.header+`{"id": "t1", "state": "new", `+test.fields+`}`, "GET "+own+done, "GET "+declared+done)
			if stub.ExpectError(t, err, ""); id != "7" || polled != test.polled {
				t.Errorf("got the key %q from %s", id, polled)
			}
		})
	}
}

func TestWhenAnUndeclaredJobHasEnded(t *testing.T) {
	const started, poll = `POST /dogs -> 202 Location=/tasks/t1`, `GET /tasks/t1 -> 200 `
	const finished = poll + `{"status": "finished", "result": 7}`
	for name, test := range map[string]struct {
		job       *api.Job
		script    script
		id, fails string
	}{
		"not while it rests": {nil, script{started, poll + `{"status": "created"}`, poll + `{"status": "ready", "finished_at": null}`, poll + `{"status": "ACTIVE"}`, finished}, "7", ""},
		"at a time":          {nil, script{started, poll + `{"status": "ready", "finished_at": "2030-01-02T03:04:05Z", "result": 7}`}, "7", ""},
		"never":              {nil, script{started, poll + `{"status": "ready"}`}, "", "say so with `job`"},
		"as a setting says":  {&api.Job{Poll: "/tasks/{id}", Status: "status", Done: []string{"ready"}}, script{started, poll + `{"status": "ready", "result": 7}`}, "7", ""},
		"as the object": {nil, script{
			`POST /dogs -> 202 Location=/pets/7`, `GET /pets/7 -> 200 {"id": "7", "name": "rex", "status": "active", "dog_id": 7}`,
		}, "7", ""},
		"at an address in the body": {nil, script{`POST /dogs -> 202 {"id": "t1", "status": "queued", "status_url": "/tasks/t1"}`, poll + `{"status": "queued"}`, finished}, "7", ""},
		"unless that shows no job":  {nil, script{`POST /dogs -> 202 {"dog_id": 7, "status_url": "/tasks/t1"}`}, "7", ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			id, _, err := follow(t, test.job, test.script...)
			if stub.ExpectError(t, err, test.fails); id != test.id {
				t.Errorf("the key is %q", id)
			}
		})
	}
}
