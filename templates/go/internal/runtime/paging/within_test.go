package paging

import (
	"net/url"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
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
