package mock

import (
	"net/http"
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

func TestAJobLiesInTheObjectsScopeUnderAKeyOfItsOwn(t *testing.T) {
	described, err := Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	s := described.NewServer()
	// The dog's schema stands for a job that has an id and a name, as the object has.
	step := &Step{Job: &Job{Path: "/{yard_id}/{name}/jobs/{id}", Status: Place{"coat"}, Pending: "queued", Done: "done"}}
	a := &answer{status: http.StatusAccepted}
	s.startJob(a, step, &request{route: s.byID["addDog"]}, &object{ids: value.Object{"yard_id": "north", "name": "rex", "id": "999"}})
	if path := "/north/rex/jobs/" + value.Text(value.Fields(a.body)["id"]); s.jobs[path] == nil {
		t.Errorf("%s is not among %v", path, value.Names(s.jobs))
	}
}
