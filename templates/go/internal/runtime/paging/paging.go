// Package paging reads a list to its end. An object that is absent from a list
// is taken as deleted, so a list whose end was not seen is an error.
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
	// maxHiddenPages bounds a run of empty pages that only the total says are not the end.
	maxHiddenPages = 3
)

var (
	// ErrIncomplete means that the list may have more elements than came.
	ErrIncomplete = errors.New("the list could not be read to its end")
	// ErrLimited is for a list that gave as many elements as the caller's own limit asked for.
	ErrLimited = fmt.Errorf("%w: it is as long as its limit allows", ErrIncomplete)
	// errShifted is for the faults that another reading may not have.
	errShifted = fmt.Errorf("%w", ErrIncomplete)
	// errShort is for pages that clearly ended, short of the server's total.
	errShort = fmt.Errorf("%w", errShifted)
)

var usualMaximums = []int{20, 50, 100, 250, 500}

// All returns every element of a list. The items function finds the elements
// in the decoded body of one page. With a nil how, only links are followed.
// With an error it returns the elements that did come, and only an error from the first page carries a status.
func All(ctx context.Context, client *transport.Client, first transport.Request, how *api.Paging, items func(body any) ([]any, error)) ([]any, error) {
	declared := api.Paging{By: api.NextLink}
	if how != nil {
		declared = *how
	}
	wasShort := false
	for readings := 1; ; readings++ {
		r := &reading{client: client, first: first, how: declared, items: items, total: -1, followed: map[string]bool{}}
		err := r.run(ctx)
		switch {
		case errors.Is(err, ErrIncomplete) && readings == 1 && declared.By == api.Single && r.asksForSize() && r.total > declared.Size:
			declared.Size = r.total
		case errors.Is(err, errShort) && (wasShort || r.pages == 1), !errors.Is(err, errShifted), readings == maxReadings:
			return r.list.elements, err
		case errors.Is(err, errShort):
			wasShort = true
			// A server that caps the size, yet counts pages by the size asked for, skips elements.
			if declared.By == api.Page && r.longest > 0 {
				declared.Size = min(declared.Size, r.longest)
			}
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
		if len(current.elements) > 0 && !fresh && !r.mayRepeat(current) {
			return r.endOnRepeat(ctx, current)
		}
		next, err := r.after(current)
		if err != nil {
			return err
		}
		if next == nil {
			return r.end(current, r.isClearlyLast(current))
		}
		following, err := r.fetch(ctx, next.request)
		if err != nil {
			return r.endOnError(ctx, current, next, err)
		}
		current = following
	}
}

// start gets the first page. If the server refuses the size, it asks for less, and at last for the server's own.
// A list with no pages tries the usual maximums on the way, since only a known size shows whether it was cut.
func (r *reading) start(ctx context.Context) (*page, error) {
	for {
		first, err := r.fetch(ctx, r.opening())
		if status := transport.StatusOf(err); !r.asksForSize() || status != http.StatusBadRequest && status != http.StatusUnprocessableEntity {
			return first, err
		}
		refused := r.how.Size
		r.how.Size = 0
		for _, size := range usualMaximums {
			if r.how.By == api.Single && size < refused {
				r.how.Size = size
			}
		}
	}
}

// count takes note of a page's figures.
func (r *reading) count(current *page) error {
	size := len(current.elements)
	r.pages, r.received, r.longest = r.pages+1, r.received+size, max(r.longest, size)
	if r.empty++; size > 0 {
		r.empty = 0
	}
	if r.pages > maxPages || r.empty > maxEmptyPages {
		return fmt.Errorf("%w: after %d pages the server still links to another", ErrIncomplete, r.pages)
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

// mayRepeat allows for a server that takes page 0 for page 1, and for offsets that count hidden elements.
func (r *reading) mayRepeat(current *page) bool {
	if r.how.By == api.Offset {
		return len(current.elements) < r.longest && r.received <= r.total
	}
	return r.how.By == api.Page && r.how.FromZero && r.pages == 2 && !r.guided
}
