package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// maxGuesses bounds the rewordings that are tried for a refusal which does not say what it is about.
const maxGuesses = 12

// rewording changes one thing in an update that the user did not write.
type rewording struct {
	reconcile.Wording
	// named is set when the refusal speaks of that thing.
	named bool
}

// negotiate sends an update, and rewords it while the server refuses what the user did not write: an echo, an undeclared
// property, the gap where a hidden value was left out, or one way of undoing a removed attribute.
func (o *Object) negotiate(ctx context.Context, c *change, call *api.Call, at value.Object, attributes []api.Attribute, roots []string) (*engine.Receipt, error) {
	isSafe := func(b body) bool { return len(b.Unsafe) == 0 || c.isNew || c.mending }
	sent := o.body(c, call, attributes, roots, c.wording)
	if !isSafe(sent) {
		return nil, errUnsafe(sent.Unsafe)
	}
	receipt, err := o.Engine.Write(ctx, o.Resource, call, at, sent.payload)
	isRefusal := func(err error) bool {
		// Some servers call a field that may not be written forbidden, or a conflict. So is a patch that does not apply.
		status := transport.StatusOf(err)
		return engine.IsInvalid(err) || status == http.StatusConflict && call.Body == api.JSONPatch ||
			(status == http.StatusForbidden || status == http.StatusConflict) && len(o.refusedEchoes(c, sent, err)) > 0
	}
	for isAhead := true; isRefusal(err) && isAhead; {
		isAhead = false
		for _, next := range o.rewordings(c, attributes, sent, err) {
			reworded := o.body(c, call, attributes, roots, next.Wording)
			if !isSafe(reworded) || value.JSON(reworded.payload.Document) == value.JSON(sent.payload.Document) {
				continue
			}
			answer, refusal := o.Engine.Write(ctx, o.Resource, call, at, reworded.payload)
			// A change is kept only if the server takes it, or named it and now objects to something else.
			if isAhead = !isRefusal(refusal) || next.named && complaint(refusal) != complaint(err); isAhead {
				c.wording, sent, receipt, err = next.Wording, reworded, answer, refusal
				break
			}
		}
	}
	if err != nil {
		return nil, o.explainEchoes(c, sent, c.explain(err, roots))
	}
	c.omitted = slices.Compact(slices.Sorted(slices.Values(append(c.omitted, o.omitted(c, call, sent)...))))
	c.withheld = slices.DeleteFunc(c.withheld, func(path string) bool { return slices.Contains(c.wording.Needed, path) })
	c.withheld = slices.Compact(slices.Sorted(slices.Values(append(c.withheld, sent.Withheld...))))
	return receipt, nil
}

// rewordings lists what may get past a refusal, first what it names.
func (o *Object) rewordings(c *change, attributes []api.Attribute, sent body, err error) []rewording {
	all := append(o.withoutEchoes(c, sent, err), otherPatches(c.wording)...)
	if engine.IsInvalid(err) {
		all = slices.Concat(o.otherWords(c, attributes, sent, err), all)
	}
	guesses := slices.DeleteFunc(slices.Clone(all), func(one rewording) bool { return one.named })
	return append(slices.DeleteFunc(all, func(one rewording) bool { return !one.named }), guesses...)
}

// otherPatches are for a server whose reads do not show which members it has, or that knows one operation only.
func otherPatches(wording reconcile.Wording) []rewording {
	adds, replaces := wording, wording
	adds.PatchOp, replaces.PatchOp = "add", "replace"
	return []rewording{{adds, false}, {replaces, false}}
}

// otherWords lists the rewordings of what is hidden, removed or undeclared.
func (o *Object) otherWords(c *change, attributes []api.Attribute, sent body, err error) []rewording {
	said := complaint(err)
	var all []rewording
	// A refusal that quotes the request names everything in it, and so nothing.
	named := slices.DeleteFunc(slices.Clone(sent.Undeclared), func(path string) bool { return !mentions(said, path) })
	isQuote := len(named) > 1 && slices.ContainsFunc(attributes, func(a api.Attribute) bool {
		return sent.Values[a.Name] != nil && mentions(said, a.UpdatePlace())
	})
	for _, path := range sent.Withheld {
		all = append(all, rewording{needing(c.wording, path), mentions(said, path)})
	}
	if len(sent.Withheld) > 1 {
		all = append(all, rewording{needing(c.wording, sent.Withheld...), false})
	}
	all = append(all, c.otherRemovals(said)...)
	for _, path := range slices.Sorted(maps.Keys(c.wording.Clearings)) {
		if next, ok := nextClearing(c.wording, path); ok {
			all = append(all, rewording{next, true})
		}
	}
	nulls := c.wording
	nulls.Nulls = true
	all = append(all, rewording{nulls, false})
	for next, ok := nextForLeftovers(c.wording); ok; next, ok = nextForLeftovers(next) {
		all = append(all, rewording{next, false})
	}
	for _, path := range sent.Undeclared {
		if slices.Contains(named, path) || engine.Blame(o.Resource.Attributes, err) == "" {
			next := c.wording
			next.Refused = append(slices.Clip(next.Refused), path)
			all = append(all, rewording{next, !isQuote && slices.Contains(named, path)})
		}
	}
	guesses := slices.DeleteFunc(slices.Clone(all), func(one rewording) bool { return one.named })
	return append(slices.DeleteFunc(all, func(one rewording) bool { return !one.named }), guesses[:min(len(guesses), maxGuesses)]...)
}

// otherRemovals lists the ways of undoing that have not been tried, the nearest first.
func (c *change) otherRemovals(said string) []rewording {
	var all []rewording
	removals := c.removals.Sorted()
	alone, together := slices.Repeat([]reconcile.Wording{c.wording}, len(removals)), c.wording
	for step, more := 1, true; more; step++ {
		var ofEach []rewording
		for i, removal := range removals {
			if next, ok := nextWay(alone[i], removal); ok {
				together, _ = nextWay(together, removal)
				alone[i], ofEach = next, append(ofEach, rewording{next, step == 1 && mentions(said, removal.Path)})
			}
		}
		// A server that refuses one empty value often refuses them all.
		if len(ofEach) > 1 {
			ofEach = append(ofEach, rewording{together, false})
		}
		all, more = append(all, ofEach...), len(ofEach) > 0
	}
	return all
}

func needing(wording reconcile.Wording, paths ...string) reconcile.Wording {
	wording.Needed = slices.Concat(wording.Needed, paths)
	return wording
}

// nextWay moves a removal on to its next way of being undone, if it has one.
func nextWay(wording reconcile.Wording, removal *reconcile.Removal) (reconcile.Wording, bool) {
	attempts := map[string]int{}
	maps.Copy(attempts, wording.Attempts)
	attempts[removal.Path]++
	wording.Attempts = attempts
	return wording, attempts[removal.Path] < removal.Ways()
}

// nextClearing moves a map on to the next way of taking a key out of it, if there is one.
func nextClearing(wording reconcile.Wording, path string) (reconcile.Wording, bool) {
	clearings := map[string]reconcile.Clearing{}
	maps.Copy(clearings, wording.Clearings)
	clearings[path]++
	wording.Clearings = clearings
	return wording, clearings[path] <= reconcile.ByBlank
}

// nextForLeftovers moves on to the next way of taking away the fields of a former variant, if there is one.
func nextForLeftovers(wording reconcile.Wording) (reconcile.Wording, bool) {
	wording.Leftovers++
	return wording, wording.Leftovers <= reconcile.ByBlank
}

// requestMark finds what differs between two refusals for one cause: a request's id or time.
var requestMark = lazy.Regexp(`[\w:.+-]*\d[\w:.+-]{7,}`)

// complaint is all that the server said in a refusal.
func complaint(err error) string {
	var refused *transport.StatusError
	if !errors.As(err, &refused) {
		return ""
	}
	return requestMark().ReplaceAllString(refused.Message+"\n"+string(refused.Body), "")
}

// mentions reports whether a text has the last name of a path as a word, in any of the usual cases.
func mentions(text, path string) bool {
	return wordPattern(path).MatchString(text)
}

func wordPattern(path string) *regexp.Regexp {
	name := wordStart().ReplaceAllString(strings.ToValidUTF8(path[strings.LastIndexAny(path, "./")+1:], ""), "${1}_$2")
	pattern := strings.NewReplacer("_", "[_ -]?", "-", "[_ -]?").Replace(regexp.QuoteMeta(name))
	return regexp.MustCompile(`(?i)(^|\W)` + pattern + `(\W|$)`)
}

var wordStart = lazy.Regexp(`([a-z])([A-Z])`)

// explain adds to a refusal the removals that it may be about, which no line of the configuration shows.
func (c *change) explain(err error, roots []string) error {
	var removed []string
	for _, removal := range c.removals.Sorted() {
		if removal.Ways() > 0 && slices.Contains(roots, reconcile.RootOf(removal.Path)) {
			removed = append(removed, removal.Path)
		}
	}
	if len(removed) == 0 || !engine.IsInvalid(err) {
		return err
	}
	return fmt.Errorf("%w\n\nThis update tried to reset %s, which the configuration no longer sets. The next plan shows that change again. %s",
		err, strings.Join(removed, ", "), waysOnFromRemoval)
}

func errUnsafe(paths []string) error {
	return &AttributeError{Path: paths[0], Err: fmt.Errorf(
		"the update would erase a secret or another hidden value in %s: the server clears it if it is left out, and does not return it, "+
			"so it cannot be sent back. Nothing was changed.\n\nSet the value in the configuration; for a key of a map, use secret_values. "+
			"If the server does keep it, the provider's maintainer can say so with `only_if_configured: true` on the field in tfsmith.yaml",
		strings.Join(paths, ", "))}
}
