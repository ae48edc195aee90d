package transport

import (
	"strings"
	"sync"

	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

const (
	mask           = secret.Mask
	distinctLength = secret.DistinctLength
)

// secrets is what a client keeps out of logs and errors.
type secrets struct {
	secret.Set
	// segments are the fixed parts of the API's paths, which no secret makes secret.
	segments sync.Map
}

// addHeader adds a header's value and the parts of it that a server may quote alone,
// such as the token after a scheme or the value of one cookie.
func (s *secrets) addHeader(value string) {
	s.Add(value)
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(` ;,="`, r) })
	for i, part := range parts {
		if i > 0 && len(part) >= distinctLength {
			s.Add(part)
		}
	}
}

// redactPath hides the secrets among a path's keys.
func (s *secrets) redactPath(path string) string {
	segments := strings.Split(s.RedactDistinct(path), "/")
	for i, segment := range segments {
		if _, fixed := s.segments.Load(segment); !fixed {
			segments[i] = s.Redact(segment)
		}
	}
	return strings.Join(segments, "/")
}

// AddPath names one of the API's paths, whose fixed parts are shown even if a secret happens to equal one.
func (c *Client) AddPath(template string) {
	for segment := range strings.SplitSeq(template, "/") {
		c.secrets.segments.Store(segment, true)
	}
}

// RedactPath is Redact for a path with its keys filled in.
func (c *Client) RedactPath(path string) string { return c.secrets.redactPath(path) }

// RedactDistinct is Redact for the provider's own words: it spares a secret that is short, or an ordinary word.
func (c *Client) RedactDistinct(text string) string { return c.secrets.RedactDistinct(text) }

// RedactError returns an error of someone else's with every secret hidden in its text.
func (c *Client) RedactError(err error) error {
	return &failure{text: c.secrets.Redact(err.Error()), cause: err, uncertain: MayHaveHappened(err)}
}

// Quote gives a part of an answer as text for an error, with its secrets hidden by their values and their names.
func (c *Client) Quote(part any) string {
	r := redactor{known: c.secrets, keepProse: true}
	if text, isText := part.(string); isText {
		return oneLine(r.text(text))
	}
	return oneLine(value.JSON(r.document(part, false)))
}
