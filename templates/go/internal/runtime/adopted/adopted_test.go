package adopted

import (
	"fmt"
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

// readOf refreshes a state as the provider does, with an answer from the server.
func readOf(t *testing.T, memory *reconcile.Memory, stored value.Object, answer string) (state value.Object, warnings int) {
	t.Helper()
	o := &lifecycle.Object{Session: &lifecycle.Session{}, Resource: zoned(), Memory: memory}
	step := &hook.Step{Prior: stored, Warn: func(string, string) { warnings++ }}
	stub.ExpectError(t, State{}.Around(o, "read")(t.Context(), step, func() error {
		step.State = reconcile.Refresh(o.Resource, o.Memory, step.Prior, stub.Object(answer))
		return nil
	}), "")
	return step.State, warnings
}

func zoned() *api.Resource {
	r, zone := crate(), api.Attribute{Name: "zone", Is: api.Optional | api.CreateOnly}
	r.Attributes = append(r.Attributes, zone, api.Attribute{Name: "site", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{zone}})
	return r
}

func TestACreateOnlyValueThatTheOldCodeConverted(t *testing.T) {
	for _, form := range []string{`{"yard": "north", "name": "a", "zone": %q}`, `{"yard": "north", "name": "a", "site": {"zone": %q}}`} {
		with := func(zone string) string { return fmt.Sprintf(form, zone) }
		memory := &reconcile.Memory{}
		planOf := func(state value.Object, zone string) *hook.Step {
			o := &lifecycle.Object{Session: &lifecycle.Session{}, Resource: zoned(), Memory: memory}
			step := &hook.Step{Prior: state, Config: stub.Object(with(zone))}
			stub.ExpectError(t, State{}.Around(o, "plan")(t.Context(), step, func() error {
				proposal := reconcile.Plan(o.Resource, o.Memory, step.Config, step.Prior)
				step.Plan, step.Replace = proposal.Values, proposal.Replace
				return nil
			}), "")
			return step
		}
		stored := value.Merge(stub.Object(with("europe")), value.Object{"id": "north:a", "seed": "usual"})
		state, warnings := readOf(t, memory, stored, with("z-17"))
		state, again := readOf(t, memory, state, with("z-17"))
		if step := planOf(state, "europe"); warnings != 1 || again != 0 || len(step.Replace) > 0 || !isSame(step.Plan, state) {
			t.Errorf("it warns %d and %d times, and plans %v from %v, replacing for %v", warnings, again, step.Plan, state, step.Replace)
		}
		if len(planOf(state, "z-17").Replace)+len(planOf(state, "Europe").Replace) > 0 || len(planOf(state, "asia").Replace) == 0 {
			t.Error("the server's own value or another spelling replaces it, or a third value does not")
		}
		if state, _ = readOf(t, memory, state, with("z-18")); len(planOf(state, "europe").Replace) == 0 {
			t.Error("a later change on the server is not seen")
		}
	}
}
