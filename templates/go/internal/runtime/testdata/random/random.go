// Package random makes declarations and values for seeded property tests.
package random

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

const cases = 2000

// Source is the chance of one case.
type Source struct {
	*rand.Rand
	t    *testing.T
	seed uint64
}

// Cases checks a property with each of a fixed run of seeds.
func Cases(t *testing.T, check func(*Source)) { Some(t, cases, check) }

// Some is Cases for a property that is slow to check.
func Some(t *testing.T, count uint64, check func(*Source)) {
	for seed := range count {
		check(&Source{rand.New(rand.NewPCG(seed, 0)), t, seed})
	}
}

// Fatalf ends the test, and names the seed.
func (s *Source) Fatalf(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("seed %d: %s", s.seed, fmt.Sprintf(format, args...))
}

func pick[T any](s *Source, options ...T) T { return options[s.IntN(len(options))] }

// Attributes returns a few optional inputs, nested to a depth.
func (s *Source) Attributes(depth int) []api.Attribute {
	attributes := make([]api.Attribute, 1+s.IntN(4))
	for i := range attributes {
		a := s.attribute(depth)
		a.Name, a.Is = []string{"name", "b", "c", "d"}[i], a.Is|api.Optional
		a.Wire = pick(s, "", a.Name+"OnWire")
		attributes[i] = a
	}
	return attributes
}

func (s *Source) attribute(depth int) api.Attribute {
	if depth == 0 || s.IntN(2) == 0 {
		return pick(s,
			api.Attribute{Type: api.String}, api.Attribute{Type: api.String}, api.Attribute{Type: api.JSON},
			api.Attribute{Type: api.Integer}, api.Attribute{Type: api.Integer, Format: api.Quoted}, api.Attribute{Type: api.Number},
			api.Attribute{Type: api.Bool}, api.Attribute{Type: api.Bool, Format: api.Inverted})
	}
	kind := pick(s, api.Object, api.Object, api.List, api.List, api.Map)
	if kind == api.Object {
		return api.Attribute{Type: kind, Attributes: s.Attributes(depth - 1)}
	}
	element := s.attribute(depth - 1)
	return api.Attribute{Type: kind, Elem: &element}
}

// Values returns a configuration that sets most of the attributes.
func (s *Source) Values(attributes []api.Attribute) value.Object {
	values := value.Object{}
	for i := range attributes {
		if s.IntN(4) > 0 {
			values[attributes[i].Name] = s.Value(&attributes[i])
		}
	}
	return values
}

// Value returns a value of the attribute's type.
func (s *Source) Value(a *api.Attribute) any {
	switch a.Type {
	case api.Object:
		return s.Values(a.Attributes)
	case api.List:
		elements := make([]any, s.IntN(4))
		for i := range elements {
			elements[i] = s.Value(a.Elem)
		}
		return elements
	case api.Map:
		entries := value.Object{}
		for range s.IntN(3) {
			entries[pick(s, "k", "a/b", "a.b", "~")] = s.Value(a.Elem)
		}
		return entries
	case api.JSON:
		return value.JSON([]any{s.Document(2)})
	case api.Integer:
		return pick[json.Number](s, "0", "-7", "9007199254740993", "123456789012345678901234567890")
	case api.Number:
		return pick[json.Number](s, "0", "0.1", "-2.5", "1.0000000000000000001")
	case api.Bool:
		return s.IntN(2) == 0
	}
	return pick(s, "", "Alpha", "beta", "Gamma Ray", "<&\"\\>", "Ünï", "12")
}

// Document returns any JSON value.
func (s *Source) Document(depth int) any {
	if depth == 0 || s.IntN(2) == 0 {
		return pick[any](s, nil, true, json.Number("1"), json.Number("0.5"), "", "text", "7")
	}
	if s.IntN(2) == 0 {
		return []any{s.Document(depth - 1), s.Document(depth - 1)}[:s.IntN(3)]
	}
	return value.Object{pick(s, "name", "b", "cOnWire"): s.Document(depth - 1)}
}
