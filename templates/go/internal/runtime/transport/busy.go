package transport

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
)

// lockedRetries is for a 423 that gives no reason. The lock may be an operation's, or one that somebody has set.
const lockedRetries = 6

const (
	work     = `(operation|action|job|task|request|update|upgrade|change|modification|deployment|event|transaction|process|creation|deletion|provisioning|migration|backup|restore)s?`
	underWay = `(in progress|running|pending|ongoing|under ?way|in flight)`
)

// These are matched against lower-case words with single spaces between them.
var (
	// A state alone, as in "cannot leave in_progress", may be a ticket's.
	saysBusy = lazy.Regexp(`\b(` + work + `( \w+){0,6} (is|are)( already| currently| still)? ` + underWay + `|` +
		work + `( already| currently| still)? ` + underWay + `|(pending|ongoing|running|in progress|conflicting) (operation|action|job|task|event)s?|` +
		`(another|other) operations?|operation conflict|busy|being (created|provisioned|updated|modified|processed|deleted)|` +
		`is (currently|still) (creating|provisioning|updating|processing))\b`)
	saysLater  = lazy.Regexp(`\b(try again|retry)( \w+){0,2} (later|shortly|in a)\b`)
	saysExists = lazy.Regexp(`\b(exists|already (exist|taken|in use|been taken)|duplicate)\b`)
	// No wait makes an old version the current one.
	saysStale  = lazy.Regexp(`\b(etag|version|revision|stale|changed|changes|modified)\b`)
	saysLocked = lazy.Regexp(`^((the |this )?(\w+ )?(is )?locked)?$`)

	wordStart = lazy.Regexp(`([a-z])([A-Z])`)
	nonWord   = lazy.Regexp(`[^a-z0-9]+`)
)

// phrases returns each text in a refusal's body, codes such as AnotherOperationInProgress included, as plain words.
func (a *answer) phrases() []string {
	if len(a.body) > maxErrorBody {
		return nil
	}
	document, err := decodeJSON(a.body)
	if err != nil {
		document = string(a.body)
	}
	var phrases []string
	value.Leaves(document, func(leaf any) {
		if text, ok := leaf.(string); ok {
			text = strings.ToLower(wordStart().ReplaceAllString(text, "$1 $2"))
			phrases = append(phrases, strings.TrimSpace(nonWord().ReplaceAllString(text, " ")))
		}
	})
	return phrases
}

// busy reports whether a request was turned away only because another operation is in progress.
func (a *answer) busy() bool {
	if a.status != http.StatusConflict && a.status != http.StatusLocked {
		return false
	}
	phrases := a.phrases()
	says := func(pattern *regexp.Regexp) bool { return slices.ContainsFunc(phrases, pattern.MatchString) }
	return !says(saysExists()) && (says(saysBusy()) || (a.postponed() || says(saysLater())) && !says(saysStale()))
}

// locked reports whether a 423 says no more than its status does.
func (a *answer) locked() bool {
	return a.status == http.StatusLocked && !slices.ContainsFunc(a.phrases(), func(phrase string) bool { return !saysLocked().MatchString(phrase) })
}

// IsBusy reports whether a request was last refused because another operation is in progress.
func IsBusy(err error) bool {
	var refused *StatusError
	return errors.As(err, &refused) && refused.busy
}

type recheckKey struct{}

// Rechecking returns a context whose writes, after a wait for another operation, are sent again only if the check passes.
// That operation may have changed what the write was made from.
func Rechecking(ctx context.Context, check func() error) context.Context {
	return context.WithValue(ctx, recheckKey{}, check)
}

func (c *call) recheck(ctx context.Context) error {
	check, _ := ctx.Value(recheckKey{}).(func() error)
	// After an attempt that may have been carried out, the other operation may be this very one.
	if check == nil || !c.writes() || IsReading(ctx) || c.uncertain {
		return nil
	}
	return check()
}
