package inventory

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestKeepsToGiven(t *testing.T) {
	id, name := api.Attribute{Name: "id", Is: api.Output}, api.Attribute{Name: "name", Is: api.Required}
	parent := func(name, refers string) api.Attribute {
		return api.Attribute{Name: name, Is: api.Required | api.InParentPath, Refers: refers}
	}
	get := func(path string) api.Call { return api.Call{Method: "GET", Path: path} }
	provider := &api.Provider{Resources: []*api.Resource{
		{Name: "farm", Keys: []string{"name"}, Lists: []api.Call{get("/farms")}, Attributes: []api.Attribute{name}},
		{Name: "breed", Keys: []string{"name"}, Lists: []api.Call{get("/breeds")}, Attributes: []api.Attribute{name}},
		{
			Name: "barn", Keys: []string{"name"}, Lists: []api.Call{get("/farms")},
			Read:       &api.Call{Method: "GET", Path: "/barns/{name}", Params: []api.Param{{Name: "zone", From: "zone"}}},
			Attributes: []api.Attribute{name, {Name: "zone", Is: api.Required | api.URLOnly | api.NeverRead}},
		},
		{
			Name: "pen", Keys: []string{"id"}, Lists: []api.Call{get("/farms/{farm}/pens")},
			Attributes: []api.Attribute{parent("farm", "farm.name"), id, name},
		},
		{
			Name: "hen", Keys: []string{"pen_id", "id"}, Lists: []api.Call{get("/pens/{pen_id}/hens")},
			Attributes: []api.Attribute{parent("pen_id", "pen.id"), id, name},
		},
		{
			Name: "herd", Keys: []string{"farm", "id"}, Read: &api.Call{Path: "/farms/{farm}/herds/{id}"},
			Lists:      []api.Call{get("/farms/{farm}/herds"), get("/farms/{farm}/herds/{parent_id}/children")},
			Attributes: []api.Attribute{parent("farm", "farm.name"), parent("parent_id", ""), id, name},
		},
	}}
	north := value.Object{"farm": "north"}
	for title, test := range map[string]struct {
		resource         string
		given            value.Object
		want, why, lacks string
	}{
		"the parent itself":        {resource: "farm", given: north, want: "north"},
		"by the parents' names":    {resource: "hen", want: "north/big/ada south/small/bea"},
		"two levels down":          {resource: "hen", given: north, want: "big/ada"},
		"without the given parent": {resource: "pen", given: north, want: "big"},
		"at any depth":             {resource: "herd", given: north, want: "cows calves twins"},
		"beside the parent":        {resource: "breed", given: north, lacks: "farm"},
		"with what a read needs":   {resource: "barn", given: value.Object{"zone": "a"}, want: "north south"},
		"not without it":           {resource: "barn", why: "GET /barns/{name} needs zone, which you must set"},
		"from an empty list":       {resource: "breed", why: "GET /breeds lists none"},
		"under a missing parent":   {resource: "hen", given: value.Object{"farm": "west"}, why: "there is no pen to list them under, since GET /farms/{farm}/pens was answered with status 404"},
		"of a missing parent":      {resource: "farm", given: value.Object{"farm": "west"}, why: "GET /farms lists none with the given name"},
	} {
		t.Run(title, func(t *testing.T) {
			server := stub.Serve(t, `GET /farms -> 200 [{"name": "north"}, {"name": "south"}]`, `GET /breeds -> 200 []`,
				`GET /farms/north/pens -> 200 [{"id": "p1", "name": "big"}]`, `GET /farms/south/pens -> 200 [{"id": "p2", "name": "small"}]`,
				`GET /pens/p1/hens -> 200 [{"id": "h1", "name": "ada"}]`, `GET /pens/p2/hens -> 200 [{"id": "h2", "name": "bea"}]`,
				`GET /farms/north/herds -> 200 [{"id": "a", "name": "cows"}]`, `GET /farms/north/herds/a/children -> 200 [{"id": "b", "name": "calves"}]`,
				`GET /farms/north/herds/b/children -> 200 [{"id": "c", "name": "twins"}]`, `GET /farms/north/herds/c/children -> 200 []`)
			walk := &Inventory{Session: &lifecycle.Session{Engine: engine.New(provider, server.Client)}, Given: test.given, KeepsToGiven: true}
			r := provider.Resource(test.resource)
			if lacks := strings.Join(walk.Lacks(r), " "); lacks != test.lacks {
				t.Fatalf("it lacks %q", lacks)
			}
			objects, err := walk.Objects(t.Context(), r)
			stub.ExpectError(t, err, "")
			var names []string
			for _, object := range objects {
				names = append(names, strings.Join(walk.Names(r, object), "/"))
			}
			if strings.Join(names, " ") != test.want || test.why != "" && walk.WhyNone(r) != test.why {
				t.Errorf("found %v, or none since %s", names, walk.WhyNone(r))
			}
		})
	}
}
