package paging

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// resultWindow is what the limits that servers put on deep paging are multiples of.
const resultWindow = 1000

// isClearlyLast tells a page that ends the list from one after which there is just no known way on.
func (r *reading) isClearlyLast(last *page) bool {
	if more, said := last.more(r.how); said {
		return !more
	}
	marker := last.marker(r.how)
	if len(last.elements) == 0 {
		// A first page with no list in it at all may hold its elements somewhere else.
		return r.pages > 1 || last.elements != nil
	}
	if marker != "" || last.link(r.how, marker) != "" {
		return false
	}
	_, hasPlace := value.At(last.body, r.how.Next)
	return r.guided || r.how.Next != "" && (hasPlace || r.asksForSize() && len(last.elements) < r.how.Size)
}

// end checks the list against what the server says of it.
func (r *reading) end(last *page, clear bool) error {
	if r.how.By == api.Single && r.givenSize() == strconv.Itoa(len(r.list.elements)) && !r.complete() {
		return ErrLimited
	}
	more, _ := last.more(r.how)
	if have := len(r.list.elements); have < r.total {
		kind := ErrIncomplete
		if clear && !more && (have == 0 || have%resultWindow != 0) {
			kind = errShort
		} else if r.pages > 1 {
			kind = errShifted
		}
		return fmt.Errorf("%w: the server counts %d elements, but gave %d", kind, r.total, have)
	}
	if more && !r.complete() {
		return fmt.Errorf("%w: the server says that there is more than the %d elements it gave", ErrIncomplete, len(r.list.elements))
	}
	if r.how.By == api.Single && r.total < 0 && !clear && r.asksForSize() && len(r.list.elements) == r.how.Size {
		return fmt.Errorf("%w: it has no pages, and gave the most that can be asked for, %d elements", ErrIncomplete, r.how.Size)
	}
	return nil
}

// endOnRepeat ends a list whose server ignores paging, or gives its last page for all later ones.
func (r *reading) endOnRepeat(ctx context.Context, last *page) error {
	if err := r.end(last, false); err != nil {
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
		return fmt.Errorf("%w: the server gives the same %d elements for every page, and has more", ErrIncomplete, len(r.list.elements))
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
	short := size < r.longest || size == 0
	if !short && !r.complete() {
		if asked.promised || status != http.StatusNotFound && r.received%resultWindow == 0 {
			return r.abandon(ctx, err)
		}
	}
	if incomplete := r.end(last, !asked.promised && (short || status == http.StatusNotFound)); incomplete != nil {
		return fmt.Errorf("%w (%v)", incomplete, err)
	}
	return nil
}

// abandon keeps only the text of a later page's error, whose 404 says nothing of the list or its parent.
func (r *reading) abandon(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w: page %d: %w", ErrIncomplete, r.pages+1, ctx.Err())
	}
	return fmt.Errorf("%w: page %d: %v", ErrIncomplete, r.pages+1, err)
}
