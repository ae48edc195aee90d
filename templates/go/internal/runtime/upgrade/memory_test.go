package upgrade

import (
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// The file is what a provider with format 1 stored when it sent this configuration and got this answer.
func TestFormat1HidesNoDiffAndBringsNoFalseOne(t *testing.T) {
	r := &api.Resource{Attributes: []api.Attribute{
		{Name: "color", Is: api.Optional}, {Name: "host", Is: api.Optional}, {Name: "events", Type: api.List, Is: api.Optional, Elem: &api.Attribute{}},
		{Name: "enabled", Type: api.Bool, Is: api.Optional, Format: api.Inverted}, {Name: "pin", Is: api.Optional | api.Sensitive},
		{Name: "seed", Is: api.Optional | api.CreateOnly}, {Name: "site", Is: api.Optional | api.CreateOnly},
		{Name: "parent", Is: api.Optional}, {Name: "rule", Is: api.Optional}, {Name: "labels", Type: api.Map, Is: api.Optional, Elem: &api.Attribute{}},
	}}
	var config, answer value.Object
	_ = value.Unmarshal([]byte(`{"color": "#AB12CD", "host": "db", "events": ["push"], "enabled": true, "pin": "quince-tart",
		"seed": "s", "site": "north", "parent": "7", "rule": "a and b", "labels": {"k": "v", "l": "w"}}`), &config)
	_ = value.Unmarshal([]byte(`{"color": "ab12cd", "host": "db.yard.test.", "events": ["ping", "push"], "enabled": true, "pin": "******",
		"site": "south", "rule": "a and", "labels": {"k": "v"}}`), &answer)
	private, err := os.ReadFile("testdata/private-format-1.json")
	if err != nil || !strings.Contains(string(private), "earlier-secret") {
		t.Fatal(err)
	}

	state := config
	for range 2 {
		memory, err := reconcile.ParseMemory(private)
		if err != nil {
			t.Fatal(err)
		}
		Memory(r, memory)
		state = reconcile.Refresh(r, memory, state, answer)
		proposal := reconcile.Plan(r, memory, config, state)
		diffs := slices.DeleteFunc(value.Names(config), func(name string) bool { return value.Equal(proposal.Values[name], state[name]) })
		if !slices.Equal(diffs, []string{"labels", "parent", "rule", "site"}) || len(proposal.Replace) > 0 {
			t.Errorf("the plan changes %v, and replaces for %v", diffs, proposal.Replace)
		}
		private, _ = memory.Marshal()
		if text := string(private); strings.Contains(text, "earlier-secret") || !strings.Contains(text, `"before":"ffffff"`) || !strings.Contains(text, `"version":2`) {
			t.Errorf("private state is %s", text)
		}
	}
}
