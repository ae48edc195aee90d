package mock

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/testdata/stub"
)

var requestLine = regexp.MustCompile(`(?s)^(\S+) (\S+)((?: [\w-]+=\S+)*) ?(.*)$`)

// exchange sends "METHOD path Header=value body -> status body" to a server. It checks the status, and that the answer holds any body.
func exchange(t *testing.T, s http.Handler, line string) *httptest.ResponseRecorder {
	t.Helper()
	sent, wanted, _ := strings.Cut(line, " -> ")
	parts := requestLine.FindStringSubmatch(sent)[1:]
	request := httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[3]))
	request.Header.Set("Content-Type", map[bool]string{false: "application/json", true: "application/merge-patch+json"}[parts[0] == "PATCH"])
	for _, header := range strings.Fields(parts[2]) {
		name, text, _ := strings.Cut(header, "=")
		request.Header.Set(name, text)
	}
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, request)
	status, body, _ := strings.Cut(wanted, " ")
	if strconv.Itoa(answer.Code) != status || !strings.Contains(answer.Body.String(), body) {
		t.Fatalf("%s: got %d %s", line, answer.Code, answer.Body)
	}
	return answer
}

func TestServer(t *testing.T) {
	api, err := Load("testdata")
	stub.ExpectError(t, err, "")
	// REX stands for the path of the dog that each case starts with, and ID for its key.
	for name, lines := range map[string][]string{
		"refuses what breaks the spec": {
			`GET /cats -> 404`, `DELETE REX -> 405`, `GET /me -> 401`, `GET /me?key=k -> 204`, `GET /yards/north/dogs?size=x -> 400`,
			`POST /yards -> 400`, `POST /yards { -> 400`, `POST /yards {} -> 422`, `PUT REX {"name": "rexford"} -> 422`,
		},
		"hides what is write-only":      {`GET REX -> 200 {"coat":"long","id":ID,"name":"rex"}`},
		"resets what a PUT leaves out":  {`PUT REX {"name": "max"} -> 204`, `GET REX -> 200 {"coat":"short","id":ID,"name":"max"}`},
		"keeps what a patch leaves out": {`PATCH REX {"name": "max"} -> 204`, `GET REX -> 200 {"coat":"long","id":ID,"name":"max"}`},
		"makes no name twice":           {`POST /yards {"name": "north"} -> 409`},
		"needs a parent":                {`POST /yards/south/dogs {"name": "max"} -> 404`, `GET /yards/south/dogs -> 404`},
		"deletes a child with its parent": {
			`DELETE /yards/north -> 204`, `POST /yards {"name": "north"} -> 201`, `GET REX -> 404`, `GET /yards/north/dogs -> 200 []`,
		},
		"moves a child with its parent": {`PUT /yards/north {"name": "south"} -> 204`, `GET REX -> 404`, `GET /yards/south/dogs/ID -> 200 "rex"`},
		"cuts a list into pages": {
			`POST /yards/north/dogs {"name": "max"} -> 201`, `GET /yards/north/dogs?size=1 -> 200 [{"name":"rex"}]`,
			`GET /yards/north/dogs?size=1&page=2 -> 200 [{"name":"max"}]`, `GET /yards/north/dogs?size=1&page=3 -> 200 []`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := api.NewServer()
			exchange(t, s, `POST /yards {"name": "north"} -> 201`)
			rex := exchange(t, s, `POST /yards/north/dogs {"name": "rex", "coat": "long", "chip": "c"} -> 201`).Header().Get("Location")
			fill := strings.NewReplacer("REX", rex, "ID", strings.TrimPrefix(rex, "/yards/north/dogs/"))
			for _, line := range lines {
				exchange(t, s, fill.Replace(line))
			}
		})
	}
}
