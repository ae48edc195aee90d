package reconcile

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestListSteps(t *testing.T) {
	tags := &api.Attribute{Name: "tags", Type: api.List, Is: api.Optional, Elem: &api.Attribute{Type: api.String}}
	for _, c := range []struct {
		name, wanted, prior, present string
		isServers                    bool
		add, remove                  string
	}{
		{name: "one for another", wanted: `["a","c"]`, prior: `["a","b"]`, present: `["b","a"]`, add: `["c"]`, remove: `["b"]`},
		{name: "one that came since the plan stays", wanted: `[]`, prior: `["a"]`, present: `["a","x"]`, remove: `["a"]`},
		{name: "what is done already", wanted: `["b"]`, prior: `["a"]`, present: `["b"]`},
		{name: "the server's spelling is removed", wanted: `[]`, prior: `["WWW"]`, present: `["www"]`, remove: `["www"]`},
		{name: "a change of case", wanted: `["A"]`, prior: `["a"]`, present: `["a"]`, add: `["A"]`, remove: `["a"]`},
		{name: "another spelling after an import", wanted: `["A"]`, prior: `["a"]`, present: `["a"]`, isServers: true},
		{name: "a repeat that is dropped", wanted: `["a"]`, prior: `["a","a"]`, present: `["a","a"]`},
		{name: "a repeat is added once", wanted: `["a","a"]`, prior: `[]`, present: `[]`, add: `["a"]`},
		{name: "a list that is never read", wanted: `["b"]`, prior: `["a"]`, add: `["b"]`, remove: `["a"]`},
	} {
		list := func(text string) []any {
			v, _ := value.Parse(text)
			return append([]any{}, value.Elements(v)...)
		}
		change := ListChange{
			Chosen: list(c.wanted), Planned: list(c.wanted), Prior: list(c.prior), Present: list(c.present),
			IsRead: c.present != "", IsServers: c.isServers,
		}
		steps, removed := change.Steps(tags), []any{}
		for _, leaving := range steps.Remove {
			removed = append(removed, leaving.Present)
		}
		if got, want := value.JSON([]any{append([]any{}, steps.Add...), removed}), value.JSON([]any{list(c.add), list(c.remove)}); got != want {
			t.Errorf("%s: adds and removes %s, and not %s", c.name, got, want)
		}
	}
}
