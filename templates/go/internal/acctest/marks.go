package acctest

import (
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Prefix starts the random text that tests put in their objects' names. It helps people, and proves nothing.
const Prefix = "tfacc"

var naming = regexp.MustCompile(`(name|title|slug|key)$`)

var anyMark = regexp.MustCompile(`(?i)` + Prefix + `[a-z2-7]{6}`)

func newMark() string { return Prefix + strings.ToLower(rand.Text()[:6]) }

func holds(v any, mark string) bool {
	found := false
	value.Leaves(v, func(leaf any) {
		text, _ := leaf.(string)
		found = found || mark != "" && strings.Contains(strings.ToLower(text), mark)
	})
	return found
}

// isOwnValue leaves out the attributes that only refer to another object.
func isOwnValue(a *api.Attribute) bool { return a.Refers == "" && !a.Has(api.Parent|api.Shared) }

// marked names the object's own inputs and keys that hold the mark.
func marked(r *api.Resource, values value.Object, mark string) []string {
	var names []string
	for _, a := range api.InSchema(r.Attributes) {
		if isOwnValue(a) && (r.IsKey(a.Name) || a.IsInput() && !a.Has(api.Sensitive)) && holds(values[a.Name], mark) {
			names = append(names, a.Name)
		}
	}
	return names
}

// remarked returns the values with another mark in the object's own.
func remarked(r *api.Resource, values value.Object, from, to string) value.Object {
	var change func(any) any
	change = func(v any) any {
		switch v := v.(type) {
		case string:
			return strings.ReplaceAll(v, from, to)
		case []any:
			elements := slices.Clone(v)
			for i := range elements {
				elements[i] = change(elements[i])
			}
			return elements
		case value.Object:
			fields := value.Object{}
			for name, field := range v {
				fields[name] = change(field)
			}
			return fields
		}
		return v
	}
	values = value.Merge(values)
	for _, a := range api.InSchema(r.Attributes) {
		if v := values[a.Name]; v != nil && isOwnValue(a) {
			values[a.Name] = change(v)
		}
	}
	return values
}

// shared names the plain values of a configuration that another object holds too. A create may pick an object by any of them.
func shared(r *api.Resource, config, other value.Object) []string {
	var names []string
	for _, a := range api.InSchema(r.Attributes) {
		switch v := config[a.Name]; v.(type) {
		case string, json.Number:
			if !a.Has(api.Parent|api.Shared|api.Managing) && value.SameSpelling(v, other[a.Name]) {
				names = append(names, a.Name)
			}
		}
	}
	return names
}

// known returns the values that can go in the journal.
func known(r *api.Resource, values value.Object) value.Object {
	kept := value.Object{}
	for _, a := range api.InSchema(r.Attributes) {
		isPlain := !a.HoldsSecret() && a.Elem == nil && a.Type != api.Object && !a.IsFreeForm()
		if v := values[a.Name]; v != nil && value.IsKnown(v) && (r.IsKey(a.Name) || isPlain) {
			kept[a.Name] = v
		}
	}
	return kept
}
