package mock

import (
	"net/http/httptest"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

var (
	integerList = &Schema{Type: "array", Items: &Schema{Type: "integer"}}
	rectangle   = &Schema{Type: "object", Properties: map[string]*Schema{"w": {Type: "integer"}, "tags": integerList}}
)

func TestParametersAreReadByTheirStyle(t *testing.T) {
	for _, test := range []struct {
		in         string
		how        Spelling
		schema     *Schema
		sent, want string
	}{
		{"query", Spelling{}, integerList, "p=1&p=2", "[1,2]"},
		{"query", Spelling{}, integerList, "p=1,2", "want integer"},
		{"query", Spelling{Separator: ","}, integerList, "p=1,2", "[1,2]"},
		{"query", Spelling{Separator: "|"}, integerList, "p=1%7C2", "[1,2]"},
		{"query", Spelling{Separator: "|"}, integerList, "p=1&p=2", "sent once"},
		{"query", Spelling{Separator: ","}, rectangle, "p=w,1", `{"w":1}`},
		{"query", Spelling{Style: "deepObject"}, rectangle, "p[w]=1&p[tags][0]=2", `{"tags":[2],"w":1}`},
		{"query", Spelling{Style: "deepObject"}, rectangle, "w=1", "is required"},
		{"query", Spelling{Style: "deepObject"}, integerList, "p=1", "in brackets"},
		{"query", Spelling{Style: "json"}, rectangle, "p=%7B%22w%22%3A1%7D", `{"w":1}`},
		{"query", Spelling{Style: "json"}, rectangle, "p=w,1", "not JSON"},
		{"query", Spelling{Style: "json", Whole: true}, integerList, "%5B1%5D", "[1]"},
		{"header", Spelling{Separator: ","}, integerList, "1,2", "[1,2]"},
		{"header", Spelling{}, rectangle, "w=1", `{"w":1}`},
		{"cookie", Spelling{}, integerList, "p=1; p=2", "[1,2]"},
		{"path", Spelling{Style: "label"}, integerList, ".1.2", "[1,2]"},
		{"path", Spelling{Style: "matrix"}, integerList, ";p=1;p=2", "[1,2]"},
		{"path", Spelling{Style: "matrix"}, rectangle, ";w=1", `{"w":1}`},
		{"path", Spelling{Style: "matrix"}, &Schema{Type: "integer"}, "1", "is required"},
	} {
		p := Parameter{Name: "p", In: test.in, Required: true, Schema: test.schema, Spelling: test.how}
		r := &request{Request: httptest.NewRequestWithContext(t.Context(), "GET", "/", nil), route: newRoute(&Operation{Path: "/{p}", Parameters: []Parameter{p}})}
		r.URL.RawQuery, r.path = test.sent, r.route.match("/"+test.sent)
		r.Header.Set("P", test.sent)
		r.Header.Set("Cookie", test.sent)
		s := (&API{spec: &Spec{}}).NewServer()
		v, _, _ := s.spec.decodeParameter(r, p)
		got := value.JSON(v)
		if refused := s.admit(r, nil); refused != nil {
			got = refused.message
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s %s as %+v: got %s, want %s", test.in, test.sent, test.how, got, test.want)
		}
	}
}

func TestAFormIsReadByItsEncoding(t *testing.T) {
	schema := &Schema{Type: "object", Properties: map[string]*Schema{
		"sizes": integerList, "box": rectangle, "lid": rectangle, "notes": {Type: "object"}, "name": {Type: "string"},
	}}
	encodings := map[string]Spelling{"sizes": {Separator: ","}, "box": {Style: "deepObject"}, "lid": {}}
	got, err := (&Spec{}).decodeForm(parseForm("name=a+b&sizes=1,2&box[tags][0]=3&w=4&notes=%7B%22k%22%3A5%7D", "&"), encodings, schema)
	if want := `{"box":{"tags":[3]},"lid":{"w":4},"name":"a b","notes":{"k":5},"sizes":[1,2]}`; value.JSON(got) != want {
		t.Errorf("got %s (%v)", value.JSON(got), err)
	}
}

func TestPlainJSONIsNotAcceptableWhereItIsNotOffered(t *testing.T) {
	for accept, isRefused := range map[string]bool{"application/json": true, "application/vnd.box+json": false, "*/*": false} {
		r := &request{Request: httptest.NewRequestWithContext(t.Context(), "GET", "/", nil), route: newRoute(&Operation{Produces: []string{"application/vnd.box+json"}})}
		r.Header.Set("Accept", accept)
		if refused := (&API{spec: &Spec{}}).NewServer().admit(r, nil); (refused != nil) != isRefused {
			t.Errorf("%s: %v", accept, refused)
		}
	}
}
