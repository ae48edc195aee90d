package upgrade

import (
	"maps"
	"slices"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

func TestStateThatFitsIsLeftAsItIs(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := r.Attributes(3)
		stored := r.Values(attributes)
		if state, err := State(&api.Resource{Upgrades: []api.Upgrade{{}}, Attributes: attributes}, 0, stored, nil); err != nil || !value.Equal(state, stored) {
			r.Fatalf("%s becomes %s (%v)", value.JSON(stored), value.JSON(state), err)
		}
	})
}

// renameOne gives some attribute, at any depth, a new name. It returns the move.
func renameOne(r *random.Source, attributes []api.Attribute, at string) api.Move {
	a := &attributes[r.IntN(len(attributes))]
	inner, within := a, at+a.Name+"."
	for ; inner.Elem != nil; inner = inner.Elem {
		if inner.Type == api.Map {
			within += "*."
		}
	}
	if inner.Type == api.Object && r.IntN(3) > 0 {
		return renameOne(r, inner.Attributes, within)
	}
	move := api.Move{From: at + a.Name, To: at + a.Name + "_new"}
	a.Wire, a.Name = a.CreatePlace(), a.Name+"_new"
	return move
}

func TestAfterAnyRenamesTheSameIsSentAndNothingIsPlanned(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		resource := &api.Resource{Attributes: r.Attributes(3)}
		stored := r.Values(resource.Attributes)
		onServer := wire.Encode(resource.Attributes, stored, wire.ForCreate)
		memory := &reconcile.Memory{}
		memory.Configured, _ = reconcile.Remember(resource.Attributes, memory, reconcile.Write{Chosen: stored, Answer: stored})

		for range 1 + r.IntN(3) {
			resource.Upgrades = append(resource.Upgrades, api.Upgrade{Moves: []api.Move{renameOne(r, resource.Attributes, "")}})
		}
		state, err := State(resource, 0, stored, nil)
		config := wire.Decode(resource.Attributes, onServer, nil)
		if err != nil || !value.Equal(state, config) {
			r.Fatalf("%v takes %s to %s (%v)", resource.Upgrades, value.JSON(stored), value.JSON(state), err)
		}
		paths := len(memory.Configured)
		Memory(resource, memory)
		state = reconcile.Refresh(resource, memory, state, config)
		if plan := reconcile.Plan(resource, memory, config, state); plan.Changed || len(memory.Configured) != paths {
			r.Fatalf("%v plans %s over %s, and remembers %v", resource.Upgrades, value.JSON(plan.Values), value.JSON(state), slices.Collect(maps.Keys(memory.Configured)))
		}
	})
}

func TestARecordIsNotMovedOverAnother(t *testing.T) {
	// The order of a map's keys must not decide it.
	for range 50 {
		memory := &reconcile.Memory{Configured: map[string]*reconcile.Record{"p": {Sent: "old"}, "port": {Sent: "new"}}}
		if Move(memory, api.Move{From: "p", To: "port"}); len(memory.Configured) != 1 || memory.Configured["port"].Sent != "new" {
			t.Fatalf("state keeps the value that is there, and private state has %s", value.JSON(memory.Configured))
		}
	}
}
