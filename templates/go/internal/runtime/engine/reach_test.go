package engine

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestAWriteIsSentOnOnlyToItsOwnObject(t *testing.T) {
	renamed := func(id string) script {
		return script{`GET /dogs/1 -> 301 Location=/dogs/new`, `GET /dogs/new -> 200 {"id": "` + id + `", "name": "rex"}`}
	}
	for name, test := range map[string]struct {
		target  string
		reads   script
		follows bool
	}{
		"under another prefix":            {"/v2/dogs/1", nil, true},
		"where its read leads too":        {"/dogs/new", renamed("1"), true},
		"the dog that it was merged into": {"/dogs/new", renamed("2"), false},
		"a sibling":                       {"/dogs/2", script{`GET /dogs/1 -> 200 {"id": "1"}`}, false},
		"the collection":                  {"/v2/dogs", nil, false},
		"another kind with the same key":  {"/cats/1", nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := dog()
			e, server := start(t, r, append(test.reads, "DELETE /dogs/1 -> 307 Location="+test.target, "DELETE "+test.target+" -> 204")...)
			e.Provider.Resources = append(e.Provider.Resources, &api.Resource{Keys: r.Keys, Read: &api.Call{Method: "GET", Path: "/cats/{id}"}})
			_, err := e.Write(t.Context(), r, r.Delete, rex, Payload{})
			if strings.HasSuffix(server.Writes(), test.target) != test.follows || (err == nil) != test.follows {
				t.Errorf("sent %q (%v)", server.Writes(), err)
			}
		})
	}
}

func TestTheCallsOnElementsOfAList(t *testing.T) {
	ids := api.Attribute{Name: "toys", Type: api.Set, Is: api.Optional, Elem: &api.Attribute{Type: api.Integer}}
	objects := api.Attribute{Name: "toys", Type: api.List, Is: api.Optional, Elem: &api.Attribute{Type: api.Object, Attributes: []api.Attribute{
		{Name: "id", Is: api.Output}, {Name: "kind", Wire: "toyKind", Is: api.Optional}, {Name: "size", Is: api.Optional},
	}}}
	add := api.Call{Method: "POST", Path: "/dogs/{id}/toys", Body: api.JSONBody}
	batch, some := add, add
	batch.Wrap, some.Only = "data/-", []string{"kind", "size"}
	for want, test := range map[string]struct {
		attribute api.Attribute
		step      api.ElementCall
		elements  string
	}{
		`PUT /dogs/1/toys/7`:                   {ids, api.ElementCall{Call: api.Call{Method: "PUT", Path: "/dogs/{id}/toys/{toys}"}}, `[7]`},
		`PUT /dogs/1/toys/t-7`:                 {objects, api.ElementCall{Call: api.Call{Method: "PUT", Path: "/dogs/{id}/toys/{toys.id}"}}, `[{"id": "t-7"}]`},
		`POST /dogs/1/toys {"toyKind":"ball"}`: {objects, api.ElementCall{Call: some}, `[{"id": "t-7", "kind": "ball", "size": null}]`},
		`POST /dogs/1/toys {"data":[{"id":"7","type":"toy"},{"id":"8","type":"toy"}]}`: {
			ids, api.ElementCall{Call: batch, Batch: 2, Fields: []api.ElementField{{Place: "id", From: "toys", Quoted: true}, {Place: "type", Constant: `"toy"`}}}, `[7, 8]`,
		},
	} {
		r := dog(func(r *api.Resource) { r.Attributes = append(r.Attributes, test.attribute) })
		route, _, _ := strings.Cut(want, " {")
		e, server := start(t, r, route+" -> 204")
		elements, _ := value.Parse(test.elements)
		_, err := e.WriteElements(t.Context(), r, &api.ListUpdate{Attribute: "toys", Add: &test.step}, &test.step, rex, value.Elements(elements))
		if err != nil || server.Writes() != want {
			t.Errorf("sent %s, and wanted %s (%v)", server.Writes(), want, err)
		}
	}
}

func TestALinksBodyGetsWhatItNeedsOfItsTarget(t *testing.T) {
	const today = `200 {"id": "1", "name": "today's"}`
	for name, test := range map[string]struct {
		body, answer string
		undoes       bool
		want, fails  string
	}{
		"what it lacks":                  {body: `{}`, answer: today, want: `{"name": "today's"}`},
		"not what is configured":         {body: `{"name": "given"}`, answer: today, want: `{"name": "given"}`},
		"today's, to undo it":            {body: `{"name": "given"}`, answer: today, undoes: true, want: `{"name": "today's"}`},
		"nothing of what is not found":   {body: `{}`, answer: `404`, want: `{}`},
		"a failed read stops a create":   {body: `{}`, answer: `500`, fails: "needs the name of the object that it points to"},
		"but does not block the undoing": {body: `{"name": "given"}`, answer: `500`, undoes: true, want: `{"name": "given"}`},
	} {
		t.Run(name, func(t *testing.T) {
			r := dog(func(r *api.Resource) { r.Target = &api.Target{Read: *r.Read, Fields: []string{"name"}} })
			e, _ := start(t, r, "GET /dogs/1 -> "+test.answer)
			body, err := e.WithTarget(t.Context(), r, rex, stub.Object(test.body), test.undoes)
			if stub.ExpectError(t, err, test.fails); err == nil {
				stub.ExpectJSON(t, body, test.want)
			}
		})
	}
}

func TestWithNoListTheCredentialCheckConfirmsThatAnObjectIsGone(t *testing.T) {
	for answer, fails := range map[string]string{`200 {}`: "", `401`: "stays in state", `403`: "stays in state", `404`: "stays in state"} {
		r := dog(func(r *api.Resource) { r.Lists = nil })
		e, _ := start(t, r, "GET /me -> "+answer)
		e.Provider.Check = &api.Call{Method: "GET", Path: "/me"}
		stub.ExpectError(t, e.ConfirmGone(t.Context(), r, rex), fails)
	}
}
