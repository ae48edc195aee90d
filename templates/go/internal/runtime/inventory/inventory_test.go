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

func TestObjects(t *testing.T) {
	name := api.Attribute{Name: "name", Is: api.Required}
	yard := &api.Resource{Name: "yard", Keys: []string{"name"}, Lists: []api.Call{{Method: "GET", Path: "/yards"}}, Attributes: []api.Attribute{name}}
	dog := &api.Resource{
		Name: "dog", Keys: []string{"yard", "name"}, Lists: []api.Call{{Method: "GET", Path: "/yards/{yard}/dogs"}},
		Attributes: []api.Attribute{{Name: "yard", Is: api.Required | api.InParentPath | api.Shared, Refers: "yard.name"}, name},
	}
	const both, south = "north/rex south/rex", `200 [{"name": "rex"}]`
	for title, test := range map[string]struct {
		south          string
		given          value.Object
		shared         map[string]string
		noYards        bool
		want           string
		skipped, fails string
	}{
		"under every parent":           {south: south, want: both},
		"once each, if they have keys": {south: `200 [{"name": "rex"}, {"name": "rex"}, {"age": 3}]`, want: both},
		"under a given parent":         {south: south, given: value.Object{"yard": "south"}, want: "south/rex"},
		"under the provider's parent":  {south: south, shared: map[string]string{"yard": "south"}, want: "south/rex"},
		"past a closed parent":         {south: "403", want: "north/rex", skipped: "403"},
		"not past bad credentials":     {south: "401", fails: "401"},
		"not past a fault":             {south: "500", fails: "500"},
		"not without parents":          {south: south, noYards: true, skipped: "needs yard"},
	} {
		t.Run(title, func(t *testing.T) {
			server := stub.Serve(t, `GET /yards -> 200 [{"name": "north"}, {"name": "south"}]`,
				`GET /yards/north/dogs -> 200 [{"name": "rex"}]`, "GET /yards/south/dogs -> "+test.south)
			provider := &api.Provider{Resources: []*api.Resource{dog, yard}}
			if test.noYards {
				provider.Resources = provider.Resources[:1]
			}
			walk := &Inventory{Session: &lifecycle.Session{Engine: engine.New(provider, server.Client), Shared: test.shared}, Given: test.given}
			objects, err := walk.Objects(t.Context(), dog)
			stub.ExpectError(t, err, test.fails)
			var ids []string
			for _, object := range objects {
				ids = append(ids, lifecycle.ImportID(dog, object))
			}
			skipped := strings.Join(walk.Skipped, "\n")
			if strings.Join(ids, " ") != test.want || (skipped == "") != (test.skipped == "") || !strings.Contains(skipped, test.skipped) {
				t.Errorf("found %v, and skipped %q", ids, skipped)
			}
		})
	}
}
