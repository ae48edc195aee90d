package transport

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// postponed reports whether the server said when to come back.
func (a *answer) postponed() bool { return a.header.Get("Retry-After") != "" }

// throttled reports whether a rate limit turned the request away. Some APIs say so with 403.
func (a *answer) throttled() bool {
	return a.status == http.StatusTooManyRequests ||
		a.status == http.StatusForbidden && (a.postponed() || a.rateLimit("Remaining") == "0")
}

func (a *answer) rateLimit(part string) string {
	for _, prefix := range []string{"RateLimit-", "X-RateLimit-", "X-Rate-Limit-"} {
		if value := a.header.Get(prefix + part); value != "" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// askedWait is how long the server wants to be left alone, or zero.
func (a *answer) askedWait() time.Duration {
	when := a.header.Get("Retry-After")
	// A reset time comes with every answer, and matters only once the allowance is spent.
	if remaining := a.rateLimit("Remaining"); when == "" && a.throttled() && (remaining == "" || remaining == "0") {
		when = a.rateLimit("Reset")
	}
	// The server's clock may differ from ours.
	now, err := http.ParseTime(a.header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(parseWait(when, now), 0)
}

// parseWait reads a number of seconds, a date, or a time since the epoch in seconds or milliseconds.
func parseWait(text string, now time.Time) time.Duration {
	if date, err := http.ParseTime(text); err == nil {
		return date.Sub(now)
	}
	if date, err := time.Parse(time.RFC3339, text); err == nil {
		return date.Sub(now)
	}
	switch number, err := strconv.ParseFloat(text, 64); {
	case err != nil || !(number > 0 && number < 1e15):
		return 0
	case number > 1e12:
		return time.UnixMilli(int64(number)).Sub(now)
	case number > 1e9:
		return time.Unix(int64(number), 0).Sub(now)
	default:
		return time.Duration(number * float64(time.Second))
	}
}
