package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// updateLag is how long a change is waited for by default, while the read may merely be behind.
const updateLag = time.Minute

// rereadDelays are the first waits for a change that does not show, whatever the reason.
var rereadDelays = []time.Duration{250 * time.Millisecond, time.Second, 2 * time.Second}

// catchUp spaces out the reads that wait for one write to show.
type catchUp struct {
	left, last time.Duration
	reads      int
}

func (o *Object) catchUp() *catchUp {
	return &catchUp{left: cmp.Or(o.Resource.Timeouts.Lag, updateLag)}
}

func (w *catchUp) isEarly() bool { return w.reads < len(rereadDelays) }

// wait sleeps a little longer each time, and reports whether there is time for another read.
func (w *catchUp) wait(ctx context.Context) bool {
	delay := min(w.last*3/2, 10*time.Second)
	if w.isEarly() {
		delay = rereadDelays[w.reads]
	}
	delay = min(delay, w.left)
	w.left, w.last, w.reads = w.left-delay, delay, w.reads+1
	return delay > 0 && new(engine.Pace).Wait(ctx, delay) == nil
}

// noteCall keeps what tells a read that is behind from a value that was ignored.
func (c *change) noteCall(receipt *engine.Receipt, roots ...string) {
	c.written, c.calls, c.isAccepted = value.Merge(c.written), c.calls+1, c.isAccepted || receipt.Pending
	for _, name := range roots {
		c.written[name] = receipt.Values[name]
	}
}

func (c *change) wrote(root string) bool {
	_, found := c.written[root]
	return found
}

// staleness is how much speaks for a read being behind a write, and not for a server that has ignored or changed a value.
type staleness int

const (
	current staleness = iota
	// maybeStale is a read with the old value, after a write whose answer did not show the value.
	maybeStale
	// stale is a read with the old value, after a write whose answer had another.
	stale
)

// stalenessAt judges the latest read by the attributes at some dotted paths.
func (o *Object) stalenessAt(c *change, paths []string) staleness {
	worst := current
	if c.reading == nil || c.before == nil || o.showsWrite(c) {
		return worst
	}
	for _, path := range paths {
		place := reconcile.Place(path)
		was, _ := value.At(c.before.Values, place)
		shown, _ := value.At(c.reading.Values, place)
		told, _ := value.At(c.written, place)
		switch a := reconcile.AttributeAt(o.Resource.Attributes, path); {
		case a == nil || !c.wrote(reconcile.RootOf(path)) || !isSameValue(a, shown, was):
		case told == nil:
			worst = max(worst, maybeStale)
		case !isSameValue(a, told, was):
			worst = stale
		// An answer that only accepts the work may well show the object as it still is.
		case c.isAccepted:
			worst = max(worst, maybeStale)
		}
	}
	return worst
}

// showsWrite reports whether the latest read has a trace of the write: another of its changes, or a new version or time.
func (o *Object) showsWrite(c *change) bool {
	// The trace may be that of an earlier call, or of work that has only begun.
	if c.calls != 1 || c.isAccepted {
		return false
	}
	return slices.ContainsFunc(api.InSchema(o.Resource.Attributes), func(a *api.Attribute) bool {
		shown, told := c.reading.Values[a.Name], c.answered[a.Name]
		isTrace := a.Has(api.Volatile) && (told == nil || value.Equal(told, shown)) || c.wrote(a.Name)
		return isTrace && !isSameValue(a, shown, c.before.Values[a.Name])
	})
}

func isSameValue(a *api.Attribute, one, other any) bool {
	return value.Equal(one, other) || one != nil && other != nil && reconcile.Same(a, one, other)
}
