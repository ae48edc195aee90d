package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// seekingKennel has a dog 1 that is someone else's, and a provider that has to look for the key of a new one.
func seekingKennel(t *testing.T, bystander string) *kennel {
	k := newKennel(t, "id")
	k.add(value.Object{"name": bystander, "coat": "short"})
	k.dog.Create[0].FindsKey = "id"
	return k
}

// makeAndAnswer has a create do its work, and answer with other words than the dog.
func (k *kennel) makeAndAnswer(status int, location, body string) {
	k.instead["POST "+dogs] = func(w http.ResponseWriter, next func(http.ResponseWriter)) {
		next(httptest.NewRecorder())
		if location != "" {
			w.Header().Set("Location", location)
		}
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, body)
	}
}

func TestSoughtKey(t *testing.T) {
	const unfound = "terraform import kennel_dog.NAME 'north/{id}'"
	unlisted := func(k *kennel) { k.dog.Lists = nil }
	nothingShown := func(k *kennel) {
		api.Find(k.dog.Attributes, "name").Is |= api.Sensitive
		api.Find(k.dog.Attributes, "coat").Enum = []string{"short", "long"}
	}
	rivalMade := func(k *kennel) {
		answer := k.instead["POST "+dogs]
		k.instead["POST "+dogs] = func(w http.ResponseWriter, next func(http.ResponseWriter)) {
			answer(w, next)
			k.add(value.Object{"name": "rex", "coat": "short"})
		}
	}
	lagging := func(k *kennel) {
		shows := time.Now().Add(400 * time.Millisecond)
		k.instead["GET "+dogs+"/2"] = func(w http.ResponseWriter, next func(http.ResponseWriter)) {
			if time.Now().Before(shows) {
				w.WriteHeader(http.StatusNotFound)
			} else {
				next(w)
			}
		}
	}
	stated := func(k *kennel) { k.dog.Create[0].KeyAt = "made/0" }
	readAnywhere := func(k *kennel) {
		for _, key := range []string{"x9", "2147483646"} {
			k.answer("GET "+dogs+"/"+key, 200, `{"name": "rex", "coat": "short"}`)
		}
	}
	type setUp = []func(*kennel)

	for name, test := range map[string]struct {
		status         int
		location, body string
		// twin gives dog 1 the very values that are sent.
		twin  bool
		setUp setUp
		// place is where the key was seen, and fails what the create says instead.
		place, fails string
	}{
		"under an unrelated name":          {body: `{"ticket": "2"}`, setUp: setUp{unlisted}, place: "ticket"},
		"in a list of one":                 {body: `{"ids": [2]}`, setUp: setUp{unlisted}, place: "ids/0"},
		"in a list of several":             {status: 201, body: `[{"id": 1}, {"id": 2}]`, twin: true, place: "1/id"},
		"in a link":                        {body: `{"self": "` + dogs + `/2"}`, setUp: setUp{unlisted}, place: "self"},
		"as the whole answer":              {body: `2`, setUp: setUp{unlisted}},
		"in Location":                      {location: dogs + "/2", setUp: setUp{unlisted, nothingShown}},
		"in the list alone":                {body: `{"message": "done"}`},
		"in the list, beside a twin":       {body: `{}`, twin: true},
		"in the list, late":                {body: `{}`, twin: true, setUp: setUp{lagging}},
		"a job's target":                   {status: 202, body: `{"id": 1, "target": {"id": 2}}`, setUp: setUp{unlisted}, place: "target/id"},
		"a job's target, beside a twin":    {status: 202, body: `{"id": 1, "target": {"id": 2}}`, twin: true, setUp: setUp{unlisted, lagging}, place: "target/id"},
		"a job's id is another dog's":      {body: `{"id": 1}`},
		"a job's id is a twin's":           {body: `{"id": 1, "status": "queued"}`, twin: true},
		"a job in Location":                {status: 201, location: "/jobs/1", twin: true},
		"an owner's id is a twin's":        {body: `{"owner_id": 1, "item_id": 2}`, twin: true, setUp: setUp{unlisted, lagging}, fails: "several objects"},
		"nothing shown, and new in a list": {body: `{"ticket": 2}`, setUp: setUp{nothingShown}, place: "ticket"},
		"nothing shown, and a 202":         {status: 202, body: `{"id": 2}`, setUp: setUp{nothingShown}},
		"nothing shown, and a 201":         {status: 201, body: `{"id": 2}`, setUp: setUp{unlisted, nothingShown}, place: "id"},
		"nothing shown, at a stated place": {body: `{"id": 1, "made": [2]}`, setUp: setUp{unlisted, nothingShown, stated}, place: "made/0"},

		"only a job's id, and no list":        {body: `{"id": 1}`, setUp: setUp{unlisted}, fails: unfound},
		"only a twin's id, and no list":       {status: 202, body: `{"id": 1}`, twin: true, setUp: setUp{unlisted}, fails: unfound},
		"only a bare id, and a twin":          {body: `{"job_id": 1}`, twin: true, setUp: setUp{unlisted}, fails: unfound},
		"nothing shown, and no list":          {body: `{"id": 1}`, setUp: setUp{unlisted, nothingShown}, fails: unfound},
		"nothing shown, and nothing told":     {body: `{}`, setUp: setUp{nothingShown}, fails: unfound},
		"a twin is made at the same time":     {body: `{}`, setUp: setUp{rivalMade}, fails: "several objects"},
		"a wrong stated place":                {body: `{"made": [1]}`, setUp: setUp{unlisted, stated}, fails: unfound},
		"a server that answers to any key":    {body: `{"ticket": "x9"}`, setUp: setUp{unlisted, readAnywhere}, fails: unfound},
		"a secret is not tried in an address": {body: `{"token": "2"}`, setUp: setUp{unlisted}, fails: unfound},
	} {
		stub.Run(t, name, func(t *testing.T) {
			k := seekingKennel(t, map[bool]string{true: "rex", false: "fido"}[test.twin])
			k.makeAndAnswer(cmp.Or(test.status, 200), test.location, test.body)
			for _, set := range test.setUp {
				set(k)
			}
			run := k.run()
			state, err := k.createIn(run, "rex")
			k.expectError(err, test.fails)
			if (k.memory.Unconfirmed != nil) != (err != nil) || err != nil && state["id"] != nil || err == nil && state["id"] != "2" {
				t.Fatalf("state %v, marker %v", state, k.memory.Unconfirmed)
			}
			if run.KeyPlace != test.place {
				t.Errorf("the key was seen at %q", run.KeyPlace)
			}
			k.memory = &reconcile.Memory{}
			deleted := k.run().Delete(k.briefly(), state)
			if k.stored["1"] == nil || (k.stored["2"] == nil) != (err == nil) || (deleted == nil) != (err == nil) {
				t.Errorf("a destroy said %v, and left %v", deleted, k.stored)
			}
		})
	}
}

func TestSoughtKeyOfAnEarlierObject(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := seekingKennel(t, "rex")
		k.answer("POST "+dogs, 200, `{"id": 1, "name": "rex"}`)
		state, err := k.create("rex")
		if k.expectError(err, "returned an existing object"); state != nil {
			t.Error(state)
		}
		opened, err := k.run().Invoke(k.briefly(), value.Object{"yard": "north", "name": "rex"})
		if k.expectError(err, "must not be revoked"); opened != nil {
			t.Error(opened)
		}
	})
}

func TestSoughtKeysOfTwinsInOneRun(t *testing.T) {
	t.Parallel()
	k := seekingKennel(t, "rex")
	k.makeAndAnswer(200, "", `{}`)
	session := k.run().Session
	var keys sync.Map
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			state, err := k.createIn(&Object{Session: session, Resource: k.dog, Memory: &reconcile.Memory{}}, "rex")
			if _, isTaken := keys.LoadOrStore(state["id"], true); err != nil || isTaken || state["id"] == "1" {
				t.Error(state, err)
			}
		})
	}
	group.Wait()
}

func TestSoughtKeyThatWasSent(t *testing.T) {
	for bystander, fails := range map[string]string{"fido": "", "rex": "was not found"} {
		stub.Run(t, bystander, func(t *testing.T) {
			k := seekingKennel(t, "")
			k.byName, k.dog.Lists = true, nil
			k.add(value.Object{"name": bystander})
			api.Find(k.dog.Attributes, "id").Is |= api.NeverRead
			k.makeAndAnswer(200, "", `{}`)
			state, err := k.create("rex")
			if k.expectError(err, fails); err != nil {
				return
			}
			renamed := value.Merge(state, value.Object{"name": "max"})
			_, err = k.run().Update(k.briefly(), renamed, renamed, state)
			if k.expectError(err, "`key: name`"); state["id"] != "rex" || len(k.writes) != 1 {
				t.Error(state, k.writes)
			}
		})
	}
}

func TestSoughtKeyOutlastsAFieldOfItsName(t *testing.T) {
	t.Parallel()
	k := seekingKennel(t, "fido")
	k.dog.Lists = nil
	k.makeAndAnswer(200, "", `{"number": 2}`)
	k.answer("GET "+dogs+"/2", 200, `{"id": "1", "number": 2, "name": "rex", "coat": "short"}`)
	k.answer("GET "+dogs+"/1", 200, `{"id": "0", "number": 1, "name": "fido", "coat": "short"}`)
	state, err := k.run().Refresh(k.briefly(), k.mustCreate("rex"))
	if err != nil || state["id"] != "2" {
		t.Error(state, err)
	}
}

func TestSoughtKeyAfterAnInterrupt(t *testing.T) {
	t.Parallel()
	k := seekingKennel(t, "fido")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	k.instead["POST "+dogs] = func(w http.ResponseWriter, next func(http.ResponseWriter)) {
		interrupt()
		next(w)
	}
	config := value.Object{"yard": "north", "name": "rex"}
	if state, err := k.run().Create(ctx, config, value.Merge(config, value.Object{"id": value.Unknown})); state["id"] != "2" {
		t.Error(state, err)
	}
}

func TestListOfOneWithSeveralElements(t *testing.T) {
	t.Parallel()
	k := seekingKennel(t, "fido")
	k.dog.Lists, k.dog.Create[0].FindsKey, k.dog.Create[0].Unwrap = nil, "", "dogs/0"
	k.makeAndAnswer(200, "", `{"dogs": [{"id": "1", "name": "fido"}, {"id": "2", "name": "rex"}]}`)
	if state, err := k.create("rex"); state["id"] != nil || !strings.Contains(err.Error(), "tainted placeholder") {
		t.Error(state, err)
	}
}
