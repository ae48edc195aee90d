package engine

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

func TestBuild(t *testing.T) {
	r := dog(func(r *api.Resource) {
		r.Attributes = append(r.Attributes, api.Attribute{Name: "tags", Type: api.List, Is: api.Optional, Elem: &api.Attribute{}})
	})
	at := value.Object{"id": "a/b c", "name": "rex", "tags": []any{"x", "y"}, "status": value.Unknown}
	named := Payload{Document: value.Object{"name": "rex"}, Mask: []string{"a", "b.c"}, ETag: "v1"}
	type params = []api.Param
	for name, test := range map[string]struct {
		call api.Call
		want string
	}{
		"a key stays in its segment": {api.Call{Path: "/dogs/{id}"}, "/dogs/a%2Fb%20c"},
		"unless it spans":            {api.Call{Path: "/{+id}"}, "/a/b%20c"},
		"a list is repeated":         {api.Call{Params: params{{Name: "t", From: "tags"}}}, "t=x&t=y"},
		"or joined":                  {api.Call{Params: params{{Name: "t", From: "tags", Join: "|"}}}, "t=x%7Cy"},
		"an unknown is left out":     {api.Call{Params: params{{Name: "s", From: "status"}, {Name: "v", Value: "2"}}}, "v=2"},
		"a header":                   {api.Call{Params: params{{In: api.Header, Name: "X-Dog", From: "name"}}}, "X-Dog: rex"},
		"a cookie":                   {api.Call{Params: params{{In: api.Cookie, Name: "dog", From: "name"}}}, "Cookie: dog=rex"},
		"a version":                  {api.Call{IfMatch: true}, "If-Match: v1"},
		"a mask":                     {api.Call{Mask: &api.Param{Name: "mask"}}, "mask=a%2Cb.c"},
		"an envelope, and a value beside it": {
			api.Call{Body: api.JSONBody, Wrap: "dogs/-", Params: params{{In: api.Body, Name: "v", Value: "2"}}},
			`Content-Type: application/json {"dogs":[{"name":"rex"}],"v":"2"}`,
		},
		"a form": {api.Call{Body: api.FormBody}, "Content-Type: application/x-www-form-urlencoded name=rex"},
	} {
		t.Run(name, func(t *testing.T) {
			request, err := Build(r, &test.call, at, named)
			stub.ExpectError(t, err, "")
			var header strings.Builder
			_ = request.Header.Write(&header)
			parts := strings.Join([]string{request.Path, request.Query.Encode(), header.String(), string(request.Body)}, " ")
			if got := strings.Join(strings.Fields(parts), " "); got != test.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestNoKeyLeadsToTheCollection(t *testing.T) {
	r := dog()
	for _, id := range []any{nil, "", value.Unknown, ".", ".."} {
		if request, err := Build(r, r.Delete, value.Object{"id": id}, Payload{}); err == nil {
			t.Errorf("the id %#v gives DELETE %s", id, request.Path)
		}
	}
}

func TestACreateIsRepeatedOnlyUnderAKeyOfItsOwn(t *testing.T) {
	r := dog()
	build := func() transport.Request {
		request, _ := Build(r, &r.Create[0], nil, Payload{Creates: true})
		return request
	}
	if build().Repeatable {
		t.Error("a plain POST may be sent twice")
	}
	r.Create[0].IdempotencyKey = &api.Param{In: api.Header, Name: "Once"}
	if first, second := build(), build(); !first.Repeatable || first.Header.Get("Once") == second.Header.Get("Once") {
		t.Error(first, second)
	}
}

func TestBlame(t *testing.T) {
	attributes := []api.Attribute{
		{Name: "id", Is: api.Output}, {Name: "name", Is: api.Required}, {Name: "description", Is: api.Optional},
		{Name: "home", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{{Name: "zip", Wire: "postCode", Is: api.Optional}}},
	}
	for body, want := range map[string]string{
		`{"errors": [{"source": {"pointer": "/data/attributes/home/postCode"}}]}`: "home.zip",
		`{"detail": [{"loc": ["body", "home", "other"]}]}`:                        "home",
		`{"name": ["is taken"]}`:                "name",
		`{"description": "Something is wrong"}`: "",
		`{"field": "id"}`:                       "",
	} {
		if got := Blame(attributes, &transport.StatusError{Status: http.StatusUnprocessableEntity, Body: []byte(body)}); got != want {
			t.Errorf("%s blames %q", body, got)
		}
	}
	for status, want := range map[int]string{http.StatusBadRequest: "name", http.StatusInternalServerError: ""} {
		if got := Blame(attributes, &transport.StatusError{Status: status, Message: "name is too long"}); got != want {
			t.Errorf("status %d blames %q", status, got)
		}
	}
}
