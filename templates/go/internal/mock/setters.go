package mock

import (
	"slices"

	"terraform-provider-template/internal/runtime/value"
)

// Setting is a field of the object that a call sets in a form of its own.
type Setting struct {
	// Field is its name in an update.
	Field string
	// At is its place in the request's body, or Parameter its name in the query. With neither, the call gives it the value To.
	At        *Place
	Parameter string
	To        any
}

// set carries out the steps of a request that have Sets, and reports whether there were any.
func (s *Server) set(r *request) (a *answer, refused *refusal, isSetter bool) {
	for _, step := range r.route.steps {
		if len(step.Sets) == 0 {
			continue
		}
		isSetter = true
		var o *object
		if o, refused = s.locate(step, r); o != nil {
			a, refused = s.update(step, r, o)
			break
		}
	}
	return a, refused, isSetter
}

// withSettings returns what a step that has Sets makes of an object.
func (s *Server) withSettings(step *Step, r *request, object any) any {
	for _, setting := range step.Sets {
		v, present := setting.To, true
		if setting.At != nil {
			v, present = setting.At.in(r.body)
		} else if setting.Parameter != "" {
			v = s.argument(r, setting.Parameter)
			present = v != nil
		}
		if present {
			object = Place{setting.Field}.put(object, v)
		}
	}
	return value.Fields(object)
}

// hasOtherRole reports whether a request is more than a setter: a link's create, say, or a singleton's update.
func hasOtherRole(r *request) bool {
	return slices.ContainsFunc(r.route.steps, func(step *Step) bool { return len(step.Sets) == 0 })
}
