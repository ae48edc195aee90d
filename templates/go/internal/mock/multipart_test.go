package mock

import (
	"net/http/httptest"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

func TestParts(t *testing.T) {
	form := &Schema{Type: "object", Required: []string{"logo"}, Properties: map[string]*Schema{
		"logo":  {Type: "string"},
		"sizes": {Type: "array", Items: &Schema{Type: "integer"}},
		"box":   {Type: "object"},
	}}
	operation := &Operation{Bodies: map[string]*Schema{"multipart/form-data": form}, Files: []string{"logo"}}
	const logo = "name=logo; filename=a.png\r\n\r\nbytes"
	for wanted, parts := range map[string][]string{
		`{"box":{"lid":1},"logo":"a.png","sizes":[3]}`: {logo, "name=sizes\r\n\r\n3", "name=box\r\nContent-Type: application/json\r\n\r\n{\"lid\": 1}"},
		"missing property 'logo'":                      {"name=sizes\r\n\r\n3"},
		"logo must be a file":                          {"name=logo\r\n\r\nbytes"},
		"sizes is a file":                              {logo, "name=sizes; filename=a\r\n\r\n3"},
		"want integer":                                 {logo, "name=sizes\r\n\r\n3", "name=sizes\r\n\r\nfour"},
		"want object":                                  {logo, "name=box\r\n\r\n{}"},
	} {
		const start = "\r\n--b\r\nContent-Disposition: form-data; "
		r := &request{Request: httptest.NewRequestWithContext(t.Context(), "POST", "/", nil), route: newRoute(operation)}
		r.Header.Set("Content-Type", "multipart/form-data; boundary=b")
		refused := (&API{spec: &Spec{}}).NewServer().admitBody(r, []byte(start+strings.Join(parts, start)+"\r\n--b--\r\n"))
		got := value.JSON(r.body)
		if refused != nil {
			got = refused.message
		}
		if !strings.Contains(got, wanted) {
			t.Errorf("got %s, want %s", got, wanted)
		}
	}
}
