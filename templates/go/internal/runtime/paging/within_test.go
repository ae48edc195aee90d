package paging

import (
	"encoding/json"
	"net/http"
	"net/url"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

func TestPagingWithinAParameter(t *testing.T) {
	for name, test := range map[string]struct {
		holder            api.Param
		page, given, want string
	}{
		"JSON":                   {api.Param{Name: "q", Style: api.AsJSON}, "page", "", `q={"page":3,"size":50}`},
		"beside a filter":        {api.Param{Name: "q", Style: api.AsJSON}, "at/page", `{"a":1}`, `q={"a":1,"at":{"page":3},"size":50}`},
		"with the caller's size": {api.Param{Name: "q", Style: api.AsJSON}, "page", `{"size":5}`, `q={"page":3,"size":5}`},
		"the whole query":        {api.Param{Style: api.AsJSON}, "page", "", `{"page":3,"size":50}`},
		"names and values":       {api.Param{Name: "q", Join: ","}, "page", "a,b", "q=a,b,page,3,size,50"},
	} {
		first := transport.Request{Query: url.Values{}}
		if test.given != "" {
			first.Query.Set(test.holder.Name, test.given)
		}
		r := &reading{first: first, how: api.Paging{By: api.Page, Param: test.page, SizeParam: "size", Size: 50, Within: &test.holder}}
		request := r.at("3")
		if got, _ := url.QueryUnescape(request.QueryString()); got != test.want || first.Query.Get(test.holder.Name) != test.given {
			t.Errorf("%s: got %s, and the first request has %v", name, got, first.Query)
		}
	}
}

func TestABareStartMissesNoPageWhicheverIsTheFirst(t *testing.T) {
	all := []any{value.Object{"id": "a"}, value.Object{"id": "b"}, value.Object{"id": "c"}, value.Object{"id": "d"}, value.Object{"id": "e"}}
	how := &api.Paging{By: api.Page, Param: "page", FromZero: true, BareStart: true, SizeParam: "size", Size: 2, Within: &api.Param{Name: "q", Style: api.AsJSON}}
	for first := range 2 {
		for length := range len(all) + 1 {
			options := stub.Listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				asked := struct{ Page int }{first}
				if err := json.Unmarshal([]byte(r.URL.Query().Get("q")), &asked); err != nil || asked.Page < first {
					w.WriteHeader(http.StatusBadRequest)
					return
				}
				start := min(2*(asked.Page-first), length)
				_ = json.NewEncoder(w).Encode(all[start:min(start+2, length)])
			}))
			client, err := transport.New(options)
			stub.ExpectError(t, err, "")
			got, err := All(t.Context(), client, transport.Request{Path: "/things"}, how, func(body any) ([]any, error) { return value.Elements(body), nil })
			if err != nil || !value.Equal(got, all[:length]) {
				t.Errorf("%d elements from page %d: got %v (%v)", length, first, got, err)
			}
		}
	}
}
