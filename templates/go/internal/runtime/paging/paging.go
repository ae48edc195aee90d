// Package paging reads a list to its end. An object that is absent from a list
// is taken as deleted, so a list that is known to be incomplete is an error.
package paging

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

const (
	// maxReadings bounds the fresh starts on a list that changes while it is read.
	maxReadings = 4
	maxPages    = 100_000
	// maxEmptyPages bounds a run of empty pages that each promise another.
	maxEmptyPages = 200
	// resultWindow is what the limits that servers put on deep paging are multiples of.
	resultWindow = 1000
)

var (
	errIncomplete = errors.New("the list could not be read to its end")
	// errShifted is for the faults that another reading may not have.
	errShifted = fmt.Errorf("%w", errIncomplete)
)

// All returns every element of a list. The items function finds the elements
// in the decoded body of one page. With a nil how, only links are followed.
// Only an error from the first page carries a status.
func All(ctx context.Context, client *transport.Client, first transport.Request, how *api.Paging, items func(body any) ([]any, error)) ([]any, error) {
	declared := api.Paging{By: api.NextLink}
	if how != nil {
		declared = *how
	}
	for readings := 1; ; readings++ {
		r := &reading{client: client, first: first, how: declared, items: items, total: -1, followed: map[string]bool{}}
		err := r.run(ctx)
		if err == nil {
			return r.list.elements, nil
		}
		if !errors.Is(err, errShifted) || readings == maxReadings {
			return nil, err
		}
	}
}

// reading is one pass over a list.
type reading struct {
	client *transport.Client
	first  transport.Request
	how    api.Paging
	items  func(body any) ([]any, error)

	list collection
	// pages and received count what came, repeats included.
	pages, received int
	longest, empty  int
	// total is the list's length as the server first stated it, or -1.
	total int
	// latestTotal is the same on the latest page.
	latestTotal int
	// guided is set once a page has named the next, so that one which does not is the last.
	guided bool
	// followed holds the links and cursors that were used.
	followed map[string]bool
}

func (r *reading) run(ctx context.Context) error {
	current, err := r.start(ctx)
	if err != nil {
		return err
	}
	for {
		fresh := r.list.add(current.elements)
		if err := r.count(current); err != nil {
			return err
		}
		if len(current.elements) > 0 && !fresh && !r.mayRepeat() {
			return r.endOnRepeat(ctx, current)
		}
		next, err := r.after(current)
		if err != nil {
			return err
		}
		if next == nil {
			return r.end(current)
		}
		following, err := r.fetch(ctx, next.request)
		if err != nil {
			return r.endOnError(ctx, current, next, err)
		}
		current = following
	}
}

// start gets the first page, at the server's own size if it refuses the declared one.
func (r *reading) start(ctx context.Context) (*page, error) {
	first, err := r.fetch(ctx, r.opening())
	if status := transport.StatusOf(err); r.asksForSize() && (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) {
		r.how.Size = 0
		return r.fetch(ctx, r.opening())
	}
	return first, err
}

// count takes note of a page's figures.
func (r *reading) count(current *page) error {
	size := len(current.elements)
	r.pages, r.received, r.longest = r.pages+1, r.received+size, max(r.longest, size)
	if r.empty++; size > 0 {
		r.empty = 0
	}
	if r.pages > maxPages || r.empty > maxEmptyPages {
		return fmt.Errorf("%w: after %d pages the server still names another", errIncomplete, r.pages)
	}

	stated := current.total(r.how)
	if r.pages == 1 {
		r.total, r.latestTotal = stated, stated
	}
	// A figure that the list has outgrown counts something else, such as pages or one page's elements.
	if stated >= 0 && size > 0 && len(r.list.elements) > stated && len(r.list.elements) > r.latestTotal {
		r.total = -1
	}
	if r.total < 0 || stated < 0 || size == 0 && stated == 0 {
		return nil
	}
	// A deletion moves later elements onto pages that were already read. A cursor keeps its place.
	if stated < r.latestTotal && r.how.By != api.Cursor {
		return fmt.Errorf("%w: it keeps shrinking while it is read", errShifted)
	}
	r.total, r.latestTotal = min(r.total, stated), stated
	return nil
}

// complete reports whether a total vouches for the list.
func (r *reading) complete() bool { return r.total >= 0 && len(r.list.elements) >= r.latestTotal }

// mayRepeat allows for a server that takes page 0 for page 1.
func (r *reading) mayRepeat() bool {
	return r.how.By == api.Page && r.how.FromZero && r.pages == 2 && !r.guided
}

// end checks the list against what the server says of it.
func (r *reading) end(last *page) error {
	if have := len(r.list.elements); have < r.total {
		kind := errIncomplete
		if r.pages > 1 {
			kind = errShifted
		}
		return fmt.Errorf("%w: the server counts %d elements, but gave %d", kind, r.total, have)
	}
	if more, _ := last.more(r.how); more && !r.complete() {
		return fmt.Errorf("%w: the server says that there is more than the %d elements it gave", errIncomplete, len(r.list.elements))
	}
	return nil
}

// endOnRepeat ends a list whose server ignores paging, or gives its last page for all later ones.
func (r *reading) endOnRepeat(ctx context.Context, last *page) error {
	if err := r.end(last); err != nil {
		return err
	}
	// One page of just the size asked for: the server may heed the size and nothing else.
	if r.complete() || !r.asksForSize() || len(r.list.elements) != r.how.Size {
		return nil
	}
	r.how.Size++
	longer, err := r.fetch(ctx, r.opening())
	if err != nil && transport.StatusOf(err)/100 != 4 {
		return r.abandon(ctx, err)
	}
	if err == nil && len(longer.elements) > len(r.list.elements) {
		return fmt.Errorf("%w: the server gives the same %d elements for every page, and has more", errIncomplete, len(r.list.elements))
	}
	return nil
}

// endOnError tells a server that refuses to go past the last page from one that fails.
func (r *reading) endOnError(ctx context.Context, last *page, asked *step, err error) error {
	status := transport.StatusOf(err)
	switch status {
	case http.StatusNotFound, http.StatusBadRequest, http.StatusRequestedRangeNotSatisfiable, http.StatusUnprocessableEntity:
	default:
		return r.abandon(ctx, err)
	}
	size := len(last.elements)
	if short := size < r.longest || size == 0; !short && !r.complete() {
		if asked.promised || status != http.StatusNotFound && r.received%resultWindow == 0 {
			return r.abandon(ctx, err)
		}
	}
	if incomplete := r.end(last); incomplete != nil {
		return fmt.Errorf("%w (%v)", incomplete, err)
	}
	return nil
}

// abandon keeps only the text of a later page's error, whose 404 says nothing of the list or its parent.
func (r *reading) abandon(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w: page %d: %w", errIncomplete, r.pages+1, ctx.Err())
	}
	return fmt.Errorf("%w: page %d: %v", errIncomplete, r.pages+1, err)
}
