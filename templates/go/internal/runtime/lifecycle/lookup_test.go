package lifecycle

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/testdata/stub"
)

func lookedUpHorse(keyIs api.Trait) *api.Resource {
	return &api.Resource{
		Name: "horse", Keys: []string{"stable", "id"},
		Read: &api.Call{Method: "GET", Path: "/stables/{stable}/horses/{id}"},
		Lookup: &api.Lookup{
			Key: "id", By: []string{"name", "chip_code", "papers.title"}, Within: []string{"colour"},
			Lists: []api.Search{{
				List:    api.Call{Method: "GET", Path: "/stables/{stable}/horses"},
				Filters: []api.Param{{Name: "q", From: "name"}},
			}},
			Reads: []api.Call{{Method: "GET", Path: "/stables/{stable}/horses/chip/{chip_code}"}},
		},
		Attributes: []api.Attribute{
			{Name: "stable", Is: api.Required | api.InParentPath},
			{Name: "id", Is: keyIs},
			{Name: "name", Is: api.Required},
			{Name: "chip_code", Wire: "chipCode", Is: api.Optional},
			{Name: "colour", Is: api.Optional},
			{Name: "papers", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{{Name: "title", Is: api.Optional}}},
			{Name: "diet", Is: api.Output},
		},
	}
}

const (
	horses = "GET /stables/s/horses"
	bolt   = horses + `/1 -> 200 {"id": "1", "name": "bolt", "diet": "hay", "papers": {"title": "Sir"}}`
	herd   = ` -> 200 [{"id": "0", "name": "bolt two"}, {"id": "1", "name": "bolt", "papers": {"title": "Sir"}}]`
	twins  = ` -> 200 [{"id": "1", "name": "bolt", "colour": "bay"}, {"id": "2", "name": "bolt", "colour": "grey"}]`
)

func horseOn(t *testing.T, keyIs api.Trait, script stub.Script) (*Object, *stub.Server) {
	server := stub.Serve(t, append(script, bolt)...)
	return &Object{Session: &Session{Engine: engine.New(&api.Provider{}, server.Client)}, Resource: lookedUpHorse(keyIs)}, server
}

func TestLook(t *testing.T) {
	for title, test := range map[string]struct {
		given    string
		script   stub.Script
		requests int
		fails    string
	}{
		"by its key":                       {given: `"id": "1"`, requests: 1},
		"by a filter that matches parts":   {given: `"name": "bolt"`, script: stub.Script{horses + "?q=bolt" + herd}, requests: 2},
		"past a filter that finds nothing": {given: `"name": "bolt"`, script: stub.Script{horses + "?q=bolt -> 200 []", horses + herd}, requests: 3},
		"past a filter that is refused":    {given: `"name": "bolt"`, script: stub.Script{horses + "?q=bolt -> 400", horses + herd}, requests: 3},
		"by a nested field":                {given: `"title": "Sir"`, script: stub.Script{horses + herd}, requests: 2},
		"by a read of its own":             {given: `"chip_code": "x"`, script: stub.Script{horses + `/chip/x -> 200 {"id": "1", "chipCode": "x"}`}, requests: 2},
		"among those of one colour":        {given: `"name": "bolt", "colour": "bay"`, script: stub.Script{horses + "?q=bolt" + twins}, requests: 2},
		"once, if it is listed twice":      {given: `"name": "bolt"`, script: stub.Script{horses + `?q=bolt -> 200 [{"id": "1", "name": "bolt"}, {"id": "1", "name": "bolt"}]`}, requests: 2},

		"not among several":       {given: `"name": "bolt"`, script: stub.Script{horses + "?q=bolt" + twins}, fails: "2 objects with this name. Choose one by its id:\n\n  id = \"1\", colour = \"bay\"\n  id = \"2\", colour = \"grey\""},
		"not by a part":           {given: `"name": "bol"`, script: stub.Script{horses + "?q=bol" + herd, horses + herd}, fails: "lists no object with this name, among 2"},
		"not in another case":     {given: `"name": "Bolt"`, script: stub.Script{horses + herd}, fails: "such as case:\n\n  id = \"1\""},
		"not past a fault":        {given: `"name": "bolt"`, script: stub.Script{horses + "?q=bolt -> 403", horses + herd}, fails: "403"},
		"not from a stale list":   {given: `"name": "old"`, script: stub.Script{horses + ` -> 200 [{"id": "1", "name": "old"}]`}, fails: "has another name"},
		"not with a wrong name":   {given: `"id": "1", "name": "dash"`, fails: "has another name"},
		"not without a key":       {given: `"name": "bolt"`, script: stub.Script{horses + ` -> 200 [{"name": "bolt"}]`}, fails: "without its id"},
		"not by a colour alone":   {given: `"colour": "bay"`, fails: "set one of id, name, chip_code, title"},
		"not in a part of a list": {given: `"title": "Sir"`, script: stub.Script{horses + ` -> 200 Link=</stables/s/horses?page=2>;rel="next" [{"id": "1", "papers": {"title": "Sir"}}]`, horses + "?page=2 -> 500"}, fails: "500"},
	} {
		t.Run(title, func(t *testing.T) {
			object, server := horseOn(t, api.Output, test.script)
			found, err := object.Look(t.Context(), stub.Object(`{"stable": "s", `+test.given+`}`))
			if stub.ExpectError(t, err, test.fails); err != nil {
				return
			}
			if found["id"] != "1" || found["diet"] != "hay" || found["title"] != "Sir" || len(server.Requests()) != test.requests {
				t.Errorf("found %v, by\n%s", found, strings.Join(server.Requests(), "\n"))
			}
		})
	}
}

func TestKeysFor(t *testing.T) {
	odd := horses + `/name%3Dbolt -> 200 {"id": "name=bolt", "name": "odd"}`
	for title, test := range map[string]struct {
		id, want, fails string
		isChosen        bool
		script          stub.Script
	}{
		"a key":                       {id: "s/7", want: "7"},
		"a name below its parent":     {id: "s/name=bolt", want: "1"},
		"a parent by its name":        {id: "stable=s/name=bolt", want: "1"},
		"pairs with commas":           {id: "name=bolt,stable=s", want: "1"},
		"the key as a pair":           {id: "s/id=1", want: "1"},
		"the API's name for a field":  {id: "s/chipCode=x", want: "1", script: stub.Script{horses + `/chip/x -> 200 {"id": "1", "chipCode": "x"}`}},
		"a name with marks in it":     {id: "s/name=a/b,c=d%2Cid=e", want: "3", script: stub.Script{horses + ` -> 200 [{"id": "3", "name": "a/b,c=d,id=e"}]`, horses + `/3 -> 200 {"id": "3"}`}},
		"a key that looks like one":   {id: "s/name=bolt", want: "name=bolt", script: stub.Script{odd}},
		"a key with another word":     {id: "s/cn=bolt", want: "cn=bolt"},
		"a key with padding":          {id: "s/name=", want: "name="},
		"past a fault on a bad id":    {id: "s/name=bolt", want: "1", script: stub.Script{horses + "/name%3Dbolt -> 500"}},
		"not past one on a valid key": {id: "s/name=bolt", isChosen: true, script: stub.Script{horses + "/name%3Dbolt -> 500"}, fails: "500"},
		"not without its parent":      {id: "name=bolt", fails: "does not have the form {stable}/name={name}"},
		"not in another form":         {id: "bolt", fails: "To import by name, write {stable}/name={name}"},
	} {
		t.Run(title, func(t *testing.T) {
			object, _ := horseOn(t, map[bool]api.Trait{true: api.Required, false: api.Output}[test.isChosen], append(test.script, horses+herd))
			keys, err := object.KeysFor(t.Context(), test.id)
			if stub.ExpectError(t, err, test.fails); err == nil {
				stub.ExpectJSON(t, keys, `{"stable": "s", "id": "`+test.want+`"}`)
			}
		})
	}
}
