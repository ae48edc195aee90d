package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestFindKey(t *testing.T) {
	const all, filtered, byName = "GET /dogs -> ", "GET /dogs?q=rex -> ", "GET /names/rex -> "
	withFilter := func(r *api.Resource) { r.Lookup.Lists[0].Filters = []api.Param{{Name: "q", From: "name"}} }
	withRead := func(r *api.Resource) { r.Lookup.Reads = []api.Call{{Method: "GET", Path: "/names/{name}"}} }
	for name, test := range map[string]struct {
		change func(*api.Resource)
		script script
		// fails is empty where it finds dog 1.
		fails string
	}{
		"by its exact name":             {nil, script{all + `200 [{"id": "2", "name": "Rex"}, {"id": "1", "name": "rex"}]`}, ""},
		"on a later page":               {nil, script{all + `200 Link=</dogs?page=2>;rel=next [{"id": "2", "name": "max"}]`, `GET /dogs?page=2 -> 200 [{"id": "1", "name": "rex"}]`}, ""},
		"listed twice":                  {nil, script{all + `200 [{"id": "1", "name": "rex"}, {"id": "1", "name": "rex"}]`}, ""},
		"a filter that matches parts":   {withFilter, script{filtered + `200 [{"id": "2", "name": "rexford"}, {"id": "1", "name": "rex"}]`}, ""},
		"a filter that finds nothing":   {withFilter, script{filtered + `200 []`, all + `200 [{"id": "1", "name": "rex"}]`}, ""},
		"a filter that is refused":      {withFilter, script{filtered + `400`, all + `200 [{"id": "1", "name": "rex"}]`}, ""},
		"a read by name":                {withRead, script{byName + `200 {"id": "1", "name": "rex"}`}, ""},
		"a read that gives another dog": {withRead, script{byName + `200 {"id": "2", "name": "max"}`, all + `200 [{"id": "1", "name": "rex"}]`}, ""},
		"beside a deleted namesake": {
			func(r *api.Resource) { r.Gone = &api.Gone{At: "status", Values: []string{"deleted"}} },
			script{all + `200 [{"id": "2", "name": "rex", "status": "deleted"}, {"id": "1", "name": "rex"}]`}, "",
		},

		"two of that name":       {nil, script{all + `200 [{"id": "1", "name": "rex"}, {"id": "2", "name": "rex"}]`}, "Choose one by its id:\n\n  id = \"1\"\n  id = \"2\""},
		"only another spelling":  {nil, script{all + `200 [{"id": "2", "name": "Rex"}]`}, "differ only in spelling, such as case:\n\n  id = \"2\""},
		"a page that is missing": {nil, script{all + `200 Link=</dogs?page=2>;rel=next [{"id": "1", "name": "rex"}]`, `GET /dogs?page=2 -> 500`}, "500"},
		"no key in the list":     {nil, script{all + `200 [{"name": "rex"}]`}, "without its id"},
		"a read that is denied":  {withRead, script{byName + `403`, all + `200 [{"id": "1", "name": "rex"}]`}, "403"},
		"a read and no list":     {func(r *api.Resource) { withRead(r); r.Lookup.Lists = nil }, nil, "finds no object with this name"},
		"a list under a parent":  {func(r *api.Resource) { r.Lookup.Lists[0].List.Path = "/yards/{yard}/dogs" }, nil, "a lookup by name needs yard too"},
		"keys that are secrets": {
			func(r *api.Resource) { r.Attributes[0].Is |= api.Sensitive },
			script{all + `200 [{"id": "1", "name": "rex"}, {"id": "2", "name": "rex"}]`}, "id = (sensitive)\n  id = (sensitive)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := dog(func(r *api.Resource) {
				r.Lookup = &api.Lookup{Key: "id", By: []string{"name"}, Lists: []api.Search{{List: r.Lists[0]}}}
			}, test.change)
			e, _ := start(t, r, test.script...)
			key, err := e.FindKey(t.Context(), r, value.Object{"name": "rex"})
			if stub.ExpectError(t, err, test.fails); err == nil && key != "1" {
				t.Errorf("it found %v", key)
			}
		})
	}
}

func TestWhatSpeaksForEachCandidateKey(t *testing.T) {
	sources := map[Source]string{Stated: "stated", Named: "named", Referring: "referring", Unrelated: "unrelated", OfJob: "job's"}
	for answer, want := range map[string]string{
		`201 {"colour": "a", "owner_id": "b", "dog": {"id": "c"}, "made": ["d"]}`: "d stated, c named, b referring, a unrelated",
		`200 {"id": "a", "job_id": "b"}`:                                          "a named, b job's",
		`202 {"id": "a", "target": {"id": "b"}}`:                                  "b named, a job's",
		`200 {"id": "a", "status": "queued"}`:                                     "a job's",
		`200 [{"id": "a"}, {"id": "b"}]`:                                          "a referring, b referring",
		`200 {"self": "/v2/dogs/a", "docs": "/help/b"}`:                           "a named",
		`201 Location=/animals/a`:                                                 "a named",
		`201 Location=/jobs/a`:                                                    "a job's",
		`201 Location=/dogs`:                                                      "",
		// These would put a secret into an address, or lead to another path.
		`200 {"token": "a", "ticket": "..", "note": "b c", "message": "d"}`: "",
	} {
		r := dog(func(r *api.Resource) { r.Create[0].FindsKey, r.Create[0].KeyAt = "id", "made/0" })
		e, _ := start(t, r, "POST /dogs -> "+answer)
		receipt, err := e.Write(t.Context(), r, &r.Create[0], nil, Payload{Creates: true, Document: value.Object{}})
		stub.ExpectError(t, err, "")
		var got []string
		for _, one := range receipt.Candidates() {
			got = append(got, fmt.Sprint(one.Key, " ", sources[one.Source]))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s gives %v", answer, got)
		}
	}
}

func TestALinkIsReadFromItsParent(t *testing.T) {
	r := &api.Resource{
		Name: "kennelling", Kind: api.Association, Keys: []string{"dog", "kennel"},
		Read:       &api.Call{Method: "GET", Path: "/dogs/{dog}", Exclusive: true, Match: []string{"kennel"}},
		Attributes: []api.Attribute{{Name: "dog", Is: api.Required | api.InParentPath}, {Name: "kennel", Is: api.Required, ReadAs: "kennel/id"}},
	}
	for answer, want := range map[string]string{
		`200 {"name": "rex", "kennel": {"id": "k1"}}`: "there",
		`200 {"name": "rex", "kennel": {"id": "k2"}}`: "taken by k2",
		`200 {"name": "rex", "kennel": null}`:         "gone",
		`200 {"name": "rex"}`:                         "gone",
		`404`:                                         "gone",
		`200 {"message": "try again"}`:                "unclear",
		`200 {"name": "rex", "kennel": "k1"}`:         "unclear",
		`200 <html>`:                                  "unclear",
	} {
		e, _ := start(t, r, "GET /dogs/1 -> "+answer)
		_, err := e.Read(t.Context(), r, value.Object{"dog": "1", "kennel": "k1"})
		got := "unclear"
		switch taken := new(Taken); {
		case err == nil:
			got = "there"
		case errors.Is(err, ErrGone) && errors.As(err, &taken):
			got = fmt.Sprint("taken by ", taken.Keys["kennel"])
		case errors.Is(err, ErrGone):
			got = "gone"
		}
		if got != want {
			t.Errorf("after %s the link is %s (%v)", answer, got, err)
		}
	}
}

func TestTheLinksOfAnObjectAreReadWholeOrNotAtAll(t *testing.T) {
	r := dog(func(r *api.Resource) {
		r.OwnsLinks, r.Read.Path, r.ListUpdates = true, "/dogs/{id}/toys", []api.ListUpdate{{Attribute: "toys"}}
		r.Attributes = []api.Attribute{{Name: "id", Is: api.Required | api.InParentPath}, {Name: "toys", Type: api.Set, Is: api.Required | api.Whole, Pick: "id", Elem: &api.Attribute{}}}
	})
	for answer, test := range map[string]struct{ want, fails string }{
		`200 [{"id": "a"}, {"id": "b"}]`:      {want: `["a", "b"]`},
		`200 []`:                              {want: `[]`},
		`200 [{"id": "a"}, {"name": "ball"}]`: {fails: "no key that identifies it"},
	} {
		e, _ := start(t, r, "GET /dogs/1/toys -> "+answer)
		reading, err := e.Read(t.Context(), r, rex)
		if stub.ExpectError(t, err, test.fails); err == nil {
			stub.ExpectJSON(t, reading.Values["toys"], test.want)
		}
	}
}
