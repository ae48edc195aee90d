package adopted

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func crate() *api.Resource {
	word := api.Attribute{Name: "word", Is: api.Optional}
	return &api.Resource{
		Name: "crate", Keys: []string{"yard", "name"}, ID: "{yard}:{name}", Predecessor: &api.Predecessor{SchemaVersion: 2},
		Read:   &api.Call{Method: "GET", Path: "/yards/{yard}/crates/{name}"},
		Update: []api.Call{{Method: "PUT", Path: "/yards/{yard}/crates/{name}", Body: api.JSONBody}},
		Attributes: []api.Attribute{
			{Name: "id", Is: api.Output | api.NeverRead},
			{Name: "yard", Is: api.Optional | api.Shared | api.InParentPath},
			{Name: "name", Is: api.Required | api.CreateOnly},
			{Name: "size", Is: api.Optional},
			{Name: "seed", Is: api.Optional | api.NeverRead | api.CreateOnly},
			{Name: "tags", Type: api.Map, Is: api.Optional | api.NotComputed | api.ServerKeys, Elem: &api.Attribute{}},
			{Name: "lid", Type: api.Object, Is: api.Optional | api.Block | api.ListOfOne, Attributes: []api.Attribute{word}},
		},
	}
}

func TestTheFirstPlan(t *testing.T) {
	for title, test := range map[string]struct{ stored, config, changes string }{
		"keeps a zero value":              {`"seed": "", "tags": {}`, `"size": null`, `{}`},
		"keeps a default":                 {`"seed": "usual", "size": "1"`, `"size": null`, `{}`},
		"keeps a block":                   {`"lid": {"word": "a"}`, `"size": null`, `{}`},
		"keeps these beside a change":     {`"seed": "usual", "lid": {"word": "a"}`, `"size": "2"`, `{"size": "2"}`},
		"takes empty for null":            {`"size": null`, `"size": "", "tags": {}`, `{}`},
		"takes another unit for the same": {`"size": "1Gi"`, `"size": "1024Mi"`, `{}`},
		"sees another version":            {`"size": "1.1"`, `"size": "1.10"`, `{"size": "1.10"}`},
		"sees a value emptied":            {`"size": "1"`, `"size": ""`, `{"size": ""}`},
		"sees a key removed":              {`"tags": {"a": "1", "b": "2"}`, `"tags": {"a": "1"}`, `{"tags": {"a": "1"}}`},
		"sees a map removed":              {`"tags": {"a": "1"}`, `"size": null`, `{"tags": null}`},
	} {
		t.Run(title, func(t *testing.T) {
			o := &lifecycle.Object{Session: &lifecycle.Session{}, Resource: crate(), Memory: &reconcile.Memory{}}
			stored := stub.Object(`{"id": "north:a", "yard": "north", "name": "a", ` + test.stored + `}`)
			step := &hook.Step{Prior: stored, Config: stub.Object(`{"yard": "north", "name": "a", ` + test.config + `}`)}
			err := State{}.Around(o, "plan")(t.Context(), step, func() error {
				proposal := reconcile.Plan(o.Resource, o.Memory, step.Config, step.Prior)
				step.Plan, step.Replace = proposal.Values, proposal.Replace
				return nil
			})
			stub.ExpectError(t, err, "")
			changes := value.Object{}
			for name, v := range step.Plan {
				if !value.Equal(v, stored[name]) {
					changes[name] = v
				}
			}
			stub.ExpectJSON(t, changes, test.changes)
			if len(step.Replace) > 0 || len(o.Memory.Configured) > 0 {
				t.Errorf("it replaces for %v, and remembers %v", step.Replace, o.Memory.Configured)
			}
		})
	}
}

func TestKeysThatStateLacks(t *testing.T) {
	session := &lifecycle.Session{Engine: &engine.Engine{Provider: &api.Provider{}}, Shared: map[string]string{"yard": "usual"}}
	for stored, want := range map[string]string{
		`{"id": "north:a"}`:              "north/a",
		`{"id": "north:a", "name": "b"}`: "north/b",
		`{"id": "", "name": "b"}`:        "usual/b",
	} {
		state, err := withKeys(&lifecycle.Object{Session: session, Resource: crate()}, stub.Object(stored))
		if got := lifecycle.ImportID(crate(), state); err != nil || got != want {
			t.Errorf("%s leads to %s, with the error %v", stored, got, err)
		}
	}

	formless := crate()
	formless.ID = ""
	_, err := withKeys(&lifecycle.Object{Session: session, Resource: formless}, stub.Object(`{"id": "north/a"}`))
	stub.ExpectError(t, err, "has no name")
}

func TestAnOlderVersion(t *testing.T) {
	for stored, want := range map[string]string{
		`{"name": "a", "gone": "", "timeouts": {"create": "1m"}, "lid": [{"word": "a"}]}`: "",
		`{"name": "a", "lid": [{"text": "a"}]}`:                                           "does not fit version 2 in lid.text",
		`{"title": "a"}`:                                                                  "in name, title",
	} {
		stub.ExpectError(t, State{}.Check(crate(), 1, stub.Object(stored)), want)
	}
}
