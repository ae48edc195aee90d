// Package upgrade brings what an older release stored to today's schema.
package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Hook changes a state of the given version in place.
type Hook = func(version int64, state value.Object) error

// State takes a state, or an identity, from a version to the resource's own.
func State(r *api.Resource, version int64, state value.Object, hooks []Hook) (value.Object, error) {
	for ; version < r.Version(); version++ {
		step := r.Upgrades[version-r.FirstVersion()]
		if step.ByHook && len(hooks) == 0 {
			return nil, fmt.Errorf("state of version %d can be upgraded only by a hook, and the provider has none", version)
		}
		for _, hook := range hooks {
			if err := hook(version, state); err != nil {
				return nil, err
			}
		}
		for _, move := range step.Moves {
			state = value.Fields(apply(state, segments(move.From), segments(move.To)))
		}
	}
	return object(r.Attributes, "", unwrapped(r.Attributes, state))
}

// unwrapped takes each dynamic value out of the pair of type and value in which Terraform stores it.
// A value that has only just become dynamic is in no such pair, though it may have a field named "type".
func unwrapped(attributes []api.Attribute, stored value.Object) value.Object {
	plain := value.Merge(stored)
	for _, a := range attributes {
		fields := value.Fields(stored[a.Name])
		inner, hasValue := fields["value"]
		switch {
		case a.Type == api.Object && fields != nil:
			plain[a.Name] = unwrapped(a.Attributes, fields)
		case a.Type == api.Dynamic && len(fields) == 2 && hasValue && isTerraformType(fields["type"]):
			plain[a.Name] = inner
		}
	}
	return plain
}

func isTerraformType(v any) bool {
	kinds := []any{"string", "number", "bool", "dynamic"}
	if parts := value.Elements(v); len(parts) > 1 {
		v, kinds = parts[0], []any{"list", "set", "map", "tuple", "object"}
	}
	return slices.Contains(kinds, v)
}

func segments(path string) []string { return strings.Split(path, ".") }

// apply moves a value, in every element of the collections that lie on both of its paths. It overwrites nothing.
func apply(v any, from, to []string) any {
	if elements, isList := v.([]any); isList {
		moved := make([]any, len(elements))
		for i, element := range elements {
			moved[i] = apply(element, from, to)
		}
		return moved
	}
	if _, isObject := v.(value.Object); !isObject {
		return v
	}
	fields := value.Merge(value.Fields(v))
	if len(from) > 1 && len(to) > 1 && from[0] == to[0] {
		for name, field := range fields {
			if name == from[0] || from[0] == "*" {
				fields[name] = apply(field, from[1:], to[1:])
			}
		}
		return fields
	}
	source, target := strings.Join(from, "/"), strings.Join(to, "/")
	moved, _ := value.At(fields, source)
	if moved == nil {
		return fields
	}
	value.Remove(fields, source)
	if there, _ := value.At(fields, target); there == nil {
		value.Set(fields, target, moved)
	}
	return fields
}

func object(attributes []api.Attribute, at string, stored value.Object) (value.Object, error) {
	fields := value.Object{}
	for _, a := range api.InSchema(attributes) {
		v, err := convert(a, at+a.Name, stored[a.Name])
		// The next refresh brings back what the server sets.
		if err != nil && (!a.Has(api.Output) || a.Has(api.NeverRead)) {
			return nil, err
		}
		fields[a.Name] = v
	}
	return fields, nil
}

// convert gives a stored value its attribute's type.
func convert(a *api.Attribute, at string, v any) (any, error) {
	fields, isObject := v.(value.Object)
	elements, isList := v.([]any)
	switch {
	case v == nil:
		return nil, nil
	case a.Type == api.Dynamic:
		return v, nil
	case a.Type == api.JSON && (isObject || isList):
		return value.JSON(v), nil
	case a.Type == api.Object && isObject:
		return object(a.Attributes, at+".", fields)
	case a.Type == api.Object && isList && len(elements) == 0, a.Has(api.Block) && isList && len(elements) == 0:
		return nil, nil
	case a.Type == api.Object && len(elements) == 1:
		// This is how a block is stored.
		return convert(a, at, elements[0])
	case a.Type == api.Map && isObject:
		return convertEntries(a, at, fields)
	case a.Type == api.List || a.Type == api.Set:
		if !isList {
			elements = []any{v}
		}
		return convertElements(a, at, elements)
	case a.Type != api.Object && a.Type != api.Map && !isObject && !isList:
		if converted, ok := wire.FromText(a, value.Text(v)); ok || v == "" {
			return converted, nil
		}
	}
	return nil, fmt.Errorf("the stored value of %s does not fit its new type. The provider needs an Upgrade hook for it; "+
		"or remove the object from state and import it again", at)
}

func convertEntries(a *api.Attribute, at string, stored value.Object) (any, error) {
	entries := value.Object{}
	for key, entry := range stored {
		var err error
		if entries[key], err = convert(a.Elem, at, entry); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func convertElements(a *api.Attribute, at string, stored []any) (any, error) {
	elements, seen := []any{}, map[string]bool{}
	for _, element := range stored {
		v, err := convert(a.Elem, at, element)
		if err != nil {
			return nil, err
		}
		if text := value.JSON(v); a.Type == api.List || !seen[text] {
			elements, seen[text] = append(elements, v), true
		}
	}
	return elements, nil
}

// Memory does for private state what State does for state. Terraform gives it to no upgrader, so this runs whenever it is read.
func Memory(r *api.Resource, memory *reconcile.Memory) {
	if memory.Schema < len(r.Upgrades) {
		upgradeMemory(r, memory)
	}
	memory.ForgetEarlierSecrets(r.Attributes)
}

func upgradeMemory(r *api.Resource, memory *reconcile.Memory) {
	for _, step := range r.Upgrades[memory.Schema:] {
		for _, move := range step.Moves {
			Move(memory, move)
		}
	}
	memory.Schema = len(r.Upgrades)
	for path, record := range memory.Configured {
		a := reconcile.AttributeAt(r.Attributes, path)
		if a == nil {
			delete(memory.Configured, path)
			continue
		}
		sent, errSent := convert(a, path, record.Sent)
		before, errBefore := convert(a, path, record.Before)
		if record.Sent, record.Before = sent, before; errSent != nil || errBefore != nil {
			*record = reconcile.Record{}
		}
		// What became a collection is one attribute.
		if a.Elem != nil && record.Sent == nil {
			record.Answer = ""
		}
	}
}

// Move follows one attribute's move in private state.
func Move(memory *reconcile.Memory, move api.Move) {
	moved := func(path string) string {
		if rest, ok := strings.CutPrefix(path+".", move.From+"."); ok {
			return strings.TrimSuffix(move.To+"."+rest, ".")
		}
		return path
	}
	records := map[string]*reconcile.Record{}
	for path, record := range memory.Configured {
		if from, within := strings.CutPrefix(move.From, path+"."); within {
			to := segments(strings.TrimPrefix(move.To, path+"."))
			record.Sent, record.Before = apply(record.Sent, segments(from), to), apply(record.Before, segments(from), to)
		}
		// As in state, a move overwrites nothing.
		if to := moved(path); to == path || memory.Configured[to] == nil || moved(to) != to {
			records[to] = record
		}
	}
	memory.Configured = records
	for _, paths := range [][]string{memory.CreateOnly, memory.WriteOnly, memory.Overruled} {
		for i, path := range paths {
			paths[i] = moved(path)
		}
	}
	madeWith := map[string]string{}
	for path, sum := range memory.MadeWith {
		madeWith[moved(path)] = sum
	}
	memory.MadeWith = madeWith
	if memory.FoundAt != nil {
		memory.FoundAt = value.Fields(apply(memory.FoundAt, segments(move.From), segments(move.To)))
	}
}
