package mock

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Reloading is a server that follows its files when the project is regenerated, and keeps its objects.
type Reloading struct {
	dir    string
	server *Server

	mutex sync.Mutex
	stamp string
}

// NewReloading serves the API whose files are in a folder.
func NewReloading(dir string) (*Reloading, error) {
	stamp := stampOf(dir)
	api, err := Load(dir)
	if err != nil {
		return nil, err
	}
	return &Reloading{dir: dir, server: api.NewServer(), stamp: stamp}, nil
}

func (m *Reloading) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := m.reload(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	m.server.ServeHTTP(w, r)
}

func (m *Reloading) reload() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	stamp := stampOf(m.dir)
	if stamp == m.stamp {
		return nil
	}
	api, err := Load(m.dir)
	if err != nil {
		return fmt.Errorf("%w: restart the mock", err)
	}
	m.server.moveTo(api)
	m.stamp = stamp
	return nil
}

// stampOf changes when a file of the mock does.
func stampOf(dir string) (stamp string) {
	for _, name := range []string{specFile, behaviourFile} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			stamp += fmt.Sprintln(info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamp
}

// moveTo serves another version of the API, with the objects whose create it still has. Their kinds may have other names and keys now.
func (s *Server) moveTo(api *API) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fresh := api.NewServer()
	s.API, s.validator, s.contradictions = api, fresh.validator, fresh.contradictions
	s.objects = slices.DeleteFunc(s.objects, func(o *object) bool {
		if o.kind = api.successor(o.kind); o.kind == nil {
			return true
		}
		for _, id := range o.kind.Identifiers {
			if id.Sent == nil {
				continue
			}
			if sent, _ := id.Sent.in(o.written); sent != nil {
				o.ids[id.Name] = sent
			}
		}
		s.assign(o)
		return false
	})
}

// successor finds a kind of an earlier version by its create. Among variants, which share one, the name decides.
func (a *API) successor(earlier *Kind) (found *Kind) {
	for _, old := range earlier.Steps {
		if route := a.byID[old.Operation]; old.Role == "create" && route != nil {
			for _, step := range route.steps {
				if step.Role == "create" && (found == nil || step.kind.Name == earlier.Name) {
					found = step.kind
				}
			}
		}
	}
	return found
}
