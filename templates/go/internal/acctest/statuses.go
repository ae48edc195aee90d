package acctest

import (
	"net/http"
	"sync"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
)

// createStatuses notes the status of each resource's latest create. A server that overwrites may say with it which it did.
type createStatuses struct {
	provider *api.Provider
	latest   sync.Map
}

type statusTrip struct {
	*createStatuses
	next http.RoundTripper
}

func (s *createStatuses) wrap(next http.RoundTripper) http.RoundTripper { return statusTrip{s, next} }

func (t statusTrip) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	for _, r := range t.provider.Resources {
		for _, call := range r.Create {
			if call.Method == request.Method && engine.AddressAt(r, call.Path, request.URL.EscapedPath()) != nil {
				t.latest.Store(r.Name, response.StatusCode)
			}
		}
	}
	return response, nil
}

// saidCreated reports whether the latest create of a resource was answered 201.
func (s *createStatuses) saidCreated(r *api.Resource) bool {
	status, _ := s.latest.Load(r.Name)
	return status == http.StatusCreated
}
