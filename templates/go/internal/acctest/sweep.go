package acctest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/survey"
	"terraform-provider-template/internal/runtime/value"
)

// Sweep deletes from the real API what tests have left there: the objects whose own name starts with Prefix.
// It runs only with TF_SWEEP=1, since it would take the objects of a run that is under way.
func (s Suite) Sweep(t *testing.T) {
	if os.Getenv("TF_SWEEP") == "" {
		t.Skip("set TF_SWEEP=1 to sweep")
	}
	requireEndpoint(t, s.Provider)
	session, err := plugin.Connect(t.Context(), s.Provider, s.Hooks, nil)
	if err != nil {
		t.Fatal(err)
	}
	type leftover struct {
		resource *api.Resource
		state    value.Object
	}
	var leftovers []leftover
	walk := &survey.Survey{Session: session, Descend: isNamedByTests}
	for _, r := range s.Provider.Resources {
		if r.Delete == nil || r.Kind != api.Owned {
			continue
		}
		objects, err := walk.Objects(t.Context(), r)
		if err != nil {
			t.Logf("%s cannot be listed: %s", r.Name, err)
		}
		for _, state := range objects {
			if isNamedByTests(r, state) {
				leftovers = append(leftovers, leftover{r, state})
			}
		}
	}

	// An object may have to wait for those that depend on it, so the rounds go on for as long as any succeeds.
	failures := map[string]error{}
	for before := -1; len(leftovers) != before; {
		before = len(leftovers)
		clear(failures)
		leftovers = slices.DeleteFunc(leftovers, func(one leftover) bool {
			name := one.resource.Name + " " + lifecycle.ImportID(one.resource, one.state)
			object := &lifecycle.Object{Session: session, Resource: one.resource, Memory: &reconcile.Memory{}}
			if err := object.Delete(t.Context(), one.state); err != nil {
				failures[name] = err
				return false
			}
			t.Logf("swept: %s", name)
			return true
		})
	}
	for name, err := range failures {
		t.Errorf("left behind: %s: %s", name, err)
	}
}

// isNamedByTests looks at the object's own name alone: another field, or a parent's name, may only refer to a test's object.
func isNamedByTests(r *api.Resource, state value.Object) bool {
	return slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		isName := a.IsInput() && !a.Has(api.Parent) && a.Refers == "" && (r.IsKey(a.Name) || slices.Contains([]string{"name", "title", "display_name"}, a.Name))
		text, _ := state[a.Name].(string)
		return isName && strings.HasPrefix(strings.ToLower(text), Prefix)
	})
}
