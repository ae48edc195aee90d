// Package mock is a stateful stand-in for the API, for tests. It works from the spec and a
// file of behaviour, and never from the provider's declarations, so that it can disagree with them.
package mock

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-template/internal/runtime/value"
)

// formatVersion is that of both files.
const formatVersion = 1

const specFile, behaviourFile = "spec.json", "behaviour.json"

// API is what any number of servers can be started from.
type API struct {
	spec   *Spec
	routes []*route
	byID   map[string]*route
	// items holds the shape of each path at which an object is made to be.
	items map[string]bool
}

// Load reads spec.json and behaviour.json from a folder.
func Load(dir string) (*API, error) {
	spec, behaviour := &Spec{}, &Behaviour{}
	for name, into := range map[string]any{specFile: spec, behaviourFile: behaviour} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			err = value.Unmarshal(data, into)
		}
		if err != nil {
			return nil, fmt.Errorf("the mock's %s cannot be read: %w", name, err)
		}
	}
	if spec.Version != formatVersion || behaviour.Version != formatVersion {
		return nil, fmt.Errorf("the files in %s are not of format %d: regenerate the project", dir, formatVersion)
	}

	api := &API{spec: spec, byID: map[string]*route{}, items: map[string]bool{}}
	for _, operation := range spec.Operations {
		api.byID[operation.ID] = newRoute(operation)
		api.routes = append(api.routes, api.byID[operation.ID])
	}
	for _, kind := range behaviour.Objects {
		for _, step := range kind.Steps {
			step.kind = kind
			api.byID[step.Operation].steps = append(api.byID[step.Operation].steps, step)
		}
		for _, list := range kind.Lists {
			list.kind = kind
			api.byID[list.Operation].lists = append(api.byID[list.Operation].lists, list)
		}
		if step := kind.item(); step != nil && !kind.Singleton && !kind.Link {
			kind.shape = shapeOf(api.byID[step.Operation].Path)
			api.items[kind.shape] = strings.HasSuffix(strings.TrimRight(kind.shape, "')"), "{}")
		}
	}
	return api, nil
}

// Server is an http.Handler with objects of its own.
type Server struct {
	*API

	mutex     sync.Mutex
	validator validator
	objects   []*object
	serial    int
	// jobs holds the answer to a poll, by its path.
	jobs      map[string]any
	exchanges []Exchange
	// contradictions has an entry for each operation whose answer has been checked.
	contradictions map[*route]*refusal
}

// Exchange is a request and how it was answered.
type Exchange struct {
	Method, URL, Body string
	Status            int
	// Operation is the one that served it, if any did.
	Operation string
}

func (e Exchange) String() string {
	return fmt.Sprintf("%s %s %.600s -> %d", e.Method, e.URL, e.Body, e.Status)
}

// keptExchanges bounds the memory of a server that runs for long.
const keptExchanges = 1000

// NewServer returns a server with no objects.
func (a *API) NewServer() *Server {
	return &Server{API: a, validator: validator{a.spec, map[compiledKey]*jsonschema.Schema{}}, jobs: map[string]any{}, contradictions: map[*route]*refusal{}}
}

// Exchanges returns the latest requests, in order.
func (s *Server) Exchanges() []Exchange {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.exchanges)
}

type answer struct {
	status    int
	header    http.Header
	body      any
	operation string
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(http.MaxBytesReader(w, r.Body, 32<<20))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	a, refused := s.serve(r, body)
	if refused != nil {
		a = &answer{status: refused.status, body: value.Object{"message": refused.message}}
	}
	// Only a client that was set up for a digest answers this.
	if a.status == http.StatusUnauthorized {
		a.header = http.Header{"Www-Authenticate": {`Digest realm="mock", nonce="mock", qop="auth", algorithm=SHA-256`}}
	}
	s.exchanges = append(s.exchanges[max(0, len(s.exchanges)-keptExchanges):], Exchange{r.Method, r.URL.RequestURI(), string(body), a.status, a.operation})

	for name := range a.header {
		w.Header().Set(name, a.header.Get(name))
	}
	if a.body == nil || a.status == http.StatusNoContent {
		w.WriteHeader(a.status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(a.status)
	_, _ = io.WriteString(w, value.JSON(a.body))
}

// serve tries each operation that has the request's path, since a spec may list one path for several objects.
func (s *Server) serve(r *http.Request, body []byte) (*answer, *refusal) {
	path := r.URL.EscapedPath()
	if job, ok := s.jobs[path]; ok && r.Method == http.MethodGet {
		return &answer{status: http.StatusOK, body: job}, nil
	}
	refused := refuse(http.StatusNotFound, "the spec has no path %s", path)
	var fitting []*request
	for _, route := range s.routes {
		values := route.match(path)
		switch {
		case values == nil || len(fitting) > 0 && route.literal < fitting[0].route.literal:
		case route.Method != r.Method:
			refused = refuse(http.StatusMethodNotAllowed, "the spec has no %s on %s", r.Method, route.Path)
		case len(fitting) > 0 && route.literal > fitting[0].route.literal:
			fitting = []*request{{Request: r, route: route, path: values}}
		default:
			fitting = append(fitting, &request{Request: r, route: route, path: values})
		}
	}
	ranks := map[*request]int{}
	document, _ := value.Parse(string(body))
	for _, request := range fitting {
		if len(fitting) > 1 {
			ranks[request] = s.affinity(request, document)
		}
	}
	slices.SortStableFunc(fitting, func(a, b *request) int { return ranks[b] - ranks[a] })
	for i, request := range fitting {
		problem := s.admit(request, body)
		if problem == nil {
			problem = s.checkAnswers(request.route)
		}
		if problem == nil {
			return s.performAll(request)
		}
		if i == 0 {
			refused = problem
		}
		// An operation that would drop part of the body is no stand-in for one that refuses it.
		if i+1 < len(fitting) && ranks[fitting[i+1]] < ranks[request] {
			break
		}
	}
	return nil, refused
}

// affinity ranks an operation among those that fit a request: by the constants
// that the body has, then by how much of it is declared, then by whose object it is.
func (s *Server) affinity(r *request, body any) int {
	// Calls that share a path may be told apart by a parameter with one value, such as Action.
	for _, p := range r.route.Parameters {
		text, _ := r.parameter(p.In, p.Name)
		if schema := s.spec.resolve(p.Schema); p.Required && schema != nil && len(schema.Enum) == 1 && value.Text(schema.Enum[0]) != text {
			return math.MinInt32
		}
	}
	rank := 0
	if schema := r.route.Bodies["application/json"]; schema != nil {
		rank = 2 * len(value.JSON(s.spec.accept(body, schema)))
		for name, property := range s.spec.properties(schema) {
			if sent := value.Fields(body)[name]; sent != nil && property != nil && len(property.Enum) == 1 {
				rank += map[bool]int{true: 1 << 24, false: -1 << 24}[value.Equal(sent, property.Enum[0])]
			}
		}
	}
	for _, step := range r.route.steps {
		if step.Role != "create" && slices.ContainsFunc(s.find(step.kind, s.address(step, r)), func(o *object) bool { return o.kind == step.kind }) {
			return rank + 1
		}
	}
	return rank
}
