package paging

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// step is the request for a further page.
type step struct {
	request transport.Request
	// promised is set when the server named the page, and it was not just counted to.
	promised bool
}

func (r *reading) asksForSize() bool {
	return r.how.SizeParam != "" && r.how.Size > 0 && r.givenSize() == ""
}

// givenSize is the size that the caller's own request asks for, if any.
func (r *reading) givenSize() string {
	if r.how.InBody {
		return fieldOf(r.first, r.how.Envelope, r.how.SizeParam)
	}
	if r.how.Within != nil {
		size, _ := value.At(heldIn(r.first, *r.how.Within), r.how.SizeParam)
		return value.Text(size)
	}
	return r.first.Query.Get(r.how.SizeParam)
}

// opening is the first request. It has a page number, without which some servers ignore the size.
func (r *reading) opening() transport.Request {
	if r.how.By == api.Page && !r.how.BareStart {
		return r.at(r.pageNumber(0))
	}
	return r.at("")
}

func (r *reading) pageNumber(earlier int) string {
	if r.how.FromZero {
		return strconv.Itoa(earlier)
	}
	return strconv.Itoa(earlier + 1)
}

// at is the first request with a page number, an offset or a cursor.
func (r *reading) at(position string) transport.Request {
	fields := value.Object{}
	if r.asksForSize() {
		fields[r.how.SizeParam] = json.Number(strconv.Itoa(r.how.Size))
	}
	if position != "" && r.how.Param != "" {
		fields[r.how.Param] = position
		if r.how.By != api.Cursor {
			fields[r.how.Param] = json.Number(position)
		}
	}
	request := r.first
	if r.how.InBody {
		return withFields(request, r.how.Envelope, fields)
	}
	request.Query = url.Values{}
	maps.Copy(request.Query, r.first.Query)
	if r.how.Within != nil {
		return withMembers(request, *r.how.Within, fields)
	}
	for name, v := range fields {
		request.Query.Set(name, value.Text(v))
	}
	return request
}

// after works out the request that follows a page, or gives nil at the end.
func (r *reading) after(current *page) (*step, error) {
	more, said := current.more(r.how)
	empty := len(current.elements) == 0
	if said && !more || empty && r.complete() && !more {
		return nil, nil
	}

	marker := current.marker(r.how)
	link := current.link(r.how, marker)
	counted := r.how.Param != "" && (r.how.By == api.Page || r.how.By == api.Offset)
	switch {
	case link != "":
		// Some servers add one to the page number for ever. An opaque link may lead on past an empty page.
		if !r.isNew(link) || empty && !more && r.total < 0 && (counted || isNumbered(link)) {
			return nil, nil
		}
		request, err := r.follow(current, link)
		return &step{request, true}, err
	case r.how.By == api.Cursor && r.how.Param != "" && marker != "":
		if !r.isNew(marker) {
			return nil, nil
		}
		return &step{r.at(marker), true}, nil
	case !counted && marker != "":
		return nil, fmt.Errorf("%w: what the server gives at %q is not a link", ErrIncomplete, r.how.Next)
	case !counted || empty && !r.mayBeHidden():
		return nil, nil
	// A server that caps the size may work out its links from the size asked for, and stop them early.
	case marker == "" && r.guided && !more && len(r.list.elements) >= r.total:
		return nil, nil
	}

	r.guided = r.guided || marker != ""
	// A total that equals one full page may be the count of that page alone.
	doubtful := r.pages == 1 && len(current.elements) == r.how.Size
	if r.complete() && !doubtful && !more {
		return nil, nil
	}
	if r.how.By == api.Page {
		return &step{r.at(r.pageNumber(r.pages)), more}, nil
	}
	// The offset goes by what came, as the server may cap the size.
	return &step{r.at(strconv.Itoa(r.received)), more}, nil
}

// mayBeHidden reports whether an empty page may be one whose elements were all filtered out after paging.
func (r *reading) mayBeHidden() bool {
	size := max(r.how.Size, r.longest)
	return r.how.By == api.Page && size > 0 && r.pages*size < r.total && r.empty < maxHiddenPages
}

func (r *reading) isNew(marker string) bool {
	known := r.followed[marker]
	r.followed[marker], r.guided = true, true
	return !known
}

func isNumbered(link string) bool {
	address, err := url.Parse(link)
	if err != nil {
		return false
	}
	for _, name := range []string{"page", "page[number]", "offset", "page[offset]"} {
		if _, err := strconv.Atoi(address.Query().Get(name)); err == nil {
			return true
		}
	}
	return false
}

// follow makes the request for a link. A server behind a proxy often links to
// its inner address, so a link that fits the endpoint is taken there.
func (r *reading) follow(current *page, link string) (transport.Request, error) {
	request := r.first
	from := current.response.URL
	target, err := transport.Resolve(from, link)
	if err != nil {
		return request, fmt.Errorf("%w: the link to page %d cannot be followed: %w", ErrIncomplete, r.pages+1, err)
	}
	request.Path, request.URL, request.Query = "", target.String(), nil

	path, ok := r.client.RelativePath(r.first, target)
	if !ok && len(target.Path) > 1 && strings.HasSuffix(from.Path, target.Path) {
		// The proxy also takes a prefix off the path.
		path, ok = r.client.RelativePath(r.first, from)
	}
	if ok {
		request.Path, request.URL = path, ""
		if target.RawQuery != "" {
			request.Path += "?" + target.RawQuery
		}
	}
	return request, nil
}
