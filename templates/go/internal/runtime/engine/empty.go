package engine

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// ErrEmpty is for a read that answers with null or an empty list in the object's place, as some servers do for what does not exist.
var ErrEmpty = fmt.Errorf("%w", ErrNoFields)

// The properties in which an envelope says how a read went, and what they hold when nothing went wrong. All are simplified.
var (
	verdicts     = []string{"message", "msg", "detail", "error", "errors", "errorcode", "code", "statuscode", "status", "success", "ok"}
	fineVerdicts = []string{"ok", "success", "true", "200", "404", "notfound"}
)

// showsNoObject reports whether a read succeeded, and has null or an empty list where the object would be.
func showsNoObject(r *api.Resource, response *transport.Response, body any) bool {
	// For a singleton, and for an object that is one value, that is a value like any other.
	if r.Kind != api.Owned || !expectsBody(r) ||
		slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool { return a.Has(api.Whole) && wire.IsReturned(&a) }) {
		return false
	}
	// No body at all, or an answer from another address, is as likely to be a proxy's.
	if response.Status != http.StatusOK || response.Asked != nil || strings.TrimSpace(string(response.Body)) == "" {
		return false
	}
	for _, segment := range value.Segments(r.Read.Unwrap) {
		envelope, isObject := body.(value.Object)
		if !isObject {
			break
		}
		inner, present := envelope[segment]
		if !present || !holdsNothingElse(r, envelope, segment) {
			return false
		}
		body = inner
	}
	elements, isList := body.([]any)
	return body == nil || isList && len(elements) == 0
}

// holdsNothingElse reports whether an envelope neither tells of a fault nor has the object in another place.
func holdsNothingElse(r *api.Resource, envelope value.Object, place string) bool {
	for name, v := range envelope {
		switch {
		case name == place:
		case slices.Contains(verdicts, simplify(name)):
			isFlag := slices.Contains([]string{"success", "ok"}, simplify(name))
			if (isFlag || !value.IsZero(v)) && !slices.Contains(fineVerdicts, simplify(value.Text(v))) {
				return false
			}
		case isField(r.Attributes, name), fieldsFound(r.Attributes, v) > 0, len(value.Elements(v)) > 0:
			return false
		}
	}
	return true
}
