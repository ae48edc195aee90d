package paging

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

// served is a page as a well-behaved server gives it. Each case bends it.
type served struct {
	from, to, length, status, call int
	header                         http.Header
	extra                          map[string]any
	query                          url.Values
	// hidden elements are counted and not shown.
	hidden func(id int) bool
}

func TestAll(t *testing.T) {
	pages := &api.Paging{By: api.Page, Param: "page", SizeParam: "limit", Size: 100}
	tens := &api.Paging{By: api.Page, Param: "page", SizeParam: "limit", Size: 10, Total: "count"}
	cursor := &api.Paging{By: api.Cursor, Param: "offset", Next: "after"}
	total := func(s *served) { s.header.Set("X-Total-Count", strconv.Itoa(s.length)) }
	link := func(base string) func(*served) {
		return func(s *served) {
			if s.to < s.length {
				s.header.Set("Link", fmt.Sprintf(`</v1/x>; title="a, rel=next"; rel=prev, <%s?offset=%d&f=a,b>; rel="next"`, base, s.to))
			}
		}
	}
	failPast := func(from, status int) func(*served) {
		return func(s *served) {
			if s.from >= from {
				s.status = status
			}
		}
	}
	after := func(s *served) {
		if s.to < s.length {
			s.extra["after"] = strconv.Itoa(s.to)
		}
	}
	stuck := func(s *served) { s.from, s.to = 0, 10 }
	hide := func(from, to int) func(*served) {
		return func(s *served) { s.hidden = func(id int) bool { return id >= from && id < to } }
	}
	// It gives ten at most, but starts where the size asked for would.
	skipping := func(s *served) {
		size, _ := strconv.Atoi(s.query.Get("limit"))
		s.from = min(s.from/10*size, 25)
		s.to = min(s.from+10, 25)
	}
	single := func(size int) *api.Paging { return &api.Paging{By: api.Single, SizeParam: "limit", Size: size} }
	limited := func(s *served) {
		size, _ := strconv.Atoi(s.query.Get("limit"))
		s.to = min(size, 25)
	}
	atMost := func(maximum int) func(*served) {
		return func(s *served) {
			if size, _ := strconv.Atoi(s.query.Get("limit")); size > maximum {
				s.status = 400
			}
		}
	}
	type bends = []func(*served)
	const fails = -1

	for name, test := range map[string]struct {
		how         *api.Paging
		bends       bends
		want, calls int
	}{
		"capped size":          {pages, nil, 25, 4},
		"total":                {pages, bends{total}, 25, 3},
		"offset":               {&api.Paging{By: api.Offset, Param: "offset", SizeParam: "limit", Size: 100}, nil, 25, 4},
		"page 0 is page 1":     {&api.Paging{By: api.Page, Param: "page", FromZero: true}, nil, 25, 5},
		"cursor":               {cursor, bends{after}, 25, 3},
		"empty page on cursor": {cursor, bends{func(s *served) { s.to = min(s.to, (s.call-1)*10) }, after}, 25, 4},
		"Link header":          {nil, bends{link("/v1/things")}, 25, 3},
		"behind a proxy":       {pages, bends{link("INNER/v1/things")}, 25, 3},
		"links stop early": {pages, bends{total, func(s *served) {
			if s.call == 1 {
				link("/v1/things")(s)
			}
		}}, 25, 3},
		"404 past the end":   {pages, bends{failPast(25, 404)}, 25, 4},
		"400 past the end":   {pages, bends{failPast(25, 400)}, 25, 4},
		"paging ignored":     {pages, bends{func(s *served) { s.from, s.to = 0, 25 }}, 25, 2},
		"last page repeated": {pages, bends{func(s *served) { s.from = min(s.from, 20) }}, 25, 4},
		"count of one page":  {tens, bends{func(s *served) { s.extra["count"] = s.to - s.from }}, 25, 4},
		"shrinks once": {pages, bends{func(s *served) {
			if s.call == 1 {
				s.length++
			}
		}, total}, 25, 5},
		"overcounted pages":       {pages, bends{hide(3, 5), total}, fails, 8},
		"overcounted cursor":      {cursor, bends{hide(3, 5), total, after}, fails, 6},
		"a whole page hidden":     {tens, bends{hide(10, 20), total}, fails, 8},
		"one short page":          {pages, bends{func(s *served) { s.extra["has_more"], s.extra["total_count"] = false, 25 }}, fails, 1},
		"no pages, room left":     {single(100), bends{limited}, 25, 1},
		"no pages, full":          {single(10), bends{limited}, fails, 1},
		"no pages, asks for all":  {single(10), bends{limited, total}, 25, 2},
		"no pages, size refused":  {single(1000), bends{limited, atMost(100)}, 25, 4},
		"no pages, refused, full": {single(100), bends{limited, atMost(20)}, fails, 3},
		"no pages, capped":        {single(100), bends{total}, fails, 1},
		"cap that skips":          {pages, bends{skipping, total}, 25, 5},
		"stuck below the total":   {pages, bends{stuck, total}, fails, 8},
		"only the size heeded":    {tens, bends{func(s *served) { s.from, s.to = 0, 10+s.call/3 }}, fails, 3},
		"undeclared paging":       {nil, bends{total}, fails, 1},
		"undeclared total":        {nil, bends{func(s *served) { s.extra["total"] = 25 }}, fails, 1},
		"a total that is a price": {nil, bends{func(s *served) { s.extra["total"], s.extra["currency"] = 995, "EUR" }}, 10, 1},
		"a total before filters":  {nil, bends{func(s *served) { s.extra["total"], s.extra["subtotal"] = 25, 10 }, total}, 10, 1},
		"a range of a total":      {nil, bends{func(s *served) { s.header.Set("Content-Range", "items 0-9/25") }}, fails, 1},
		"stuck below a count":     {pages, bends{stuck, func(s *served) { s.extra["count"] = 25 }}, fails, 8},
		"truncated":               {nil, bends{func(s *served) { s.extra["truncated"] = true }}, fails, 1},
		"more, but no way on":     {nil, bends{func(s *served) { s.extra["has_more"] = true }}, fails, 1},
		"promised page is 404":    {cursor, bends{after, failPast(10, 404)}, fails, 2},
		"later page is 403":       {pages, bends{failPast(10, 403)}, fails, 2},
	} {
		t.Run(name, func(t *testing.T) {
			inner := httptest.NewServer(http.NotFoundHandler())
			defer inner.Close()
			calls := 0
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				calls++
				number, _ := strconv.Atoi(r.FormValue("page"))
				offset, _ := strconv.Atoi(r.FormValue("offset"))
				from := min(cmp.Or(offset, max(number-1, 0)*10), 25)
				s := &served{from, min(from+10, 25), 25, 200, calls, w.Header(), map[string]any{}, r.Form, func(int) bool { return false }}
				for _, bend := range test.bends {
					bend(s)
				}
				if link := w.Header().Get("Link"); link != "" {
					w.Header().Set("Link", strings.ReplaceAll(link, "INNER", inner.URL))
				}
				elements := []any{}
				for id := s.from; id < s.to; id++ {
					if !s.hidden(id) {
						elements = append(elements, map[string]any{"id": id, "seen_at": calls})
					}
				}
				s.extra["items"] = elements
				w.WriteHeader(s.status)
				_ = json.NewEncoder(w).Encode(s.extra)
			}))
			defer server.Close()
			client, _ := transport.New(transport.Options{Endpoint: server.URL + "/v1"})
			got, err := All(t.Context(), client, transport.Request{Path: "/things"}, test.how, func(body any) ([]any, error) {
				return body.(map[string]any)["items"].([]any), nil
			})
			if (err != nil) != (test.want == fails) || len(got) != test.want && err == nil || len(got) == 0 && err != nil || calls != test.calls || transport.StatusOf(err) != 0 {
				t.Errorf("%d elements in %d calls, error %v", len(got), calls, err)
			}
		})
	}
}

func TestLimitOfTheCallersOwn(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Total-Count", "9")
		_, _ = fmt.Fprint(w, "[1, 2]")
	}))
	defer server.Close()
	client, _ := transport.New(transport.Options{Endpoint: server.URL})
	for limit, isLimited := range map[string]bool{"2": true, "5": false} {
		request := transport.Request{Query: url.Values{"limit": {limit}}}
		_, err := All(t.Context(), client, request, &api.Paging{By: api.Single, SizeParam: "limit", Size: 100}, func(body any) ([]any, error) {
			return body.([]any), nil
		})
		if !errors.Is(err, ErrIncomplete) || errors.Is(err, ErrLimited) != isLimited {
			t.Errorf("limit %s: %v", limit, err)
		}
	}
}
