package transport

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-template/internal/runtime/secret"
)

// StatusError is an answer of the API outside 2xx. No field holds a known secret.
type StatusError struct {
	Method, Path string
	Status       int
	// Message is the server's explanation, on one line.
	Message string
	// Body is empty if it was cut off.
	Body []byte

	attempts int
	// credentials says, for a 401, how the request was authenticated.
	credentials string
	// uncertain is set when an earlier attempt may have been carried out.
	uncertain bool
	// postponed is set when the server said when to come back.
	postponed bool
	// busy is set when it said that another operation is in progress.
	busy bool
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s %s: %s%s%s", e.Method, e.Path, describeStatus(e.Status, e.Message), describeAttempts(e.attempts), e.credentials)
}

// failure is any other way for a call to end badly.
type failure struct {
	text      string
	cause     error
	uncertain bool
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.cause }

// StatusOf gives the status with which the API refused a request. It is 0 for
// any other error, the refusals of token endpoints and other origins included.
func StatusOf(err error) int {
	var refused *StatusError
	if errors.As(err, &refused) {
		return refused.Status
	}
	return 0
}

// MayHaveHappened reports whether a request may have been carried out although it failed.
func MayHaveHappened(err error) bool {
	var failed *failure
	if errors.As(err, &failed) {
		return failed.uncertain
	}
	var refused *StatusError
	return errors.As(err, &refused) && (refused.uncertain || leavesDoubt(refused.Status, refused.postponed))
}

// leavesDoubt reports whether a server may give this status after doing the work.
func leavesDoubt(status int, postponed bool) bool {
	if status == http.StatusServiceUnavailable {
		return !postponed
	}
	return status >= 500 && status != http.StatusNotImplemented
}

// fail words an error that came with no status.
func (c *call) fail(cause error) error {
	operation := strings.TrimSpace(c.request.Method + " " + c.path)
	text := fmt.Sprintf("%s: %s%s", operation, c.redactor.own(cause.Error()), describeAttempts(c.attempts))
	return &failure{text: text, cause: cause, uncertain: c.uncertain}
}

// refusal words an answer outside 2xx. A reason, if given, replaces the server's message.
func (c *call) refusal(answer *answer, reason string) error {
	message, body := c.redactor.explain(answer.header, answer.body)
	if c.request.Uploads {
		message = withoutUpload(message, c.request)
	} else if sent, ok := parseBody(c.request.Header, c.request.Body); ok {
		message = secret.NameValues(message, sent)
	}
	if reason != "" {
		message = c.redactor.own(reason)
	}
	if c.away {
		// A 404 from elsewhere, or to a request with no credentials, does not mean that the object is gone.
		return c.fail(fmt.Errorf("%s answered %s (sent without credentials, because the request left the endpoint's origin, %s)",
			origin(c.address), describeStatus(answer.status, message), origin(c.base)))
	}
	refused := &StatusError{
		Method: c.request.Method, Path: c.path, Status: answer.status, Message: message, Body: body,
		attempts: c.attempts, uncertain: c.uncertain, postponed: answer.postponed(), busy: answer.busy(),
	}
	if answer.status == http.StatusUnauthorized {
		refused.credentials = c.describeCredentials()
	}
	return refused
}

// describeCredentials helps to tell a wrong credential from one that is missing or in the wrong place.
func (c *call) describeCredentials() string {
	if given := c.options.Credentials; len(given.Tokens) == 0 && given.OAuth2 == nil && given.Basic == nil && given.Digest == nil {
		return " (the provider was given no token, key or login)"
	}
	kinds := map[Place]string{InHeader: "the header ", InQuery: "the query parameter ", InCookie: "the cookie "}
	var places []string
	for _, sent := range c.sent {
		if sent.value != "" {
			places = append(places, kinds[sent.in]+sent.name)
		}
	}
	if len(places) == 0 {
		return ""
	}
	return " (credentials were sent in " + strings.Join(places, " and ") + ")"
}

func describeStatus(status int, message string) string {
	name := http.StatusText(status)
	text := strings.TrimSpace(fmt.Sprintf("%d %s", status, name))
	if message == "" || strings.EqualFold(message, name) || strings.EqualFold(message, text) {
		return text
	}
	return text + ": " + message
}

func describeAttempts(attempts int) string {
	if attempts < 2 {
		return ""
	}
	return fmt.Sprintf(" (after %d attempts)", attempts)
}
