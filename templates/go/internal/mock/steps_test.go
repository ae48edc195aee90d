package mock

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

const (
	pot     = `{"name": "string", "soil": "string", "size": "integer"}`
	plantIt = `POST /pots {"name": "a", "soil": "peat", "size": 1} -> 200`
)

func TestLoadSaysWhatIsWrongWithItsFiles(t *testing.T) {
	dir := t.TempDir()
	_, err := Load(dir)
	stub.ExpectError(t, err, ".json cannot be read")
	for _, name := range []string{"spec.json", "behaviour.json"} {
		stub.ExpectError(t, os.WriteFile(filepath.Join(dir, name), []byte(`{"version": 2}`), 0o600), "")
	}
	_, err = Load(dir)
	stub.ExpectError(t, err, "regenerate the project")
}

// A map stands for what the server should hold.
func TestAnyRunOfCallsLeavesWhatAMapWould(t *testing.T) {
	api := pots(pot).play(t).API
	random.Some(t, 40, func(r *random.Source) {
		s, held := api.NewServer(), map[string]string{}
		for size := range 25 {
			name := []string{"a", "ab", "B"}[r.IntN(3)]
			body, item := fmt.Sprintf(`{"name":%q,"size":%d}`, name, size), "/pots/"+name
			found, creates := "404", "200"
			if held[name] != "" {
				found, creates = "200", "409"
			}
			switch r.IntN(4) {
			case 0:
				exchange(t, s, "POST /pots "+body+" -> "+creates)
				held[name] = cmp.Or(held[name], body)
			case 1:
				if exchange(t, s, "PUT "+item+" "+body+" -> "+found); held[name] != "" {
					held[name] = body
				}
			case 2:
				exchange(t, s, "DELETE "+item+" -> "+found)
				delete(held, name)
			default:
				exchange(t, s, "GET "+item+" -> "+found+" "+held[name])
			}
			if s.Count("/pots") != len(held) {
				r.Fatalf("it has %d objects after %v", s.Count("/pots"), s.Exchanges())
			}
		}
	})
}

func TestTheWaysOfUpdating(t *testing.T) {
	patched := func(mediaType, takes string) (*collection, *Step) {
		c := pots(`{"name": "string", "soil": "string", "size": "integer", "rim": {"wide": "boolean", "hue": "string"}}`)
		operation := c.operation("PATCH /pots/{name}", "", "")
		operation.Bodies = map[string]*Schema{mediaType: schemaOf(takes)}
		return c, c.add("update", operation)
	}
	const patch = "PATCH /pots/a Content-Type=application/json "
	t.Run("a JSON Patch is held to its RFC", func(t *testing.T) {
		c, step := patched("application/json", `["object"]`)
		step.Patch = true
		c.play(t, plantIt,
			patch+`[{"op": "remove", "path": "/soil"}] -> 200`, `GET /pots/a -> 200 {"name":"a","size":1}`,
			patch+`[{"op": "replace", "path": "/soil", "value": "clay"}] -> 422 cannot be applied`)
	})
	t.Run("a mask sets and clears what it names, and nothing else", func(t *testing.T) {
		c, step := patched("application/json", pot)
		step.Mask = &struct{ In, Name string }{"query", "mask"}
		c.play(t, plantIt,
			`PATCH /pots/a?mask=size Content-Type=application/json {"size": 2, "soil": "clay"} -> 200`, `GET /pots/a -> 200 {"name":"a","size":2,"soil":"peat"}`,
			`PATCH /pots/a?mask=size,soil Content-Type=application/json {"size": 3} -> 200`, `GET /pots/a -> 200 {"name":"a","size":3}`)
	})
	t.Run("a plain PATCH replaces an object, unless that is merged", func(t *testing.T) {
		c, _ := patched("application/json", `{"rim": {"wide": "boolean", "hue": "string"}}`)
		lines := []string{`POST /pots {"name": "a", "rim": {"wide": true}} -> 200`, patch + `{"rim": {"hue": "red"}} -> 200`}
		c.play(t, append(lines, `GET /pots/a -> 200 "rim":{"hue":"red"}`)...)
		c.Merged = []string{"rim"}
		c.play(t, append(lines, `GET /pots/a -> 200 "rim":{"hue":"red","wide":true}`)...)
	})
	t.Run("a fixed field stays", func(t *testing.T) {
		c := pots(pot)
		c.Fields = []Field{{Create: Place{"soil"}, Update: Place{"soil"}, Read: Place{"soil"}, Fixed: true}}
		c.play(t, plantIt, `PUT /pots/a {"soil": "clay", "size": 2} -> 200 {"name":"a","size":2,"soil":"peat"}`)
	})
	t.Run("a PUT leaves what it cannot write", func(t *testing.T) {
		c := pots(pot)
		c.operation("PUT /pots/{name}", pot, pot).Bodies["application/json"].Properties["soil"].ReadOnly = true
		c.play(t, plantIt, `PUT /pots/a {"size": 2} -> 200 {"name":"a","size":2,"soil":"peat"}`)
	})
	t.Run("the field that can mark a deletion shows what was written to it", func(t *testing.T) {
		c := pots(pot)
		c.Deleted = Place{"soil"}
		c.play(t, plantIt, `GET /pots/a -> 200 "soil":"peat"`)
	})
	t.Run("a call that a singleton shares with a field changes both", func(t *testing.T) {
		c := pots(pot)
		write := c.operation("PUT /pots/{name}/size", `{"size": "integer"}`, "")
		size := &Kind{Name: "size", Singleton: true, Identifiers: []Identifier{{Name: "name"}}}
		c.kinds = append(c.kinds, size)
		c.add("update", write)
		size.add("update", write)
		size.add("read", c.operation("GET /pots/{name}/size", "", `{"size": "integer"}`))
		c.play(t, plantIt, `PUT /pots/a/size {"size": 5} -> 200`, `GET /pots/a -> 200 "size":5`, `GET /pots/a/size -> 200 "size":5`)
	})
	t.Run("a stale etag is refused", func(t *testing.T) {
		c := pots(`{"name": "string", "etag": "string"}`)
		c.Guarded = true
		s := c.play(t)
		update := `PUT /pots/a ` + exchange(t, s, `POST /pots {"name": "a"} -> 200 "etag"`).Body.String()
		exchange(t, s, update+` -> 200`)
		exchange(t, s, update+` -> 409`)
	})
	t.Run("a setter changes its own field", func(t *testing.T) {
		c := pots(pot)
		c.add("update", c.operation("POST /pots/{name}/resize", `{"to": "integer"}`, "")).Sets = []Setting{{Field: "size", At: &Place{"to"}}}
		c.add("update", c.operation("POST /pots/{name}/drain", "", "")).Sets = []Setting{{Field: "soil", To: "dry"}}
		c.play(t, plantIt, `POST /pots/a/resize {"to": 5} -> 200`, `POST /pots/a/drain -> 200`, `POST /pots/b/drain -> 404`,
			`GET /pots/a -> 200 {"name":"a","size":5,"soil":"dry"}`)
	})
}

// The mock is as merciless as a server, so that the tests of a provider show a call that reaches too far.
func TestAWriteThatNamesNoKeyReachesEveryObject(t *testing.T) {
	c := pots(pot)
	c.add("update", c.operation("PATCH /pots", "", ""))
	c.add("clear", c.operation("DELETE /pots", "", ""))
	c.play(t, plantIt, `POST /pots {"name": "b"} -> 200`,
		`PATCH /pots {"name": "b", "size": 2} -> 200`, `GET /pots -> 200 [{"name":"a","size":1,"soil":"peat"},{"name":"b","size":2}]`,
		`PATCH /pots {"size": 3} -> 200`, `GET /pots -> 200 [{"name":"a","size":3,"soil":"peat"},{"name":"b","size":3}]`,
		`DELETE /pots -> 200`, `GET /pots -> 200 []`)
}

func TestAFieldHasItsOwnNameInEachCall(t *testing.T) {
	c := pots(`{"name": "string", "owner_id": "integer", "pin": "string", "beds": [{"sow": "string"}]}`)
	c.operation("PUT /pots/{name}", `{"new_owner": "integer"}`, "")
	c.operation("GET /pots/{name}", "", `{"name": "string", "owner": {"id": "integer"}, "pin": "string", "beds": [{"crop": "string"}]}`)
	c.update.Answers = false
	c.Fields = []Field{
		{Create: Place{"owner_id"}, Update: Place{"new_owner"}, Read: Place{"owner"}, Pick: Place{"id"}},
		{Create: Place{"pin"}},
		{Create: Place{"beds"}, Update: Place{"beds"}, Read: Place{"beds"}, Fields: []Field{{Create: Place{"sow"}, Update: Place{"sow"}, Read: Place{"crop"}}}},
	}
	c.play(t,
		`POST /pots {"name": "a", "owner_id": 7, "pin": "p", "beds": [{"sow": "kale"}]} -> 200`, `GET /pots/a -> 200 {"beds":[{"crop":"kale"}],"name":"a","owner":{"id":7}}`,
		`PUT /pots/a {"new_owner": 8} -> 200`, `GET /pots/a -> 200 "owner":{"id":8}`,
		// A provider that sent the create's name would not see its change.
		`PUT /pots/a {"owner_id": 9, "new_owner": 8} -> 200`, `GET /pots/a -> 200 "owner":{"id":8}`)
}

func TestEnvelopes(t *testing.T) {
	c := pots(pot)
	c.operation("POST /pots", `{"pots": [`+pot+`]}`, `{"ok": "boolean", "error": "string", "data": `+pot+`}`)
	c.create.Wrap, c.create.Unwrap = Place{"pots", "-"}, Place{"data"}
	c.play(t, `POST /pots {"pots": [{"name": "a", "size": 1}]} -> 200 {"data":{"name":"a","size":1},"ok":true}`, `GET /pots/a -> 200 {"name":"a","size":1}`)
}

func TestAKeyThatTheSpecDoesNotPlace(t *testing.T) {
	c := pots(`{"soil": "string"}`)
	c.Identifiers = []Identifier{{Name: "name", Schema: &Schema{Type: "string"}}}
	c.create.Key = &struct {
		Name string
		At   Place
	}{Name: "name"}
	s := c.play(t)
	exchange(t, s, "GET "+exchange(t, s, `POST /pots {"soil": "peat"} -> 200`).Header().Get("Location")+` -> 200 {"soil":"peat"}`)

	c.create.Key.At = Place{"made"}
	s = c.play(t)
	answer := stub.Object(exchange(t, s, `POST /pots {"soil": "peat"} -> 200`).Body.String())
	exchange(t, s, "GET /pots/"+value.Text(answer["made"])+` -> 200 {"soil":"peat"}`)
}

func TestWhatIsThereFromTheStart(t *testing.T) {
	k := &sketch{kinds: []*Kind{{Name: "climate", Singleton: true}}}
	k.kinds[0].add("read", k.operation("GET /climate", "", `{"heat": "integer", "vents": ["string"]}`))
	k.kinds[0].add("update", k.operation("PUT /climate", `{"heat": "integer"}`, ""))
	k.collection("/seeds", pot).Entry = value.Object{"name": "kale"}
	k.play(t, `GET /climate -> 200 {"vents":[]}`, `PUT /climate {"heat": 20} -> 200`, `GET /climate -> 200 {"heat":20}`,
		`GET /seeds -> 200 [{"name":"kale"}]`, `GET /seeds/kale -> 200 {"name":"kale"}`)
}

func TestWorkTakesOnePoll(t *testing.T) {
	t.Run("a status", func(t *testing.T) {
		c := pots(`{"name": "string", "phase": "string"}`)
		stub.ExpectError(t, value.Unmarshal([]byte(`{"at": ["phase"], "pending": "firing", "settled": "ready"}`), &c.Status), "")
		c.play(t, `POST /pots {"name": "a"} -> 200 "firing"`, `GET /pots/a -> 200 "firing"`, `GET /pots/a -> 200 "ready"`)
	})
	t.Run("a declared job", func(t *testing.T) {
		c := pots(pot)
		c.operation("POST /pots", pot, `{"job": {"id": "string", "state": "string", "fault": "string"}}`)
		c.create.Answers = false
		c.create.Job = &Job{At: Place{"job"}, Path: "/jobs/{id}", Status: Place{"state"}, Result: Place{"result"}, Error: Place{"fault"}, Pending: "queued", Done: "done"}
		s := c.play(t)
		id, _ := value.At(stub.Object(exchange(t, s, plantIt+` "state":"queued"`).Body.String()), "job/id")
		exchange(t, s, fmt.Sprintf(`GET /jobs/%s -> 200 {"id":"%[1]s","result":{"name":"a","size":1,"soil":"peat"},"state":"done"}`, id))
	})
	t.Run("a job whose key is named like the object's, and like the end of its scope", func(t *testing.T) {
		c := pots(pot)
		c.operation("POST /pots", pot, `{"job": {"name": "string", "kiln_name": "string", "state": "string"}}`)
		c.create.Answers = false
		c.create.Job = &Job{At: Place{"job"}, Path: "/kilns/{kiln_name}/jobs/{name}", Status: Place{"state"}, Pending: "queued", Done: "done"}
		s := c.play(t)
		job := value.Fields(stub.Object(exchange(t, s, plantIt+` "state":"queued"`).Body.String())["job"])
		exchange(t, s, fmt.Sprintf(`GET /kilns/%s/jobs/%s -> 200 "state":"done"`, job["kiln_name"], job["name"]))
	})
	t.Run("a job in a header", func(t *testing.T) {
		c := pots(pot)
		c.find("POST /pots").Status, c.find("POST /pots").Location = 202, true
		s := c.play(t)
		exchange(t, s, "GET "+exchange(t, s, `POST /pots {"name": "a"} -> 202`).Header().Get("Location")+` -> 200 {"result":{"name":"a"},"status":"succeeded"}`)
	})
}

func TestWhatTheProbeObserved(t *testing.T) {
	for observed, lines := range map[string][]string{
		`{"needs": [[["soil"], ["size"]]]}`:                 {`POST /pots {"name": "a", "soil": ""} -> 422 soil is required`, `POST /pots {"name": "a", "size": 1} -> 200`},
		`{"defaults": [{"at": ["soil"], "value": "loam"}]}`: {plantIt + ` "peat"`, `PUT /pots/a {} -> 200 "loam"`},
		`{"folds": [{"at": ["soil"], "upper": true}]}`:      {plantIt + ` "PEAT"`},
		`{"folds": [{"at": ["soil"]}]}`:                     {plantIt, `PUT /pots/a {"soil": "Clay"} -> 200 "clay"`},
		`{"resets": [["size"]]}`:                            {plantIt, `PUT /pots/a {} -> 200 {"name":"a","soil":"peat"}`},
		`{"upsert": true}`:                                  {plantIt, `POST /pots {"name": "a"} -> 200`, `GET /pots -> 200 [{"name":"a"}]`},
		`{"gone": {"status": 403}}`:                         {plantIt, `DELETE /pots/a -> 200`, `GET /pots/a -> 403`},
		`{"gone": {"at": ["soil"], "value": "tipped out"}}`: {plantIt, `DELETE /pots/a -> 200`, `GET /pots/a -> 200 "soil":"tipped out"`},
	} {
		t.Run(observed, func(t *testing.T) {
			c := pots(pot)
			stub.ExpectError(t, value.Unmarshal([]byte(observed), &c.Observed), "")
			c.play(t, lines...)
		})
	}
}

func TestAListThatHasCallsOfItsOwn(t *testing.T) {
	owner := ListValue{Parameter: "name", Identifier: "name"}
	t.Run("of values", func(t *testing.T) {
		c := pots(`{"name": "string", "tags": ["string"]}`)
		list := func(role, id, takes string, wrap Place, values ...ListValue) {
			c.Lists = append(c.Lists, &ListStep{Step: Step{Role: role, Operation: c.operation(id, takes, "").ID, Wrap: wrap}, At: Place{"tags"}, Values: append(values, owner)})
		}
		list("add", "POST /pots/{name}/tags", `{"tags": ["string"]}`, Place{"tags", "-"}, ListValue{})
		list("remove", "DELETE /pots/{name}/tags/{tag}", "", nil, ListValue{Parameter: "tag"})
		list("replace", "PUT /pots/{name}/tags", `["string"]`, nil)
		c.play(t, plantIt, `POST /pots/b/tags {"tags": ["x"]} -> 404`,
			`POST /pots/a/tags {"tags": ["x", "y", "x"]} -> 200`, `GET /pots/a -> 200 "tags":["y","x"]`,
			`DELETE /pots/a/tags/y -> 200`, `GET /pots/a -> 200 "tags":["x"]`,
			`PUT /pots/a/tags ["z"] -> 200`, `GET /pots/a -> 200 "tags":["z"]`)
	})
	t.Run("of objects that the server numbers", func(t *testing.T) {
		const bed = `{"id": "string", "crop": "string", "rows": "integer"}`
		c := pots(`{"name": "string", "beds": [` + bed + `]}`)
		byID := []ListValue{owner, {Parameter: "bed", To: Place{"id"}}}
		c.Lists = []*ListStep{
			{Step: Step{Role: "change", Operation: c.operation("PUT /pots/{name}/beds/{bed}", bed, "").ID}, At: Place{"beds"}, Objects: true, Keys: []Place{{"id"}}, Values: byID},
			{Step: Step{Role: "remove", Operation: c.operation("DELETE /pots/{name}/beds/{bed}", "", "").ID}, At: Place{"beds"}, Values: byID, Assigns: true},
		}
		c.find("DELETE /pots/{name}/beds/{bed}").Parameters[1].Schema = &Schema{Type: "string"}
		s := c.play(t, `POST /pots {"name": "a", "beds": [{"crop": "kale"}, {"crop": "leek"}]} -> 200`)
		read := stub.Object(exchange(t, s, `GET /pots/a -> 200`).Body.String())
		kale, _ := value.At(read, "beds/0/id")
		leek, _ := value.At(read, "beds/1/id")
		exchange(t, s, fmt.Sprintf(`PUT /pots/a/beds/%s {"rows": 2} -> 200`, kale))
		exchange(t, s, fmt.Sprintf(`DELETE /pots/a/beds/%s -> 200`, leek))
		exchange(t, s, fmt.Sprintf(`GET /pots/a -> 200 "beds":[{"crop":"kale","id":"%s","rows":2}]`, kale))
	})
}

func TestALinkThatShowsInItsParent(t *testing.T) {
	c := pots(`{"name": "string", "shelf": {"id": "string"}}`)
	link := &Kind{Name: "placing", Link: true, Keys: []string{"name", "shelf"}, Identifiers: []Identifier{
		{Name: "name"}, {Name: "shelf", Sent: &Place{"shelf"}, Returned: &Place{"shelf", "id"}},
	}}
	link.add("create", c.operation("POST /pots/{name}/place", `{"shelf": "string"}`, ""))
	link.add("delete", c.operation("POST /pots/{name}/unplace", "", ""))
	link.add("list", c.find("GET /pots/{name}")).Exclusive = true
	c.kinds = append(c.kinds, link)
	c.play(t, `POST /pots/a/place {"shelf": "top"} -> 404`, `POST /pots {"name": "a"} -> 200`,
		`POST /pots/a/place {"shelf": "top"} -> 200`, `GET /pots/a -> 200 {"name":"a","shelf":{"id":"top"}}`,
		`POST /pots/a/unplace -> 200`, `GET /pots/a -> 200 {"name":"a","shelf":null}`)
}
