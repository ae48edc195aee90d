package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

// respell is a server that changes the case of strings, pads them, and shuffles lists.
func respell(r *random.Source, a *api.Attribute, v any) any {
	switch v := v.(type) {
	case string:
		if a.Type == api.String && v != "" {
			return strings.ToUpper(v) + " "
		}
	case []any:
		shuffled := make([]any, len(v))
		for i, j := range r.Perm(len(v)) {
			shuffled[i] = respell(r, a.Elem, v[j])
		}
		return shuffled
	case value.Object:
		fields := value.Object{}
		for name, field := range v {
			fields[name] = respell(r, part(a, name), field)
		}
		return fields
	}
	return v
}

// applied is an object just after its create.
type applied struct {
	resource      *api.Resource
	memory        *Memory
	config, state value.Object
	findings      []Finding
}

func apply(attributes []api.Attribute, config, answer value.Object) applied {
	resource, memory := &api.Resource{Attributes: attributes}, &Memory{}
	plan := Plan(resource, memory, config, nil).Values
	records, findings := Remember(attributes, memory, Write{Chosen: Chosen(attributes, config, plan), Answer: answer})
	// Private state is stored between steps.
	stored, _ := (&Memory{Configured: records}).Marshal()
	memory, _ = ParseMemory(stored)
	return applied{resource, memory, config, Fill(attributes, plan, answer), findings}
}

func (a applied) planAfter(answer value.Object) Proposal {
	return Plan(a.resource, a.memory, a.config, Refresh(a.resource, a.memory, a.state, answer))
}

func TestAnotherSpellingPlansNothing(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		root := &api.Attribute{Type: api.Object, Attributes: r.Attributes(3)}
		config := r.Values(root.Attributes)
		answer := func() value.Object { return value.Fields(respell(r, root, config)) }
		object := apply(root.Attributes, config, answer())
		if !value.IsKnown(object.state) || len(object.findings) > 0 {
			r.Fatalf("%s is applied as %s, with %+v", value.JSON(config), value.JSON(object.state), object.findings)
		}
		if proposal := object.planAfter(answer()); proposal.Changed {
			r.Fatalf("%s plans %s", value.JSON(config), value.JSON(proposal.Values))
		}
	})
}

func TestDriftShowsUntilItIsUndone(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		root := &api.Attribute{Type: api.Object, Attributes: r.Attributes(3)}
		config := r.Values(root.Attributes)
		answer := value.Fields(respell(r, root, config))
		drifted, ok := meddle(r, root, answer)
		if !ok {
			return
		}
		object := apply(root.Attributes, config, answer)
		if proposal := object.planAfter(value.Fields(drifted)); !proposal.Changed || len(proposal.Replace) > 0 {
			r.Fatalf("%s became %s, and the plan is %+v", value.JSON(answer), value.JSON(drifted), proposal)
		}
		object.state = Refresh(object.resource, object.memory, object.state, value.Fields(drifted))
		if object.planAfter(answer).Changed {
			r.Fatalf("%s is back from %s, and still plans a change", value.JSON(answer), value.JSON(drifted))
		}
	})
}

// meddle changes one string, if it finds any.
func meddle(r *random.Source, a *api.Attribute, v any) (any, bool) {
	switch v := v.(type) {
	case string:
		return "meddled", a.Type == api.String
	case []any:
		for _, i := range r.Perm(len(v)) {
			if element, ok := meddle(r, a.Elem, v[i]); ok {
				return slices.Replace(slices.Clone(v), i, i+1, element), true
			}
		}
	case value.Object:
		for _, name := range value.Names(v) {
			if field, ok := meddle(r, part(a, name), v[name]); ok {
				return value.Merge(v, value.Object{name: field}), true
			}
		}
	}
	return nil, false
}

func TestALongListIsComparedQuickly(t *testing.T) {
	fields := []api.Attribute{{Name: "scope", Is: api.Optional}, {Name: "id", Is: api.Output}}
	attributes := []api.Attribute{{Name: "grants", Type: api.List, Is: api.Optional, Elem: &api.Attribute{Type: api.Object, Attributes: fields}}}
	sent, answered := make([]any, 20_000), make([]any, 20_000)
	for i := range sent {
		sent[i] = value.Object{"scope": fmt.Sprint("Scope ", i)}
		answered[len(sent)-1-i] = value.Object{"scope": fmt.Sprint("scope ", i), "id": fmt.Sprint(i)}
	}
	start := time.Now()
	object := apply(attributes, value.Object{"grants": sent}, value.Object{"grants": answered})
	// Comparing every pair would take many minutes.
	if changed := object.planAfter(value.Object{"grants": answered}).Changed; changed || time.Since(start) > 30*time.Second {
		t.Errorf("changed: %t, after %s", changed, time.Since(start))
	}
}

func TestNewerPrivateStateIsRefused(t *testing.T) {
	if _, err := ParseMemory([]byte(`{"version": 99}`)); err == nil || !strings.Contains(err.Error(), "upgrade the provider") {
		t.Errorf("got %v", err)
	}
}
