package mock

import (
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// Observed is what `tfsmith probe` saw the real API do. Its places are those of a create, unless it says otherwise.
type Observed struct {
	// Needs lists groups of fields, of each of which a create must have one.
	Needs    [][]Place
	Defaults []struct {
		At    Place
		Value any
	}
	Folds []struct {
		At    Place
		Upper bool
	}
	// Resets, if it is not nil, has the places in an update of all the fields that go when it omits them.
	Resets []Place
	// Answers is set when the key or an envelope is as the API had it, whatever the spec says.
	Answers bool
	// Upsert is set when a second create lands on the first one's object.
	Upsert bool
	// Gone is how a read of a deleted object is answered: with a status, or with a value in a place of the answer.
	Gone *struct {
		Status int
		At     Place
		Value  any
	}
}

func (o *Observed) admit(sent any) *refusal {
	for _, group := range o.Needs {
		if !slices.ContainsFunc(group, func(place Place) bool { v, _ := place.in(sent); return !value.IsEmpty(v) }) {
			return refuse(http.StatusUnprocessableEntity, "%s is required, as was observed", strings.Join(group[0], "."))
		}
	}
	return nil
}

// stored returns what the server makes of an object that was written.
func (o *Observed) stored(written any) any {
	for _, field := range o.Defaults {
		if _, set := field.At.in(written); !set {
			written = field.At.put(written, field.Value)
		}
	}
	for _, field := range o.Folds {
		v, _ := field.At.in(written)
		if text, isText := v.(string); isText && field.Upper {
			written = field.At.put(written, strings.ToUpper(text))
		} else if isText {
			written = field.At.put(written, strings.ToLower(text))
		}
	}
	return written
}

// departed answers a read of an object that is not there.
func (s *Server) departed(step *Step, r *request, missing *refusal) (*answer, *refusal) {
	switch gone := step.kind.Observed.Gone; {
	case gone == nil || s.requireParents(r) != nil:
		return nil, missing
	case gone.Status != 0:
		return nil, refuse(gone.Status, "there is no such %s", step.kind.Name)
	default:
		a := s.respond(step, r, &object{kind: step.kind, ids: s.address(step, r), written: value.Object{}})
		a.body = slices.Concat(step.Unwrap, gone.At).put(a.body, gone.Value)
		return a, nil
	}
}
