package mock

import (
	"net/http"
	"slices"

	"terraform-provider-template/internal/runtime/value"
)

// ListStep is a call that changes one list of an object. Its Role is replace, add, change or remove.
type ListStep struct {
	Step
	// At is the list's place in the object.
	At Place
	// Objects is set when what the request has at Wrap is an element, and Keys tell such elements apart.
	Objects bool
	Keys    []Place
	Values  []ListValue
	// Assigns is set where the server gives each element the values that this call names it by.
	Assigns bool
}

// ListValue is a Parameter, or else what lies In the body, that is the object's Identifier or goes To a place in an element.
type ListValue struct {
	Parameter, Identifier string
	In, To                Place
}

// performAll does what a request asks of the lists that it changes, and of the objects. A batch is taken one element at a time.
func (s *Server) performAll(r *request) (a *answer, refused *refusal) {
	defer s.nameElements()
	for _, one := range split(r) {
		var step *ListStep
		var owner *object
		for _, list := range r.route.lists {
			if o := s.changeList(list, one); o != nil {
				step, owner = list, o
			}
		}
		a, refused = nil, refuse(http.StatusNotFound, "the object that has the list does not exist")
		if len(r.route.steps) > 0 || len(r.route.lists) == 0 {
			a, refused = s.perform(one)
		}
		if refused != nil && owner == nil {
			return nil, refused
		}
		if refused != nil {
			a, refused = s.plainAnswer(r, owner.serial), nil
			s.startJob(a, &step.Step, r, owner)
		}
	}
	return a, refused
}

// nameElements gives an id to each child that was written as a part of its parent.
func (s *Server) nameElements() {
	for _, o := range s.objects {
		for _, step := range o.kind.Lists {
			if held, _ := step.At.in(o.written); step.Assigns && held != nil {
				o.written = step.At.put(o.written, eachElement(held, func(element any) any { return s.named(step, element) }))
			}
		}
	}
}

func (s *Server) named(step *ListStep, element any) any {
	for _, p := range s.byID[step.Operation].Parameters {
		for _, one := range step.Values {
			if id, _ := one.To.in(element); one.Parameter == p.Name && one.Identifier == "" && id == nil {
				s.serial++
				element = one.To.put(element, s.spec.sample(p.Schema, s.serial, 0))
			}
		}
	}
	return element
}

// split makes a request of each element, where a call adds or removes several.
func split(r *request) []*request {
	var wraps []Place
	for _, list := range r.route.lists {
		wraps = append(wraps, list.Wrap)
	}
	for _, step := range r.route.steps {
		if step.kind.Link {
			wraps = append(wraps, step.Wrap)
		}
	}
	for _, wrap := range wraps {
		at := slices.Index(wrap, "-")
		if at < 0 {
			continue
		}
		elements, _ := wrap[:at].in(r.body)
		var requests []*request
		for _, element := range value.Elements(elements) {
			one := *r
			one.body = wrap[:at].put(r.body, []any{element})
			requests = append(requests, &one)
		}
		if len(requests) > 0 {
			return requests
		}
	}
	return []*request{r}
}

// changeList returns the object whose list it changed, if there is one.
func (s *Server) changeList(step *ListStep, r *request) *object {
	sent, _ := s.sent(&step.Step, r)
	ids := value.Object{}
	var element any
	if step.Objects {
		element = sent
	}
	for _, one := range step.Values {
		v, _ := one.In.in(sent)
		if one.Parameter != "" {
			v = s.argument(r, one.Parameter)
		}
		if one.Identifier != "" {
			ids[one.Identifier] = v
		} else {
			element = one.To.put(element, v)
		}
	}
	found := s.find(step.kind, ids)
	if len(found) == 0 {
		return nil
	}
	o := found[0]
	held, _ := step.At.in(o.written)
	elements := slices.DeleteFunc(append([]any{}, value.Elements(held)...), func(other any) bool { return step.names(element, other) })
	switch isHeld := len(elements) < len(value.Elements(held)); {
	case step.Role == "replace":
		elements = append([]any{}, value.Elements(sent)...)
	case step.Role == "change" && isHeld:
		at := slices.IndexFunc(value.Elements(held), func(other any) bool { return step.names(element, other) })
		elements = append(elements, value.Merge(value.Fields(value.Elements(held)[at]), value.Fields(element)))
	case step.Role == "add" && !showsLinks(o.kind, r.route):
		elements = append(elements, element)
	case !isHeld:
		return o
	}
	o.written = step.At.put(o.written, elements)
	o.revision++
	return o
}

// argument is a parameter, or else a field of the body.
func (s *Server) argument(r *request, name string) any {
	for _, p := range r.route.Parameters {
		if v, given := s.spec.key(r, p); given && p.Name == name {
			return v
		}
	}
	if one := value.Elements(r.arguments()[name]); len(one) == 1 {
		return one[0]
	}
	return r.arguments()[name]
}

// names reports whether a request's element stands for one that the list has.
func (step *ListStep) names(sent, held any) bool {
	if len(step.Keys) > 0 && !step.Assigns {
		return !slices.ContainsFunc(step.Keys, func(key Place) bool {
			ours, _ := key.in(sent)
			theirs, _ := key.in(held)
			return value.Text(ours) != value.Text(theirs)
		})
	}
	fields, isObject := sent.(value.Object)
	if !isObject {
		return value.Text(sent) == value.Text(held)
	}
	return !slices.ContainsFunc(value.Names(fields), func(name string) bool {
		theirs := value.Fields(held)[name]
		return theirs != nil && !step.names(fields[name], theirs)
	})
}

// showsLinks reports whether a call makes a link that the object's own read shows, so that its list need not hold it too.
func showsLinks(owner *Kind, r *route) bool {
	return slices.ContainsFunc(r.steps, func(create *Step) bool {
		return slices.ContainsFunc(create.kind.Steps, func(list *Step) bool {
			return list.Role == "list" && slices.ContainsFunc(owner.Steps, func(read *Step) bool { return read.Role == "read" && read.Operation == list.Operation })
		})
	})
}
