package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// ErrNoFields is for a read that succeeded and shows nothing of the object.
var ErrNoFields = errors.New("has none of the object's fields")

// Reading is an object as the server has it.
type Reading struct {
	Values value.Object
	// Document is the object's JSON, without its envelope.
	Document any
	ETag     string
	// Address holds the values in the path that answered, which a redirect may have changed.
	Address value.Object
	// movedTo is the path that answered, if a redirect led there.
	movedTo string
}

// errSentAway is for a read that was redirected to a list or a parent, as some servers do for what does not exist.
var errSentAway = fmt.Errorf("%w", ErrNoFields)

// Read gets the object at an address. The error is ErrGone if it does not exist.
func (e *Engine) Read(ctx context.Context, r *api.Resource, at value.Object) (*Reading, error) {
	request, err := Build(r, r.Read, at, Payload{Repeatable: true})
	if err != nil {
		return nil, err
	}
	// Compression weakens a tag, or changes it.
	if sendsTag(r) && len(r.Read.Match) == 0 {
		request.Header.Set("Accept-Encoding", "identity")
	}
	var reading *Reading
	switch {
	case r.IAM != nil:
		reading, err = e.readIAM(ctx, r, at)
	case r.OwnsLinks:
		reading, err = e.readLinks(ctx, r, request)
	case r.Read.Exclusive:
		reading, err = e.readLink(ctx, r, request, at)
	case len(r.Read.Match) > 0:
		reading, err = e.search(ctx, r, request, at)
	default:
		reading, err = e.get(ctx, r, request)
	}
	if err == nil && isSoftDeleted(r, reading.Document) {
		err = fmt.Errorf("%w (its %s marks it as deleted)", ErrGone, r.Gone.At)
	}
	if errors.Is(err, ErrGone) {
		e.evident.Store(nameOf(r, at), true)
	}
	// It is no more evident than a 404, and has to be confirmed like one.
	if errors.Is(err, ErrEmpty) {
		err = fmt.Errorf("%w (%w)", ErrGone, err)
	}
	// Only a list can confirm what a redirect hints at.
	if list, _ := nearestList(r, at); IsGone(r, err) || list != nil && errors.Is(err, errSentAway) {
		err = fmt.Errorf("%w (%s)", ErrGone, err.Error())
	}
	if err != nil {
		return nil, err
	}
	reading.Values = wire.Decode(r.Attributes, reading.Document, at)
	e.Hide(r.Attributes, reading.Values)
	return reading, nil
}

// IsGone reports whether an error is a status or a code that means that the object does not exist.
func IsGone(r *api.Resource, err error) bool {
	status := transport.StatusOf(err)
	return status == http.StatusNotFound || status == http.StatusGone ||
		status != 0 && r.Gone != nil && slices.Contains(r.Gone.Statuses, status) || hasNotFoundCode(r, err)
}

func isSoftDeleted(r *api.Resource, document any) bool {
	if r.Gone == nil || r.Gone.At == "" {
		return false
	}
	mark, _ := value.At(document, r.Gone.At)
	if len(r.Gone.Values) > 0 {
		return isOneOf(mark, r.Gone.Values)
	}
	return isSet(mark)
}

// isSet reports whether a flag is up, or a time is given.
func isSet(mark any) bool {
	// Servers that cannot say null give the start of time, or a date of zeros. Some write every value as text.
	text := value.Text(mark)
	if instant, ok := value.ParseTime(text); ok {
		return instant.Year() > 1970
	}
	return !value.IsZero(mark) && !isOneOf(mark, []string{"false", "0"}) && !strings.HasPrefix(text, "0000-00-00")
}

func isOneOf(v any, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, value.Text(v)) })
}

func (e *Engine) get(ctx context.Context, r *api.Resource, request transport.Request) (*Reading, error) {
	response, err := e.Client.Do(transport.Reading(ctx), request)
	if err != nil {
		return nil, err
	}
	reading := &Reading{ETag: response.Header.Get("ETag"), Address: AddressIn(r, response.URL.EscapedPath())}
	body, err := response.JSON()
	if saysFailed(body, r.Attributes) {
		reason := e.Client.Redact(value.Text(firstOf(value.Fields(body), "errors", "error", "message")))
		return nil, fmt.Errorf("%s %s: %w", request.Method, r.Read.Path, &declined{body, reason})
	}
	if err == nil && showsNoObject(r, response, body) {
		return nil, fmt.Errorf("%s %s: the response is null or an empty list, and %w", request.Method, r.Read.Path, ErrEmpty)
	}
	found := false
	if err == nil && response.Asked != nil {
		if r.Kind != api.Singleton && transport.IsAbove(response.URL, response.Asked) {
			return nil, fmt.Errorf("%s %s was redirected to the object's collection or parent, whose response %w", request.Method, r.Read.Path, errSentAway)
		}
		reading.movedTo = response.URL.Path
	}
	if err == nil {
		reading.Document, found = objectIn(body, r.Read, r.Attributes)
	}
	if found || !expectsBody(r) {
		return reading, nil
	}
	// Settings that are all at their defaults may be left out altogether.
	inner, present := value.At(body, r.Read.Unwrap)
	if _, isObject := body.(value.Object); isObject && r.Kind == api.Singleton && (value.IsEmpty(body) || present && value.IsEmpty(inner)) {
		return reading, nil
	}
	if err == nil {
		err = fmt.Errorf("the answer (status %d) %w", response.Status, ErrNoFields)
	}
	return nil, fmt.Errorf("%s %s: %w", request.Method, r.Read.Path, err)
}

// expectsBody is false where a read only says whether the object is there.
func expectsBody(r *api.Resource) bool {
	return r.Kind != api.Association && slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		return !a.Has(api.Constant | api.NeverRead | api.URLOnly | api.Parent)
	})
}

// AddressIn reads an object's address out of a path to it. It returns nil for any other path.
func AddressIn(r *api.Resource, escapedPath string) value.Object {
	for _, template := range ItemPaths(r) {
		if address := AddressAt(r, template, escapedPath); address != nil {
			return address
		}
	}
	return nil
}

// AddressAt reads the attributes out of a path whose end fits a template. It returns nil if it does not fit.
func AddressAt(r *api.Resource, template, escapedPath string) value.Object {
	texts, ok := wire.MatchPath(template, escapedPath)
	address := value.Object{}
	for name, text := range texts {
		// A data source's result does not have the arguments that are in its path.
		a := api.Find(r.Attributes, name)
		if a == nil {
			return nil
		}
		if address[name], ok = wire.FromText(a, text); !ok {
			break
		}
	}
	if !ok {
		return nil
	}
	return address
}

// ItemPaths returns the templates of the paths that stand for one object and no other.
func ItemPaths(r *api.Resource) []string {
	calls := []*api.Call{r.Read, r.Delete}
	if len(r.Update) > 0 {
		calls = append(calls, &r.Update[0])
	}
	if r.OwnsLinks {
		calls = calls[:1]
	}
	var paths []string
	for _, call := range calls {
		if call == nil || len(call.Match) > 0 || slices.Contains(paths, call.Path) {
			continue
		}
		names := wire.Placeholders(call.Path)
		if !slices.ContainsFunc(r.Keys, func(key string) bool { return !slices.Contains(names, key) }) {
			paths = append(paths, call.Path)
		}
	}
	return paths
}
