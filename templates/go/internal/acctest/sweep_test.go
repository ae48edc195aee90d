package acctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

const (
	mark     = "tfaccabcdef"
	listDogs = "GET /yards/north/dogs -> "
	readDog  = "GET /yards/north/dogs/1 -> "
	markedAs = `{"id": "1", "name": "` + mark + `"}`
)

type script = stub.Script

func sweeperOf(t *testing.T, lines ...string) (sweeper, *stub.Server) {
	t.Helper()
	const dogs = "/yards/{yard}/dogs"
	provider := &api.Provider{
		Name: "kennel",
		Resources: []*api.Resource{{
			Name: "dog", Keys: []string{"yard", "id"},
			Create: []api.Call{{Method: "POST", Path: dogs, Body: api.JSONBody}},
			Read:   &api.Call{Method: "GET", Path: dogs + "/{id}"},
			Delete: &api.Call{Method: "DELETE", Path: dogs + "/{id}"},
			Lists:  []api.Call{{Method: "GET", Path: dogs}},
			Attributes: []api.Attribute{
				{Name: "yard", Is: api.Required | api.InParentPath}, {Name: "id", Is: api.Output}, {Name: "name", Is: api.Required},
			},
		}},
		DataSources: []*api.DataSource{
			{Read: api.Call{Method: "GET", Path: "/yards/{name}"}},
			{Read: api.Call{Method: "GET", Path: "/yards"}, Items: "items"},
		},
	}
	server := stub.Serve(t, append(lines, "DELETE /yards/north/dogs/1 -> 204")...)
	return sweeper{session: &lifecycle.Session{Engine: engine.New(provider, server.Client)}, provider: provider}, server
}

func TestASweepDeletesOnlyWhatATestMade(t *testing.T) {
	own := entry{State: made, Mark: mark, At: value.Object{"yard": "north", "id": "1", "name": mark}}
	unanswered := func(name string, existing []string) entry {
		return entry{State: sent, Mark: mark, At: value.Object{"yard": "north", "name": name}, Existing: existing}
	}
	lost := unanswered(mark, []string{})
	for name, test := range map[string]struct {
		entry  entry
		script script
		// An entry that stays is tried again by the next sweep.
		deletes, stays bool
		fails          string
	}{
		"its own object":           {entry: own, script: script{readDog + "200 " + markedAs, readDog + "404"}, deletes: true},
		"which is gone":            {entry: own, script: script{listDogs + "200 []"}},
		"whose key another has":    {entry: own, script: script{readDog + `200 {"id": "1", "name": "rex"}`}, fails: "no longer has the test's values"},
		"which cannot be read":     {entry: own, script: script{readDog + "500"}, stays: true, fails: "500"},
		"a lost one with the mark": {entry: lost, script: script{listDogs + `200 [{"id": "2", "name": "rex"}, ` + markedAs + "]", readDog + "200 " + markedAs, readDog + "404"}, deletes: true},
		"a lost one that is not":   {entry: lost, script: script{listDogs + `200 [{"id": "1", "name": "rex"}]`}},
		"one that no read finds":   {entry: lost, script: script{listDogs + "200 [" + markedAs + "]", "GET /yards/north -> 200 {}"}, fails: "no read finds it"},
		"a moved one with no mark": {entry: entry{State: made, Moving: true, At: value.Object{"yard": "north", "id": "1"}}, script: script{listDogs + "200 []"}, fails: "under another key"},
		"one that was there first": {entry: unanswered(mark, []string{"north/1"}), script: script{listDogs + "200 [" + markedAs + "]"}, fails: "overwrote it"},
		"one that only looks so":   {entry: unanswered("rex", []string{}), script: script{listDogs + `200 [{"id": "1", "name": "rex"}]`}, fails: "nothing proves that"},
		"with no earlier list":     {entry: unanswered(mark, nil), script: script{listDogs + "200 [" + markedAs + "]"}, fails: "no list shows"},

		"its parent is gone":               {entry: lost, script: script{"GET /yards -> 200 []"}},
		"its list is hidden in its parent": {entry: lost, script: script{"GET /yards/north -> 200 {}"}, stays: true, fails: "cannot be read"},
		"its list is refused":              {entry: lost, script: script{listDogs + "403", "GET /yards -> 200 []"}, stays: true, fails: "cannot be read"},
		"nothing is at the endpoint":       {entry: lost, stays: true, fails: "cannot be read"},
	} {
		t.Run(name, func(t *testing.T) {
			s, server := sweeperOf(t, test.script...)
			e := test.entry
			e.Resource = "dog"
			_, err := s.undo(t.Context(), &e)
			stub.ExpectError(t, err, test.fails)
			if want := map[bool]string{true: "DELETE /yards/north/dogs/1"}[test.deletes]; server.Writes() != want || (e.State != "") != test.stays {
				t.Errorf("sent %q, and the entry's state is %q", server.Writes(), e.State)
			}
		})
	}
}

func TestARefusedCreateThatOverwroteAnObjectIsReported(t *testing.T) {
	s, _ := sweeperOf(t, listDogs+"200 ["+markedAs+"]")
	e := &entry{Resource: "dog", State: sent, Mark: mark, At: value.Object{"yard": "north", "name": mark}, Existing: []string{"north/1"}}
	stub.ExpectError(t, s.cleanUpRefused(t.Context(), e), "overwrote it")
}

func TestTheJournal(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "internal", "provider")
	stub.ExpectError(t, os.MkdirAll(folder, 0o700), "")
	t.Chdir(folder)
	provider := &api.Provider{Name: "kennel"}
	open := func(endpoint string, tests ...string) int {
		t.Helper()
		t.Setenv(endpointVariable(provider), endpoint)
		entries, err := openEntries(provider, tests...)
		stub.ExpectError(t, err, "")
		return len(entries)
	}
	const here = "http://127.0.0.1:1"
	open(here)
	e := &entry{Version: journalVersion, Endpoint: endpointDigest(provider), Test: "dog", State: made, file: filepath.Join(journalFolder, "1.json")}
	stub.ExpectError(t, e.save(), "")
	if open(here+"/") != 1 || open(here, "dog") != 1 || open(here, "cat") != 0 || open("http://127.0.0.1:2") != 0 {
		t.Error("an entry has to be found for its own endpoint and test, and no other")
	}

	e.Version++
	stub.ExpectError(t, e.save(), "")
	_, err := openEntries(provider)
	stub.ExpectError(t, err, "newer tfsmith")
	if e.close(); open(here) != 0 {
		t.Error("a closed entry is still there")
	}
}

func TestTheJournalGetsNoSecretButAKey(t *testing.T) {
	r := &api.Resource{Keys: []string{"code"}, Attributes: []api.Attribute{
		{Name: "code", Is: api.Required | api.Sensitive}, {Name: "name", Is: api.Required}, {Name: "id", Is: api.Output},
		{Name: "pin", Is: api.Optional | api.Sensitive}, {Name: "extra", Type: api.JSON, Is: api.Optional},
	}}
	stub.ExpectJSON(t, known(r, value.Object{"code": "c", "name": "n", "id": value.Unknown, "pin": "p", "extra": "{}"}), `{"code": "c", "name": "n"}`)
}

func TestASweepSendsTheSecretThatTheJournalLacks(t *testing.T) {
	t.Run("an input", func(t *testing.T) {
		sweepWithSecret(t, api.Attribute{Name: "pin", Is: api.Required | api.URLOnly | api.NeverRead | api.Sensitive})
	})
	t.Run("an output", func(t *testing.T) { sweepWithSecret(t, api.Attribute{Name: "pin", Is: api.Output | api.Sensitive}) })
}

func sweepWithSecret(t *testing.T, pin api.Attribute) {
	const dog = "/yards/north/dogs/1?pin=hush"
	s, server := sweeperOf(t, "GET "+dog+" -> 200 "+markedAs, "GET "+dog+" -> 404", "DELETE "+dog+" -> 204")
	r := s.provider.Resource("dog")
	r.Attributes = append(r.Attributes, pin)
	r.Read.Params = []api.Param{{In: api.Query, Name: "pin", From: "pin"}}
	r.Delete.Params = r.Read.Params

	e := &entry{Resource: "dog"}
	stub.ExpectError(t, e.own(r, value.Object{"yard": "north", "id": "1", "name": mark, "pin": "hush"}), "")
	saved := value.JSON(e)
	done, err := s.undo(t.Context(), e)
	stub.ExpectError(t, err, "")
	if server.Writes() != "DELETE "+dog || strings.Contains(saved+strings.Join(done, ""), "hush") {
		t.Errorf("sent %q, saved %s, and reported %q", server.Writes(), saved, done)
	}
}
