package plugin

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
)

// racks declares a provider of racks, and of the tools in each. A tool can be looked up by its name.
func racks() *api.Provider {
	const tools = "/racks/{rack}/tools"
	rack := &api.Resource{
		Name: "rack", Keys: []string{"name"},
		Create:     []api.Call{{Method: "POST", Path: "/racks", Body: api.JSONBody}},
		Read:       &api.Call{Method: "GET", Path: "/racks/{name}"},
		Lists:      []api.Call{{Method: "GET", Path: "/racks"}},
		Attributes: []api.Attribute{{Name: "name", Is: api.Required}},
	}
	tool := &api.Resource{
		Name: "tool", Keys: []string{"rack", "id"}, FullName: "racks/{rack}/tools/{id}",
		Create: []api.Call{{Method: "POST", Path: tools, Body: api.JSONBody}},
		Read:   &api.Call{Method: "GET", Path: tools + "/{id}"},
		Lists:  []api.Call{{Method: "GET", Path: tools}},
		Lookup: &api.Lookup{Key: "id", By: []string{"name"}, Lists: []api.Search{{List: api.Call{Method: "GET", Path: tools}}}},
		Attributes: []api.Attribute{
			{Name: "rack", Is: api.Required | api.InParentPath, Refers: "rack.name"}, {Name: "id", Is: api.Output}, toolName,
			{Name: "pin", Is: api.Optional | api.Sensitive | api.NeverRead}, {Name: "motor", Type: api.Dynamic, Is: api.Optional}, secretsAttribute,
		},
	}
	inRack := api.Attribute{Name: "rack", Is: api.Required, Max: "5"}
	return &api.Provider{Name: "shed", Resources: []*api.Resource{rack, tool}, DataSources: []*api.DataSource{
		{Name: "tools", Read: tool.Lists[0], Arguments: []api.Attribute{inRack}, Items: "items", Of: tool},
		{
			Name: "brand", Read: api.Call{Method: "GET", Path: "/brands/{id}"},
			Arguments:  []api.Attribute{{Name: "id", Is: api.Required}},
			Attributes: []api.Attribute{{Name: "name", Is: api.Output}, {Name: "feed", Is: api.Output}},
			Lookup:     &api.Lookup{Key: "id", By: []string{"name"}, Lists: []api.Search{{List: api.Call{Method: "GET", Path: "/brands"}}}},
		},
	}}
}

var stocked = stub.Script{
	`GET /racks -> 200 [{"name": "north"}, {"name": "south"}]`,
	`GET /racks/north/tools -> 200 [{"id": "t1", "name": "saw"}, {"id": "t2", "name": "axe", "motor": {"volts": 9, "password": "fig-52"}}]`,
	`GET /racks/north/tools/t1 -> 200 {"id": "t1", "name": "saw", "motor": {"volts": 12, "password": "quince-7"}}`,
	`GET /racks/south/tools -> 200 []`,
	`GET /racks/west/tools -> 403`,
	`GET /brands -> 200 [{"id": "b1", "name": "Keen"}]`,
	`GET /brands/b1 -> 200 {"name": "Keen", "feed": "amqp://ann:fig-52@h"}`,
}

func TestDataSources(t *testing.T) {
	tf := connected(t, racks(), &hook.Provider{}, stub.Serve(t, stocked...), `{}`)
	const found = `{"rack": "north", "id": "t1", "name": "saw", "motor": {"volts": 12}, "secret_values": {"motor.password": "quince-7"}}`
	for name, test := range map[string]struct{ source, config, want, fails string }{
		"an object by its key":  {source: "tool", config: `{"rack": "north", "id": "t1"}`, want: found},
		"an object by its name": {source: "tool", config: `{"rack": "north", "name": "saw"}`, want: found},
		"a list, with free-form values as JSON": {source: "tools", config: `{"rack": "north"}`, want: `{"rack": "north",
			"items": [{"id": "t1", "name": "saw"}, {"id": "t2", "name": "axe", "motor": "{\"volts\":9}"}],
			"secret_values": {"items.1.motor.password": "fig-52"}}`},
		"an empty list":       {source: "tools", config: `{"rack": "south"}`, want: `{"rack": "south", "items": []}`},
		"what is no resource": {source: "brand", config: `{"name": "Keen"}`, want: `{"id": "b1", "name": "Keen", "feed": "amqp://ann:***@h"}`},

		"an object that is not named": {source: "tool", config: `{"rack": "north"}`, fails: "Set one of: id, name."},
		"a name that no object has":   {source: "tool", config: `{"rack": "north", "name": "awl"}`, fails: "lists no object with this name"},
		"an invalid argument":         {source: "tools", config: `{"rack": "northern"}`, fails: "at most 5 characters long. [at rack]"},
		"a list that is refused":      {source: "tools", config: `{"rack": "west"}`, fails: "Cannot read shed_tools"},
	} {
		t.Run(name, func(t *testing.T) {
			state, err := tf.data("shed_"+test.source, test.config)
			if stub.ExpectError(t, err, test.fails); err == nil {
				stub.ExpectJSON(t, state, test.want)
			}
		})
	}
}

func TestADataSourceHasWhatAReadShowsAndHidesItsSecrets(t *testing.T) {
	s := newShed(t, api.Attribute{Name: "mould", Is: api.Optional | api.NeverRead}, api.Attribute{Name: "pin", Is: api.Required | api.Sensitive}, stringMap("motor", api.Optional))
	got := map[string][]bool{}
	for _, a := range s.start(`{}`).schemas.DataSourceSchemas["shed_tool"].Block.Attributes {
		got[a.Name] = []bool{a.Required, a.Sensitive}
	}
	stub.ExpectJSON(t, got, `{"id": [true, false], "motor": [false, false], "pin": [false, true], "secret_values": [false, true]}`)
}
