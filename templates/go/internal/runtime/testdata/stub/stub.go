// Package stub is a server for tests that answers from a script.
package stub

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// Script has a line for each answer, whose headers and body are optional:
//
//	POST /dogs -> 201 Location=/dogs/1 {"name": "rex"}
//
// The lines of one request are used in turn, and the last is repeated. Any other request gets a 404.
type Script []string

var line = regexp.MustCompile(`(?s)^(\S+ \S+) -> (\d+)((?: [\w-]+=\S+)*) ?(.*)$`)

// Server answers until its test ends.
type Server struct {
	Client *transport.Client

	mutex    sync.Mutex
	answers  map[string][][]string
	requests []string
}

// Serve starts a server, with a client that does not retry.
func Serve(t *testing.T, script ...string) *Server {
	t.Helper()
	s := &Server{answers: map[string][][]string{}}
	for _, text := range script {
		parts := line.FindStringSubmatch(text)
		if parts == nil {
			t.Fatalf("%q is no line of a script", text)
		}
		s.answers[parts[1]] = append(s.answers[parts[1]], parts[2:])
	}
	var err error
	if s.Client, err = transport.New(Listen(t, s)); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sent, _ := io.ReadAll(r.Body)
	route := r.Method + " " + r.URL.RequestURI()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, strings.TrimSpace(route+" "+string(sent)))
	answers := s.answers[route]
	if len(answers) == 0 {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	s.answers[route] = answers[min(1, len(answers)-1):]
	for _, header := range strings.Fields(answers[0][1]) {
		name, text, _ := strings.Cut(header, "=")
		w.Header().Set(name, text)
	}
	status, _ := strconv.Atoi(answers[0][0])
	w.WriteHeader(status)
	_, _ = io.WriteString(w, answers[0][2])
}

// Requests returns each request so far, as its method, its address and any body.
func (s *Server) Requests() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

// Writes returns the requests other than GET, one on a line.
func (s *Server) Writes() string {
	return strings.Join(slices.DeleteFunc(s.Requests(), func(request string) bool { return strings.HasPrefix(request, "GET ") }), "\n")
}

// Object reads a JSON object.
func Object(text string) value.Object {
	parsed, err := value.Parse(text)
	if err != nil {
		panic(text + ": " + err.Error())
	}
	return value.Fields(parsed)
}

// ExpectError checks that an error has these words or, with none, that there is no error.
func ExpectError(t *testing.T, err error, words string) {
	t.Helper()
	if (err != nil) != (words != "") || err != nil && !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, and wanted %q", err, words)
	}
}

// ExpectJSON compares as value.Equal does, so a null field is a missing one.
func ExpectJSON(t *testing.T, got any, want string) {
	t.Helper()
	wanted, err := value.Parse(want)
	if plain, _ := value.Parse(value.JSON(got)); err != nil || !value.Equal(plain, wanted) {
		t.Errorf("got %s, and wanted %s", value.JSON(got), want)
	}
}
