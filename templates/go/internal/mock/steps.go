package mock

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"terraform-provider-template/internal/runtime/value"
)

// perform does what a valid request asks for.
func (s *Server) perform(r *request) (*answer, *refusal) {
	set, unset, isSetter := s.set(r)
	if isSetter && !hasOtherRole(r) {
		return set, unset
	}
	a, refused := s.performRoles(r)
	if refused != nil && set != nil {
		return set, nil
	}
	return a, refused
}

func (s *Server) performRoles(r *request) (*answer, *refusal) {
	if !slices.ContainsFunc(r.route.steps, func(step *Step) bool { return step.Role != "read" && step.Role != "list" }) {
		return s.get(r)
	}
	var create *Step
	var unmet *refusal
	cleared := false
	for _, step := range r.route.steps {
		if len(step.Sets) > 0 || !fitsConstants(step, r) {
			continue
		}
		if step.Role == "create" {
			create = step
			continue
		}
		if step.Role == "clear" {
			// A call that replaces the links clears them only when it is sent none.
			if sent, _ := step.Wrap.in(r.body); len(value.Elements(sent)) > 0 {
				continue
			}
			if unmet = s.requireParents(r); unmet == nil {
				cleared = true
				for _, o := range s.find(step.kind, s.address(step, r)) {
					s.remove(o)
				}
			}
			continue
		}
		reached, refused := s.reach(step, r)
		switch {
		case len(reached) == 0:
			unmet = refused
		case step.Role == "update":
			for _, o := range reached[1:] {
				_, _ = s.update(step, r, o)
			}
			s.updateSingletons(step, r)
			return s.update(step, r, reached[0])
		case step.Role == "delete":
			for _, o := range reached {
				s.remove(o)
			}
			return s.respond(step, r, reached[0]), nil
		default:
			return s.get(r)
		}
	}
	switch {
	case cleared:
		return s.plainAnswer(r, 0), nil
	case create != nil:
		return s.create(create, r)
	case unmet != nil:
		return nil, unmet
	}
	return s.get(r)
}

// updateSingletons carries out the updates that share a call with one of an object's fields.
func (s *Server) updateSingletons(beside *Step, r *request) {
	for _, step := range r.route.steps {
		if step.kind != beside.kind && step.kind.Singleton && step.Role == "update" && len(step.Sets) == 0 && fitsConstants(step, r) {
			if o, _ := s.locate(step, r); o != nil {
				_, _ = s.update(step, r, o)
			}
		}
	}
}

func fitsConstants(step *Step, r *request) bool {
	body, wrapped := step.Wrap.in(r.body)
	for name, wanted := range step.Constants {
		if v, _ := Place(strings.Split(name, ".")).in(body); !value.Equal(v, wanted) {
			return false
		}
	}
	return wrapped || len(r.route.steps) == 1
}

// locate finds the object that a request is about. A singleton comes to be when it is first asked for.
func (s *Server) locate(step *Step, r *request) (*object, *refusal) {
	ids := s.address(step, r)
	if found := s.find(step.kind, ids); len(found) > 0 {
		return found[0], nil
	}
	if refused := s.requireParents(r); refused != nil {
		return nil, refused
	}
	if step.kind.Entry != nil {
		return step.kind.entry(), nil
	}
	if step.kind.Singleton {
		return s.insert(step.kind, ids, value.Object{}), nil
	}
	return nil, refuse(http.StatusNotFound, "there is no such %s", step.kind.Name)
}

// reach finds all the objects that a write is about. One that names no key reaches the whole collection, as on a real server.
func (s *Server) reach(step *Step, r *request) ([]*object, *refusal) {
	o, refused := s.locate(step, r)
	if o == nil {
		return nil, refused
	}
	ids := s.address(step, r)
	all := s.find(step.kind, ids)
	isOnlyLink := slices.ContainsFunc(step.kind.Steps, func(other *Step) bool { return other.Exclusive })
	// A key that the server assigned needs no parent beside it.
	isNamed := len(all) == 1 && slices.ContainsFunc(step.kind.Identifiers, func(id Identifier) bool {
		return id.Schema != nil && id.Sent == nil && ids[id.Name] != nil
	})
	if isNamed || isOnlyLink || step.kind.Singleton || step.Role != "update" && step.Role != "delete" {
		return all[:1], nil
	}
	// The key may be anywhere in the body, such as in a list of the elements to remove.
	mentioned := map[string]bool{}
	value.Leaves(r.body, func(leaf any) { mentioned[value.Text(leaf)] = true })
	named := slices.DeleteFunc(slices.Clone(all), func(o *object) bool {
		return slices.ContainsFunc(step.kind.Keys, func(name string) bool {
			return ids[name] == nil && o.ids[name] != nil && !mentioned[value.Text(o.ids[name])]
		})
	})
	isCreate := slices.ContainsFunc(r.route.steps, func(other *Step) bool { return other.Role == "create" })
	switch {
	case len(named) > 0:
		return named[:1], nil
	case isCreate || step.Role == "delete" && len(mentioned) > 0:
		return nil, refuse(http.StatusNotFound, "there is no such %s", step.kind.Name)
	}
	return all, nil
}

// sent returns the object in a request's body, and its schema.
func (s *Server) sent(step *Step, r *request) (any, *Schema) {
	body, _ := step.Wrap.in(r.body)
	schema := s.spec.at(r.schema, step.Wrap)
	if body == nil {
		body = value.Object{}
	}
	return s.spec.accept(body, schema), schema
}

func (s *Server) create(step *Step, r *request) (*answer, *refusal) {
	if refused := s.requireParents(r); refused != nil {
		return nil, refused
	}
	kind, ids := step.kind, s.address(step, r)
	sent, schema := s.sent(step, r)
	if refused := kind.Observed.admit(sent); refused != nil {
		return nil, refused
	}
	isNamed := !slices.ContainsFunc(kind.Identifiers, func(id Identifier) bool { return ids[id.Name] == nil && id.Schema != nil })
	if existing := s.find(kind, ids); isNamed && len(existing) > 0 {
		if !kind.Link && !kind.Singleton && !kind.Observed.Upsert && r.Method != http.MethodPut {
			return nil, refuse(http.StatusConflict, "the %s already exists", kind.Name)
		}
		s.objects = slices.DeleteFunc(s.objects, func(o *object) bool { return o == existing[0] })
	}
	o := s.insert(kind, ids, kind.Observed.stored(s.spec.withDefaults(sent, schema)))
	o.pending = true

	a := s.respond(step, r, o)
	locates := r.route.Location || a.status == http.StatusCreated
	if key := step.Key; key != nil && key.At != nil {
		a.body, locates = key.At.put(a.body, o.ids[key.Name]), r.route.Location
	} else if key != nil {
		locates = true
	}
	if item := kind.item(); item != nil && a.header.Get("Location") == "" && locates {
		a.header.Set("Location", s.pathOf(o, item))
	}
	return a, nil
}

func (s *Server) update(step *Step, r *request, o *object) (*answer, *refusal) {
	if sent, _ := step.Wrap.in(r.body); step.kind.Guarded && value.Fields(sent)["etag"] != nil && value.Fields(sent)["etag"] != o.etag() {
		return nil, refuse(http.StatusConflict, "the %s has changed since it was read", step.kind.Name)
	}
	o.revision++
	fields := step.kind.Fields
	before := rename(o.written, fields, asCreated, asUpdated)
	after, err := s.updated(step, r, before)
	if err != nil {
		return nil, refuse(http.StatusUnprocessableEntity, "the patch cannot be applied: %s", err)
	}
	renamed := value.Object{}
	for _, id := range step.kind.Identifiers {
		if id.Updated == nil {
			continue
		}
		// A key is kept in ids alone, since it may have a name here that is no field's.
		if v, _ := id.Updated.in(after); !value.IsEmpty(v) {
			if was, _ := id.Updated.in(before); !value.Equal(v, was) {
				renamed[id.Name] = v
			}
		}
	}
	s.move(o, renamed)
	written := rename(after, fields, asUpdated, asCreated)
	for _, field := range fields {
		if v, had := field.Create.in(o.written); field.Fixed && had {
			written = field.Create.put(written, v)
		}
	}
	o.kind, o.written = step.kind, step.kind.Observed.stored(written)
	return s.respond(step, r, o), nil
}

// updated returns what an update makes of an object.
func (s *Server) updated(step *Step, r *request, before any) (any, error) {
	if len(step.Sets) > 0 {
		return s.withSettings(step, r, before), nil
	}
	changes := r.body
	if step.Patch && value.Fields(changes) != nil {
		changes, _ = step.Wrap.in(changes)
	}
	if _, isList := changes.([]any); isList && step.Patch || strings.Contains(r.mediaType, "json-patch") {
		patch, err := jsonpatch.DecodePatch([]byte(value.JSON(changes)))
		if err != nil {
			return nil, err
		}
		return parsed(patch.Apply([]byte(value.JSON(before))))
	}
	sent, schema := s.sent(step, r)
	if strings.Contains(r.mediaType, "merge-patch") {
		return parsed(jsonpatch.MergePatch([]byte(value.JSON(before)), []byte(value.JSON(sent))))
	}
	if _, isObject := sent.(value.Object); !isObject {
		return sent, nil
	}
	if mask := s.mask(step, r); mask != "" {
		for path := range strings.SplitSeq(mask, ",") {
			place := Place(strings.Split(path, "."))
			if v, set := place.in(sent); set {
				before = place.put(before, v)
			} else {
				before = place.remove(before)
			}
		}
		return before, nil
	}
	for _, place := range step.kind.Observed.Resets {
		before = place.remove(before)
	}
	if r.Method == http.MethodPut && step.kind.Observed.Resets == nil {
		for name, property := range s.spec.properties(schema) {
			if !property.ReadOnly {
				before = Place{name}.remove(before)
			}
		}
		sent = s.spec.withDefaults(sent, schema)
	}
	after := value.Merge(value.Fields(before), value.Fields(sent))
	for _, name := range step.kind.Merged {
		if after[name] != nil {
			after[name] = value.Merge(value.Fields(value.Fields(before)[name]), value.Fields(after[name]))
		}
	}
	return after, nil
}

func parsed(data []byte, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return value.Parse(string(data))
}

func (s *Server) mask(step *Step, r *request) string {
	switch {
	case step.Mask == nil:
		return ""
	case step.Mask.In == "body":
		return value.Text(value.Fields(r.body)[step.Mask.Name])
	}
	return r.URL.Query().Get(step.Mask.Name)
}

// get answers with an object, a list, or an object that holds the lists of its children.
func (s *Server) get(r *request) (*answer, *refusal) {
	a := s.plainAnswer(r, 0)
	var parent *object
	for _, step := range r.route.steps {
		if step.Role == "read" {
			o, refused := s.locate(step, r)
			if o == nil {
				return s.departed(step, r, refused)
			}
			a, parent = s.respond(step, r, o), o
			o.pending = false
			break
		}
	}
	if refused := s.requireParents(r); refused != nil && parent == nil {
		return nil, refused
	}
	for _, step := range r.route.steps {
		if step.Exclusive {
			s.addLink(a, step, r, parent)
		} else if step.Role == "list" {
			s.addPage(a, step, r)
		}
	}
	return a, nil
}

// addLink shows in a parent's fields the one link that it has. With none, they hold only what was written to the parent.
func (s *Server) addLink(a *answer, step *Step, r *request, parent *object) {
	shown, _ := step.Unwrap.in(a.body)
	links := s.find(step.kind, s.address(step, r))
	for _, id := range step.kind.Identifiers {
		if id.Returned == nil || id.Sent == nil || slices.Contains(slices.Collect(maps.Values(step.Bindings)), id.Name) {
			continue
		}
		field := (*id.Returned)[:1]
		if parent == nil || value.Fields(asRead(parent.written, parent.kind.Fields))[field[0]] == nil {
			shown = field.put(shown, nil)
		}
	}
	if len(links) > 0 {
		own := s.present(links[len(links)-1], s.spec.at(r.route.Response, step.Unwrap))
		shown = value.Merge(value.Fields(shown), value.Fields(own))
	}
	a.body = step.Unwrap.put(a.body, shown)
}

// plainAnswer is made up from the operation's response.
func (s *Server) plainAnswer(r *request, serial int) *answer {
	return &answer{operation: r.route.ID, status: r.route.Status, header: http.Header{}, body: s.spec.sample(r.route.Response, serial, 0)}
}

func (s *Server) respond(step *Step, r *request, o *object) *answer {
	a := s.plainAnswer(r, o.serial)
	if step.Answers {
		a.body = step.Unwrap.put(a.body, s.present(o, s.spec.at(r.route.Response, step.Unwrap)))
		if shown, _ := step.Unwrap.in(a.body); step.Role == "read" && value.IsEmpty(shown) {
			if least := s.leastOf(o, s.spec.at(r.route.Response, step.Unwrap)); len(least) > 0 {
				a.body = step.Unwrap.put(a.body, least)
			}
		}
		for _, name := range step.Beside {
			outer := step.Unwrap[:len(step.Unwrap)-1]
			if v, shown := value.Fields(s.present(o, s.spec.at(r.route.Response, outer)))[name]; shown {
				a.body = slices.Concat(outer, Place{name}).put(a.body, v)
			}
		}
	}
	if step.Role != "read" {
		s.startJob(a, step, r, o)
	}
	return a
}

// leastOf is what an object with nothing set shows: its empty lists, and its key, even where the spec has no field for that.
func (s *Server) leastOf(o *object, schema *Schema) value.Object {
	least := value.Object{}
	for name, property := range s.spec.properties(schema) {
		if list := s.spec.resolve(property); list != nil && list.Type == "array" && !property.WriteOnly {
			least[name] = []any{}
		}
	}
	for _, create := range o.kind.Steps {
		if key := create.Key; key != nil {
			least[key.Name] = o.ids[key.Name]
		}
	}
	return least
}
