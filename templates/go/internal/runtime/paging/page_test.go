package paging

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/testdata/random"
)

func FuzzLinkHeader(f *testing.F) {
	random.Seed(f)
	f.Fuzz(func(t *testing.T, cursor, title string) {
		if link := nextInHeader(http.Header{"Link": {cursor + title}}); !strings.Contains(cursor+title, link) {
			t.Fatalf("%q gives %q, which it does not hold", cursor+title, link)
		}
		next := "/things?f=a,b;c&after=" + url.QueryEscape(cursor)
		header := "</first>; title=" + strconv.Quote(title) + "; rel=prev, <" + next + `>; rel="next"`
		if link := nextInHeader(http.Header{"Link": {header}}); link != next {
			t.Fatalf("%q gives %q", header, link)
		}
	})
}
