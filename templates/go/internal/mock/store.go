package mock

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// object is one stored object.
type object struct {
	kind   *Kind
	serial int
	ids    value.Object
	// written is what the requests set, under the names that a create uses.
	written any
	// pending is set until the object is read.
	pending  bool
	revision int
}

func (o *object) etag() string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%d", o.revision))
}

// entry returns the object that a catalogue holds.
func (k *Kind) entry() *object { return &object{kind: k, serial: 1, written: k.Entry} }

// item returns the step whose path stands for one object, if there is one.
func (k *Kind) item() *Step {
	if at := slices.IndexFunc(k.Steps, func(step *Step) bool { return step.Item }); at >= 0 {
		return k.Steps[at]
	}
	return nil
}

// address collects the identifiers that a request gives: in its parameters, or else in its body.
func (s *Server) address(step *Step, r *request) value.Object {
	ids := value.Object{}
	for _, p := range r.route.Parameters {
		if v, given := s.spec.key(r, p); given && step.Bindings[p.Name] != "" {
			ids[step.Bindings[p.Name]] = v
		}
	}
	for name, id := range step.Bindings {
		if v := r.arguments()[name]; v != nil && ids[id] == nil {
			if keys := value.Elements(v); len(keys) == 1 {
				v = keys[0]
			}
			ids[id] = v
		}
	}
	body, _ := step.Wrap.in(r.body)
	for _, id := range step.kind.Identifiers {
		place := id.Sent
		if step.Role == "update" && id.Updated != nil {
			place = id.Updated
		}
		if ids[id.Name] == nil && place != nil {
			if v, _ := place.in(body); v != nil {
				ids[id.Name] = v
			}
		}
	}
	return ids
}

// find returns the objects that have these identifiers.
func (s *Server) find(kind *Kind, ids value.Object) []*object {
	return slices.DeleteFunc(slices.Clone(s.objects), func(o *object) bool {
		return o.kind != kind && (kind.shape == "" || o.kind.shape != kind.shape) || slices.ContainsFunc(value.Names(ids), func(name string) bool { return value.Text(o.ids[name]) != value.Text(ids[name]) })
	})
}

// Count gives the number of objects of a kind, if the API can delete them.
func (s *Server) Count(kind string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.objects), func(o *object) bool {
		return o.kind.Name != kind || o.kind.Singleton || !slices.ContainsFunc(o.kind.Steps, func(step *Step) bool { return step.Role == "delete" })
	}))
}

// insert stores an object, and assigns the identifiers that it lacks.
func (s *Server) insert(kind *Kind, ids value.Object, written any) *object {
	s.serial++
	o := &object{kind: kind, serial: s.serial, ids: ids, written: written}
	s.assign(o)
	s.objects = append(s.objects, o)
	return o
}

func (s *Server) assign(o *object) {
	for _, id := range o.kind.Identifiers {
		if o.ids[id.Name] == nil && id.Schema != nil {
			o.ids[id.Name] = s.spec.sample(id.Schema, o.serial, 0)
		}
	}
}

func (s *Server) pathOf(o *object, step *Step) string {
	route := s.byID[step.Operation]
	return expand(route.styled(route.Path), func(name string) string { return value.Text(o.ids[step.Bindings[name]]) })
}

// requireParents refuses a path below an object that does not exist. What the spec cannot make is taken to exist.
func (s *Server) requireParents(r *request) *refusal {
	for end := range r.route.Path {
		if template := r.route.Path[:end]; r.route.Path[end] == '/' && end+1 < len(r.route.Path) && s.items[shapeOf(template)] {
			path := expand(r.route.styled(template), func(name string) string { return r.path[name] })
			if !slices.ContainsFunc(s.objects, func(o *object) bool { return s.isAt(o, path) }) {
				return refuse(http.StatusNotFound, "the parent %s does not exist", path)
			}
		}
	}
	return nil
}

func (s *Server) isAt(o *object, path string) bool {
	return o.kind.item() != nil && stem(s.pathOf(o, o.kind.item())) == path
}

// children calls visit for each object that has a path below another's, with the step whose path that is.
func (s *Server) children(parent *object, visit func(child *object, step *Step, rest string)) {
	if parent.kind.item() == nil || parent.kind.Singleton || parent.kind.Link {
		return
	}
	prefix := stem(s.pathOf(parent, parent.kind.item())) + "/"
	for _, o := range slices.Clone(s.objects) {
		for _, step := range o.kind.Steps {
			if rest, below := strings.CutPrefix(s.pathOf(o, step), prefix); below && o.kind != parent.kind {
				visit(o, step, rest)
				break
			}
		}
	}
}

// remove deletes an object, and all that is below it.
func (s *Server) remove(o *object) {
	s.objects = slices.DeleteFunc(s.objects, func(other *object) bool { return other == o })
	s.children(o, func(child *object, _ *Step, _ string) { s.remove(child) })
}

// move gives an object other identifiers, and takes its children along.
func (s *Server) move(o *object, ids value.Object) {
	moved := &object{ids: value.Merge(o.ids, ids)}
	s.children(o, func(child *object, step *Step, rest string) {
		for name, text := range s.byID[step.Operation].match(stem(s.pathOf(moved, o.kind.item())) + "/" + rest) {
			if id := step.Bindings[name]; value.Text(child.ids[id]) != text {
				child.ids[id] = text
			}
		}
	})
	o.ids = moved.ids
}

// present returns an object as a response of that schema has it.
func (s *Server) present(o *object, schema *Schema) any {
	document := asRead(o.written, o.kind.Fields)
	if _, isObject := document.(value.Object); !isObject && len(s.spec.properties(schema)) > 0 {
		document = value.Object{}
	}
	for _, place := range o.kind.Assigned {
		if _, set := place.in(document); !set && s.spec.at(schema, place) != nil {
			document = place.put(document, s.spec.sample(s.spec.at(schema, place), o.serial, 1))
		}
	}
	// An object that shows no key is taken to have its path for a name, as many do.
	if name := s.spec.properties(schema)["name"]; name != nil && value.IsEmpty(document) && o.kind.item() != nil && !o.kind.Singleton {
		document = value.Object{"name": strings.TrimPrefix(s.pathOf(o, o.kind.item()), "/")}
	}
	// A made-up value could say that the object is deleted.
	if _, isWritten := o.kind.Deleted.in(asRead(o.written, o.kind.Fields)); !isWritten {
		document = o.kind.Deleted.remove(document)
	}
	if o.kind.Guarded {
		document = Place{"etag"}.put(document, o.etag())
	}
	if status := o.kind.Status; status != nil && o.pending {
		document = status.At.put(document, status.Pending)
	} else if status != nil {
		document = status.At.put(document, status.Settled)
	}
	for _, id := range o.kind.Identifiers {
		if id.Returned != nil && o.ids[id.Name] != nil {
			document = id.Returned.put(document, s.spec.typed(value.Text(o.ids[id.Name]), s.spec.at(schema, *id.Returned)))
		}
	}
	shown := s.spec.show(document, schema)
	for _, field := range o.kind.Fields {
		if v, set := field.Read.in(document); field.Free && set && s.spec.at(schema, field.Read) != nil {
			shown = field.Read.put(shown, v)
		}
	}
	return shown
}
