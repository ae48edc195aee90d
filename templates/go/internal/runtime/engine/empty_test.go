package engine

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
)

func TestAnEmptyAnswer(t *testing.T) {
	at := func(place string) func(*api.Resource) { return func(r *api.Resource) { r.Read.Unwrap = place } }
	for name, test := range map[string]struct {
		change       func(*api.Resource)
		answer, want string
	}{
		"null":                   {nil, `200 null`, gone},
		"an empty list":          {at("0"), `200 []`, gone},
		"null in the envelope":   {at("data"), `200 {"status": "ok", "errors": [], "data": null}`, gone},
		"a list in the envelope": {at("dogs/0"), `200 {"dogs": [], "total": 0}`, gone},
		"a list of one":          {at("0"), `200 [{"id": "1"}]`, `{"id": "1"}`},
		"an object without it":   {at("data"), `200 {"id": "1", "data": null}`, `{"id": "1"}`},
		"an object beside it":    {at("data"), `200 {"dog": {"id": "1"}, "data": null}`, `{"id": "1"}`},
		"a link's answer":        {func(r *api.Resource) { r.Kind = api.Association }, `200 null`, `{}`},
		"an object that is a list": {func(r *api.Resource) {
			r.Attributes = []api.Attribute{{Name: "items", Type: api.List, Is: api.Required | api.Whole, Elem: &api.Attribute{}}}
		}, `200 []`, `{"items": []}`},
		"a singleton":               {func(r *api.Resource) { r.Kind = api.Singleton }, `200 null`, failure},
		"beside an error":           {at("data"), `200 {"data": null, "errors": [{"message": "timeout"}]}`, failure},
		"beside a message":          {at("data"), `200 {"data": null, "message": "down for maintenance"}`, failure},
		"beside a code":             {at("data"), `200 {"data": null, "code": 401}`, failure},
		"an empty object":           {nil, `200 {}`, failure},
		"while it is being fetched": {nil, `202 null`, failure},
		"from another address":      {nil, `302 Location=/login`, failure},
	} {
		t.Run(name, func(t *testing.T) {
			r := dog(test.change)
			e, _ := start(t, r, "GET /dogs/1 -> "+test.answer, `GET /login -> 200 null`)
			reading, err := e.Read(t.Context(), r, rex)
			expectReading(t, reading, err, test.want)
		})
	}
}

func TestAnEmptyAnswerIsConfirmedLikeA404(t *testing.T) {
	for list, fails := range map[string]string{`200 []`: "", `200 [{"id": "1"}]`: "stays in state", `401`: "stays in state"} {
		r := dog()
		e, _ := start(t, r, `GET /dogs/1 -> 200 null`, `GET /dogs -> `+list)
		reading, err := e.Read(t.Context(), r, rex)
		expectReading(t, reading, err, gone)
		stub.ExpectError(t, e.ConfirmGone(t.Context(), r, rex), fails)
	}
}
