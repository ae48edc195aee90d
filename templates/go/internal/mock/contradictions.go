package mock

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// envelopeDepth bounds the search for the place at which a response's schema has the object.
const envelopeDepth = 3

// checkAnswers refuses an operation whose answer the spec would contradict. The mock takes the envelope and the key from
// the provider's model, and would otherwise repeat a mistake in them. Where the spec is only silent, there is no contradiction.
func (s *Server) checkAnswers(r *route) *refusal {
	refused, isChecked := s.contradictions[r]
	if isChecked {
		return refused
	}
	for _, step := range r.steps {
		if step.kind.Observed.Answers || !step.Answers && step.Role != "list" {
			continue
		}
		if err := s.checkAnswer(step, r.Response); err != nil {
			refused = refuse(http.StatusUnprocessableEntity, "the spec contradicts the mock's answer to %s: %s", r.ID, err)
		}
	}
	s.contradictions[r] = refused
	return refused
}

func (s *Server) checkAnswer(step *Step, response *Schema) error {
	kind := step.kind
	object := s.spec.elementOrSelf(s.spec.at(response, step.Unwrap))
	fields, keys := s.namesOf(kind, step.Unwrap)
	switch {
	case s.spec.lacks(response, step.Unwrap):
		if other := s.spec.placeOfMost(response, slices.Concat(fields, keys)); other != nil {
			return fmt.Errorf("the response has no %s, and has the %s at %s", step.Unwrap, kind.Name, other)
		}
	case step.Role == "read" && len(step.Unwrap) > 0 && len(s.spec.properties(object)) > 0 && s.spec.declared(object, fields) == 0:
		if other := s.spec.placeOfMost(response, fields); other != nil && 2*s.spec.declared(s.spec.at(response, other), fields) > len(fields) {
			return fmt.Errorf("the response has the fields of the %s at %s, and none at %s", kind.Name, other, step.Unwrap)
		}
	}

	for _, id := range kind.Identifiers {
		if id.Schema == nil || id.Returned == nil || id.Sent != nil {
			continue
		}
		field := s.spec.resolve(s.spec.at(object, *id.Returned))
		if field == nil {
			continue
		}
		if key := step.Key; step.Role == "create" && key != nil && key.Name == id.Name && s.spec.lacks(response, key.At) {
			return fmt.Errorf("the response has no %s, and has the key at %s", key.At, slices.Concat(step.Unwrap, *id.Returned))
		}
		// The key is made to fit the path's parameter. Specs are careless about all but its type and its format.
		key := s.spec.typed(value.Text(s.spec.sample(id.Schema, 1, 0)), field)
		if step.Role == "read" && s.validator.check(&Schema{Type: field.Type, Format: field.Format}, key, false) != nil {
			return fmt.Errorf("%s cannot be the key, as the path takes a value such as %s and the response gives %s",
				id.Returned, value.Text(key), strings.TrimSpace(field.Format+" "+field.Type)+"s")
		}
	}
	return nil
}

// namesOf lists the properties by which a kind's objects are known in a response: those that are written, and the keys.
// A text that is written under the envelope's name is not what the response has there.
func (s *Server) namesOf(kind *Kind, envelope Place) (fields, keys []string) {
	if at := slices.IndexFunc(kind.Steps, func(step *Step) bool { return step.Role == "create" }); at >= 0 {
		create := kind.Steps[at]
		for _, body := range s.byID[create.Operation].Bodies {
			for name, schema := range s.spec.properties(s.spec.at(body, create.Wrap)) {
				if field := s.spec.resolve(schema); field == nil || field.Type != "string" || slices.Index(envelope, name) != 0 {
					fields = append(fields, name)
				}
			}
		}
	}
	for _, field := range kind.Fields {
		if len(field.Read) > 0 {
			fields = append(fields, field.Read[0])
		}
	}
	for _, id := range kind.Identifiers {
		if id.Returned != nil && len(*id.Returned) > 0 {
			keys = append(keys, (*id.Returned)[0])
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields), keys
}

func (p Place) String() string {
	if len(p) == 0 {
		return "its top"
	}
	return fmt.Sprintf("%q", strings.Join(p, "."))
}

func (s *Spec) elementOrSelf(schema *Schema) *Schema {
	if element := s.elements(schema); element != nil {
		return element
	}
	return schema
}

// lacks reports whether a schema lists what there is on the way to a place, and has no such place.
func (s *Spec) lacks(schema *Schema, place Place) bool {
	for i, segment := range place {
		holder := s.resolve(s.at(schema, place[:i]))
		if holder == nil || isIndex(segment) {
			continue
		}
		if _, isDeclared := s.properties(holder)[segment]; !isDeclared && (holder.Type == "array" || !s.isOpen(holder)) {
			return true
		}
	}
	return false
}

// declared counts the names that an object, or a list's element, has.
func (s *Spec) declared(schema *Schema, names []string) int {
	properties := s.properties(s.elementOrSelf(schema))
	return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return properties[name] == nil }))
}

// placeOfMost returns the outermost place that has the most of some names, or nil if none has any.
func (s *Spec) placeOfMost(schema *Schema, names []string) (best Place) {
	most := 0
	for queue := []Place{{}}; len(queue) > 0; queue = queue[1:] {
		place, there := queue[0], s.at(schema, queue[0])
		if count := s.declared(there, names); count > most {
			best, most = place, count
		}
		if len(place) < envelopeDepth {
			for _, name := range slices.Sorted(maps.Keys(s.properties(there))) {
				queue = append(queue, slices.Concat(place, Place{name}))
			}
		}
	}
	return best
}
