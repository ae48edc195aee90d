package engine

import (
	"errors"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// An object that is taken for gone is made again, so every other failure has to be an error of another kind.
const (
	gone    = "gone"
	failure = "failure"
)

func expectReading(t *testing.T, reading *Reading, err error, want string) {
	t.Helper()
	switch {
	case errors.Is(err, ErrGone) != (want == gone) || (err != nil) != (want == gone || want == failure):
		t.Errorf("got %v with the error %v, and wanted %s", reading, err, want)
	case err == nil:
		stub.ExpectJSON(t, reading.Values, want)
	}
}

func TestRead(t *testing.T) {
	const found = `{"id": "1", "name": "rex"}`
	goneBy := func(sign api.Gone) func(*api.Resource) { return func(r *api.Resource) { r.Gone = &sign } }
	byMark := goneBy(api.Gone{At: "deleted"})
	marked := func(mark string) string { return `200 {"id": "1", "name": "rex", "deleted": ` + mark + `}` }
	unwrap := func(r *api.Resource) { r.Read.Unwrap = "data" }
	for name, test := range map[string]struct {
		change       func(*api.Resource)
		answer, want string
	}{
		"bare":                              {nil, `200 ` + found, found},
		"in its envelope":                   {unwrap, `200 {"status": "ok", "data": ` + found + `}`, found},
		"without its envelope":              {unwrap, `200 ` + found, found},
		"in an undeclared envelope":         {nil, `200 {"status": "ok", "dog": ` + found + `}`, found},
		"in two envelopes":                  {nil, `200 {"result": {"dog": ` + found + `}}`, found},
		"in a list of one":                  {nil, `200 [` + found + `]`, found},
		"and not an object that it embeds":  {nil, `200 {"id": "1", "name": "rex", "owner": {"id": "9", "name": "ann", "status": "ok"}}`, found},
		"with a field beside it":            {func(r *api.Resource) { r.Read.Unwrap, r.Read.Beside = "data", []string{"id"} }, `200 {"id": "1", "data": {"name": "rex"}}`, found},
		"settings that are all the default": {func(r *api.Resource) { r.Kind = api.Singleton }, `200 {}`, `{}`},
		"a link with no body":               {func(r *api.Resource) { r.Kind = api.Association }, `204`, `{}`},

		"not found":                    {nil, `404`, gone},
		"gone":                         {nil, `410`, gone},
		"a declared status":            {goneBy(api.Gone{Statuses: []int{403}}), `403`, gone},
		"a declared value":             {goneBy(api.Gone{At: "deleted", Values: []string{"yes"}}), marked(`"YES"`), gone},
		"another value":                {goneBy(api.Gone{At: "deleted", Values: []string{"yes"}}), marked(`"no"`), found},
		"a flag that is up":            {byMark, marked(`true`), gone},
		"a flag that is down":          {byMark, marked(`false`), found},
		"a flag that is down, as text": {byMark, marked(`"False"`), found},
		"a zero, as text":              {byMark, marked(`"0"`), found},
		"a date of zeros":              {byMark, marked(`"0000-00-00 00:00:00"`), found},
		"a date of deletion":           {byMark, marked(`"2030-01-02"`), gone},
		"a time of deletion":           {byMark, marked(`"2030-01-02T03:04:05Z"`), gone},
		"no time":                      {byMark, marked(`null`), found},
		"the start of time":            {byMark, marked(`"0001-01-01T00:00:00Z"`), found},
		"the start of Unix time":       {byMark, marked(`"1970-01-01T00:00:00Z"`), found},
		"a redirect to its list":       {nil, `302 Location=/dogs`, gone},
		"a redirect with no list":      {func(r *api.Resource) { r.Lists = nil }, `302 Location=/dogs`, failure},

		"no credentials":   {nil, `401`, failure},
		"no permission":    {nil, `403`, failure},
		"a fault":          {nil, `500`, failure},
		"an empty answer":  {nil, `200`, failure},
		"a web page":       {nil, `200 <html>`, failure},
		"some other thing": {nil, `200 {"message": "maintenance"}`, failure},
		"a list of two":    {nil, `200 [` + found + `, {"id": "2", "name": "max"}]`, failure},
	} {
		t.Run(name, func(t *testing.T) {
			r := dog(test.change)
			e, _ := start(t, r, "GET /dogs/1 -> "+test.answer, `GET /dogs -> 200 [{"id": "2", "name": "max"}]`)
			reading, err := e.Read(t.Context(), r, rex)
			expectReading(t, reading, err, test.want)
		})
	}
}

func fromList(r *api.Resource) {
	r.Keys, r.Read = []string{"name"}, &api.Call{Method: "GET", Path: "/dogs", Unwrap: "dogs", Match: []string{"name"}}
}

func TestReadFromAList(t *testing.T) {
	const found = `{"name": "rex"}`
	const firstPage = `GET /dogs -> 200 Link=</dogs?page=2>;rel=next {"dogs": [{"name": "max"}]}`
	for name, test := range map[string]struct {
		script script
		want   string
	}{
		"by its exact key":       {script{`GET /dogs -> 200 {"dogs": [{"name": "REX"}, {"name": "rexford"}, {"name": "rex"}]}`}, found},
		"on a later page":        {script{firstPage, `GET /dogs?page=2 -> 200 {"dogs": [{"name": "rex"}]}`}, found},
		"in a bare list":         {script{`GET /dogs -> 200 [{"name": "rex"}]`}, found},
		"under another property": {script{`GET /dogs -> 200 {"items": [{"name": "rex"}], "links": []}`}, found},

		"among others": {script{`GET /dogs -> 200 {"dogs": [{"name": "rexford"}]}`}, gone},
		"null":         {script{`GET /dogs -> 200 {"dogs": null}`}, gone},
		"left out":     {script{`GET /dogs -> 200 {}`}, gone},

		"a later page fails":    {script{firstPage, `GET /dogs?page=2 -> 500`}, failure},
		"a later page is lost":  {script{firstPage}, failure},
		"an error with a 200":   {script{`GET /dogs -> 200 {"dogs": null, "error": "busy"}`}, failure},
		"a message":             {script{`GET /dogs -> 200 {"message": "busy"}`}, failure},
		"two other lists":       {script{`GET /dogs -> 200 {"a": [{"name": "max"}], "b": []}`}, failure},
		"elements with no keys": {script{`GET /dogs -> 200 {"dogs": [{"title": "rex"}]}`}, failure},
	} {
		t.Run(name, func(t *testing.T) {
			r := dog(fromList)
			e, _ := start(t, r, test.script...)
			reading, err := e.Read(t.Context(), r, value.Object{"name": "rex"})
			expectReading(t, reading, err, test.want)
		})
	}
}

func TestAnotherSpellingIsOfferedOnlyIfThereIsOne(t *testing.T) {
	for listed, want := range map[string]string{`[{"name": "REX"}]`: `{"name": "REX"}`, `[{"name": "REX"}, {"name": "Rex"}]`: `null`} {
		r := dog(fromList)
		e, _ := start(t, r, "GET /dogs -> 200 "+listed)
		reading, err := e.Read(t.Context(), r, value.Object{"name": "rex"})
		expectReading(t, reading, err, gone)
		near := &NearMiss{}
		errors.As(err, &near)
		stub.ExpectJSON(t, near.Keys, want)
	}
}

func TestASharedListLastsUntilAWriteOrAFailure(t *testing.T) {
	r := dog(fromList)
	e, _ := start(t, r, `GET /dogs -> 500`, `GET /dogs -> 200 []`, `GET /dogs -> 200 [{"name": "rex"}]`, `POST /dogs -> 201`)
	ctx := SharingLists(t.Context())
	read := func(want string) {
		t.Helper()
		reading, err := e.Read(ctx, r, value.Object{"name": "rex"})
		expectReading(t, reading, err, want)
	}
	read(failure)
	read(gone)
	read(gone)
	_, err := e.Write(ctx, r, &r.Create[0], nil, Payload{Creates: true})
	stub.ExpectError(t, err, "")
	read(`{"name": "rex"}`)
}

func TestASecretThatWasReadIsHidden(t *testing.T) {
	r := dog(func(r *api.Resource) { r.Attributes[1].Is |= api.Sensitive })
	e, _ := start(t, r, `GET /dogs/1 -> 200 {"id": "1", "name": "quince-tart"}`)
	_, err := e.Read(t.Context(), r, rex)
	if stub.ExpectError(t, err, ""); e.Client.Redact("quince-tart") == "quince-tart" {
		t.Error("it is not hidden")
	}
}

func TestAwaitReady(t *testing.T) {
	for name, test := range map[string]struct{ then, status, fails string }{
		"ready":          {`200 {"id": "1", "status": "awake"}`, "awake", ""},
		"failed":         {`200 {"id": "1", "status": "ILL"}`, "ILL", `status is "ILL"`},
		"cannot be read": {`500`, "Waking", "500"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := dog(func(r *api.Resource) {
				r.Status = &api.Status{At: "status", Pending: []string{"waking"}, Failed: []string{"ill"}}
			})
			e, _ := start(t, r, `GET /dogs/1 -> 200 {"id": "1", "status": "Waking"}`, "GET /dogs/1 -> "+test.then)
			first, _ := e.Read(t.Context(), r, rex)
			_, err := e.AwaitReady(expired(t), r, rex, first)
			stub.ExpectError(t, err, `status is still "Waking"`)
			last, err := e.AwaitReady(bounded(t), r, rex, first)
			if stub.ExpectError(t, err, test.fails); last.Values["status"] != test.status {
				t.Error(last.Values)
			}
		})
	}
}

func TestQuery(t *testing.T) {
	r := dog()
	e, _ := start(t, r, `GET /best -> 200 {"id": "1", "name": "rex"}`,
		`GET /dogs?q=r -> 200 Link=</more>;rel=next [{"id": "1"}]`, `GET /more -> 200 [{"id": "2"}]`)
	one, err := e.Query(t.Context(), &api.DataSource{Read: api.Call{Method: "GET", Path: "/best"}}, r.Attributes, nil)
	stub.ExpectError(t, err, "")
	stub.ExpectJSON(t, one, `{"id": "1", "name": "rex"}`)

	list := &api.DataSource{
		Read:      api.Call{Method: "GET", Path: "/dogs", Params: []api.Param{{Name: "q", From: "filter"}}},
		Arguments: []api.Attribute{{Name: "filter", Is: api.Optional}}, Items: "items",
	}
	all, err := e.Query(t.Context(), list, r.Attributes, value.Object{"filter": "r"})
	stub.ExpectError(t, err, "")
	stub.ExpectJSON(t, all, `{"items": [{"id": "1"}, {"id": "2"}]}`)
}
