package paging

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// Conventions that are heeded whether or not they are declared.
var (
	totalHeaders = []string{"X-Total-Count", "X-Total", "Total-Count", "X-Pagination-Total-Count"}
	totalPlaces  = []string{"total_count", "totalCount", "total_items", "totalItems", "total_results", "totalResults", "totalElements", "@odata.count",
		"meta/total", "meta/total_count", "meta/pagination/total", "pagination/total"}
	// Where one of these stands beside the total, it counts what the filters let through.
	filteredPlaces = []string{"filtered_count", "filteredCount", "recordsFiltered", "subtotal"}
	pagingFields   = []string{"total", "count", "limit", "offset", "page", "per_page", "page_size", "pageSize", "size"}
	moreFlags      = []string{"has_more", "hasMore", "has_next", "hasNext", "has_next_page", "hasNextPage", "truncated", "is_truncated", "isTruncated"}
	linkPlaces     = []string{"next", "nextLink", "next_url", "next_page_url", "@odata.nextLink", "links/next", "_links/next"}
)

// page is one answer.
type page struct {
	response *transport.Response
	body     any
	elements []any
}

func (r *reading) fetch(ctx context.Context, request transport.Request) (*page, error) {
	response, err := r.client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	p := &page{response: response}
	if r.pages > 0 && response.Status == http.StatusNoContent {
		return p, nil
	}
	if p.body, err = response.JSON(); err != nil {
		return nil, err
	}
	if p.elements, err = r.items(p.body); err != nil {
		return nil, err
	}
	return p, nil
}

// text gives the string or the number at a place, or the address in a link object.
func (p *page) text(place string) string {
	if place == "" {
		return ""
	}
	found, _ := value.At(p.body, place)
	if object, ok := found.(map[string]any); ok {
		if found = object["href"]; found == nil {
			found = object["url"]
		}
	}
	switch found := found.(type) {
	case string:
		return found
	case json.Number:
		return found.String()
	}
	return ""
}

// total gives the stated length of the whole list, or -1.
func (p *page) total(how api.Paging) int {
	stated := []string{p.text(how.Total)}
	for _, name := range totalHeaders {
		stated = append(stated, p.response.Header.Get(name))
	}
	for _, place := range totalPlaces {
		stated = append(stated, p.text(place))
	}
	if span, length, ok := strings.Cut(p.response.Header.Get("Content-Range"), "/"); ok && !strings.HasPrefix(span, "bytes") {
		stated = append(stated, length)
	}
	// Beside other fields, an undeclared total may be a price.
	if p.isBareEnvelope() {
		stated = append(stated, p.text("total"))
		// A count is the whole list's if it is neither this page's nor the size that was asked for.
		if count, _ := strconv.Atoi(p.text("count")); count > len(p.elements) && how.SizeParam != "count" && !p.response.URL.Query().Has("count") {
			stated = append(stated, p.text("count"))
		}
	}
	for _, text := range stated {
		if total, err := strconv.Atoi(text); err == nil && total >= 0 {
			return p.filtered(total)
		}
	}
	return -1
}

func (p *page) filtered(total int) int {
	for _, place := range filteredPlaces {
		if count, err := strconv.Atoi(p.text(place)); err == nil && count >= 0 {
			return min(count, total)
		}
	}
	return total
}

// isBareEnvelope reports whether the body holds nothing but one list and the usual figures about it.
func (p *page) isBareEnvelope() bool {
	others := slices.DeleteFunc(value.Names(value.Fields(p.body)), func(name string) bool { return slices.Contains(pagingFields, name) })
	return len(others) == 1
}

// more reads a flag that says whether pages follow, beside the cursor or the total, or at the top.
func (p *page) more(how api.Paging) (more, said bool) {
	for _, beside := range []string{how.Next, how.Total, ""} {
		parent, _ := path.Split(beside)
		for _, name := range moreFlags {
			found, _ := value.At(p.body, parent+name)
			// A page that is not truncated may still have others after it.
			if more, ok := found.(bool); ok && (more || !strings.HasSuffix(strings.ToLower(name), "truncated")) {
				return more, true
			}
		}
	}
	return false, false
}

// marker is what the page holds at the declared place of the next cursor or link.
func (p *page) marker(how api.Paging) string {
	found, _ := value.At(p.body, how.Next)
	// A numeric cursor ends at 0 or -1.
	if number, ok := found.(json.Number); ok && (number == "0" || number == "-1") {
		return ""
	}
	return p.text(how.Next)
}

// link gives the address of the next page, if the page names one.
func (p *page) link(how api.Paging, marker string) string {
	absolute := strings.HasPrefix(marker, "https://") || strings.HasPrefix(marker, "http://")
	relative := strings.Contains(marker, "?") && (marker[0] == '/' || marker[0] == '?')
	if how.By == api.Cursor && how.Param != "" && marker != "" && !absolute && !relative {
		return ""
	}
	if absolute || strings.Contains(marker, "?") || how.By == api.NextLink && strings.Contains(marker, "/") {
		return marker
	}
	if link := nextInHeader(p.response.Header); link != "" {
		return link
	}
	// An undeclared property counts only if it leads to the same list.
	for _, place := range linkPlaces {
		link := p.text(place)
		target, err := transport.Resolve(p.response.URL, link)
		if err == nil && strings.Contains(link, "?") && path.Base(target.Path) == path.Base(p.response.URL.Path) {
			return link
		}
	}
	return ""
}

var (
	// Addresses and quoted parameters may both hold commas (RFC 8288).
	linkValue     = lazy.Regexp(`<([^>]*)>((?:"(?:[^"\\]|\\.)*"|[^"<])*)`)
	linkParameter = lazy.Regexp(`([\w*-]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^\s;,]*)`)
)

func nextInHeader(header http.Header) string {
	for _, link := range linkValue().FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		parameters := map[string]string{}
		for _, parameter := range linkParameter().FindAllStringSubmatch(strings.ToLower(link[2]), -1) {
			parameters[parameter[1]] = strings.Trim(parameter[2], `"'`)
		}
		if slices.Contains(strings.Fields(parameters["rel"]), "next") {
			return link[1]
		}
	}
	return ""
}
