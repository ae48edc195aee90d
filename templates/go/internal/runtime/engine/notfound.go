package engine

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

var (
	// codePlaces are where an error has its code. Its message is prose, and is never relied on.
	codePlaces = []string{"__type", "code", "Code", "error", "errorCode", "error_code", "error/code", "error/status", "Error/Code"}
	// notFoundCode matches a simplified code. Its groups are what the code says is missing.
	notFoundCode = lazy.Regexp(`^(?:([a-z]*?)(?:notfound|doesnotexist|notexists?)|nosuch([a-z]+?))(?:exception|error|fault)?$`)
	anyObject    = []string{"", "resource", "entity", "object", "item", "record"}
)

// declined is a read's answer whose status is a success, and whose body says that it failed.
type declined struct {
	body   any
	reason string
}

func (d *declined) Error() string { return fmt.Sprintf("%s: %s", ErrRefused, d.reason) }
func (d *declined) Unwrap() error { return ErrNoFields }

// saysFailed reports whether a body has the flag by which some APIs refuse with a 200.
func saysFailed(body any, attributes []api.Attribute) bool {
	return slices.ContainsFunc([]string{"success", "ok"}, func(name string) bool {
		return value.Fields(body)[name] == false && !isField(attributes, name)
	})
}

// hasNotFoundCode reports whether an error's code says that the object or its parent does not exist.
// It counts only where no path holds the key: such a path is always there, so many servers keep 404 for a wrong one.
func hasNotFoundCode(r *api.Resource, err error) bool {
	if !readsByArgument(r) {
		return false
	}
	var body any
	var refused *transport.StatusError
	var failed *declined
	switch {
	case errors.As(err, &failed):
		body = failed.body
	case errors.As(err, &refused) && (IsInvalid(err) || refused.Status == http.StatusConflict):
		body, _ = value.Parse(string(refused.Body))
	}
	return slices.ContainsFunc(codePlaces, func(place string) bool {
		found, _ := value.At(body, place)
		code, _ := found.(string)
		// A code may follow its namespace, as in com.example#ThingNotFound.
		match := notFoundCode().FindStringSubmatch(simplify(code[strings.LastIndexAny(code, "#.")+1:]))
		return match != nil && !strings.Contains(code, " ") && isAbout(r, match[1]+match[2])
	})
}

// isAbout keeps a code such as account_not_found, which may be about the credentials, from counting for the object.
func isAbout(r *api.Resource, subject string) bool {
	return slices.Contains(anyObject, subject) || strings.HasSuffix(simplify(r.Name), subject) ||
		slices.ContainsFunc(r.Read.Params, func(param api.Param) bool {
			return r.IsKey(param.From) && strings.HasPrefix(simplify(param.Name), subject)
		})
}
