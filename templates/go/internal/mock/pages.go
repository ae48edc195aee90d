package mock

import (
	"cmp"
	"encoding/json"
	"strconv"

	"terraform-provider-template/internal/runtime/value"
)

// pageSize caps a page, as real servers do.
const pageSize = 25

// addPage puts the page that a request asks for into its answer.
func (s *Server) addPage(a *answer, step *Step, r *request) {
	listed, _ := step.Unwrap.in(a.body)
	elements := append([]any{}, value.Elements(listed)...)
	schema := s.spec.at(r.route.Response, step.Unwrap)
	found := s.find(step.kind, s.address(step, r))
	if step.kind.Entry != nil {
		found = append(found, step.kind.entry())
	}
	for _, o := range found {
		// Some specs describe a list by its element alone.
		element := s.present(o, cmp.Or(s.spec.elements(schema), schema))
		if step.Key != nil {
			element = step.Key.At.put(element, o.ids[step.Key.Name])
		}
		elements = append(elements, element)
		o.pending = false
	}
	// What the spec has beside a list is mostly about its pages, and a made-up value would mislead.
	if len(step.Unwrap) > 0 && len(r.route.steps) == 1 {
		a.body = nil
	}
	paging := step.Paging
	if paging == nil {
		a.body = step.Unwrap.put(a.body, elements)
		if len(step.Total) > 0 {
			a.body = step.Total.put(a.body, json.Number(strconv.Itoa(len(elements))))
		}
		return
	}

	query := r.URL.Query()
	if paging.InBody {
		for name, v := range r.arguments() {
			query.Set(name, value.Text(v))
		}
	}
	for _, p := range r.route.Parameters {
		if paging.Within == nil || p.In != "query" || p.Name != paging.Within.Name {
			continue
		}
		held, _, _ := s.spec.decodeParameter(r, p)
		for _, place := range []string{paging.Parameter, paging.SizeParameter} {
			if v, _ := value.At(held, place); place != "" && v != nil {
				query.Set(place, value.Text(v))
			} else {
				query.Del(place)
			}
		}
	}
	size, _ := strconv.Atoi(query.Get(paging.SizeParameter))
	size = min(cmp.Or(max(size, 0), pageSize), pageSize)
	parameter := cmp.Or(paging.Parameter, "mock_offset")
	start, _ := strconv.Atoi(query.Get(parameter))
	following := start + size
	if paging.By == "page" {
		first := map[bool]int{true: 0, false: 1}[paging.FromZero]
		start, following = max(start-first, 0)*size, max(start, first)+1
	}
	start = min(max(start, 0), len(elements))
	a.body = step.Unwrap.put(a.body, elements[start:min(start+size, len(elements))])

	if paging.Total != nil {
		a.body = paging.Total.put(a.body, json.Number(strconv.Itoa(len(elements))))
	}
	if paging.Next != nil {
		var next any
		if query.Set(parameter, strconv.Itoa(following)); start+size < len(elements) {
			next = query.Get(parameter)
			if paging.By == "next-link" {
				next = "http://" + r.Host + r.URL.EscapedPath() + "?" + query.Encode()
			}
		}
		a.body = paging.Next.put(a.body, next)
	}
}
