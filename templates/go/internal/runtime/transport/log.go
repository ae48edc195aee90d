package transport

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-template/internal/runtime/value"
)

const (
	maxLoggedLength = 16 << 10
	// maxRedactedBody spares the work of redacting a body of which little would be shown.
	maxRedactedBody = 1 << 20
)

func logRequest(ctx context.Context, c *call, request *http.Request) {
	fields := c.logFields()
	fields["http_headers"] = c.showHeader(request.Header)
	if len(c.request.Body) > 0 {
		fields["http_body"] = c.showBody(request.Header, c.request.Body, false)
	}
	tflog.Debug(ctx, "Sending HTTP request", fields)
}

func logAnswer(ctx context.Context, c *call, a *answer, took time.Duration) {
	fields := c.logFields()
	fields["http_duration_ms"] = took.Milliseconds()
	if a.err != nil {
		fields["error"] = c.redactor.text(a.err.Error())
	}
	if a.status == 0 {
		tflog.Debug(ctx, "HTTP request failed", fields)
		return
	}
	fields["http_status"] = a.status
	fields["http_headers"] = c.showHeader(a.header)
	if len(a.body) > 0 {
		fields["http_body"] = c.showBody(a.header, a.body, a.status >= 400)
	}
	tflog.Debug(ctx, "Received HTTP response", fields)
}

func logRetry(ctx context.Context, c *call, wait time.Duration) {
	fields := c.logFields()
	fields["http_wait_ms"] = wait.Milliseconds()
	tflog.Debug(ctx, "Waiting to repeat HTTP request", fields)
}

func (c *call) logFields() map[string]any {
	return map[string]any{
		"http_method":  c.request.Method,
		"http_url":     c.redactor.text(c.address.String()),
		"http_attempt": c.attempts,
	}
}

func (c *call) showHeader(header http.Header) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := mask
		if !c.hidesHeader(name) {
			value = c.redactor.text(strings.Join(header[name], ", "))
		}
		lines = append(lines, name+": "+value)
	}
	return shorten(strings.Join(lines, "\n"), maxLoggedLength)
}

func (c *call) hidesHeader(name string) bool {
	for configured := range c.options.SecretHeaders {
		if strings.EqualFold(configured, name) {
			return true
		}
	}
	return c.redactor.hidesParameter(name) || slices.ContainsFunc(c.sent, func(sent credential) bool {
		return strings.EqualFold(sent.name, name)
	})
}

// showBody shows a body only if it has names by which to tell its secrets, or is an error's text.
func (c *call) showBody(header http.Header, body []byte, refusal bool) string {
	if len(body) > maxRedactedBody || c.request.Private {
		return describeBody(header, body)
	}
	document, ok := parseBody(header, body)
	if _, nameless := document.(string); ok && !nameless {
		return shorten(value.JSON(c.redactor.document(document, false)), maxLoggedLength)
	}
	if refusal {
		message, _ := c.redactor.explain(header, body)
		return message
	}
	return describeBody(header, body)
}
