package engine

import (
	"cmp"
	"net/http"
	"slices"

	"terraform-provider-template/internal/runtime/api"
)

// ServerOf gives the base URL at which an object is looked for.
func (e *Engine) ServerOf(r *api.Resource) string {
	call := cmp.Or(r.Read, r.Delete)
	if call == nil {
		return e.Client.Endpoint()
	}
	return e.Client.ServerOf(call.Method, call.Path)
}

// isBeside reports whether a call goes to an object's own server. Another's answer does not show that this one is the right one.
func (e *Engine) isBeside(r *api.Resource, call *api.Call) bool {
	return call != nil && e.Client.ServerOf(call.Method, call.Path) == e.ServerOf(r)
}

// MayManage fails if one of an object's calls lacks its server or its credentials.
// To learn that after the create would leave an object that cannot be read, waited for or deleted.
func (e *Engine) MayManage(r *api.Resource) error {
	calls := slices.Concat(r.Create, r.Update)
	for _, call := range []*api.Call{r.Read, r.Delete} {
		if call != nil {
			calls = append(calls, *call)
		}
	}
	for _, call := range calls {
		err := e.Client.MayCall(call.Method, call.Path)
		if err == nil && call.Job != nil {
			err = e.Client.MayCall(http.MethodGet, call.Job.Poll)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
