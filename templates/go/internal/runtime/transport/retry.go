package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	maxBackoff = 30 * time.Second
	// maxWait bounds a wait that the server asks for, when the context does not.
	maxWait = 20 * time.Minute
	// busyDoublings keeps the waits for another operation short, so that its end is soon noticed.
	busyDoublings = 5

	// Faults that are often permanent get few retries, so that the error comes soon.
	internalErrorRetries = 3
	connectRetries       = 4
	connectTimeouts      = 1
	unlimited            = math.MaxInt
)

// verdict is what one attempt says about the next.
type verdict struct {
	// allowed is the number of retries that this kind of fault deserves.
	allowed int
	// doubt is set when the attempt may have been carried out.
	doubt bool
}

// persist sends the request to the current address until the outcome is final.
// It returns either a whole success, an answer outside 2xx, or an error.
func (c *call) persist(ctx context.Context) (*answer, error) {
	renewals := 0
	// Kinds of fault are counted apart, so that a 500 among 429s is not taken for permanent.
	spent := map[int]int{}
	c.attempts = 0
	for retries, waits, start := 0, 0, time.Now(); ; {
		if err := c.prepare(ctx); err != nil {
			return nil, c.fail(err)
		}
		c.attempts++
		answer := c.exchange(ctx)
		c.uncertain = c.uncertain || answer.replayed
		if answer.status/100 == 2 {
			if answer.err == nil {
				// It is a fault of the server's as a 500 is, but the last answer is the caller's to judge.
				isWorthAnother := answer.garbled && c.request.Method == http.MethodGet && retries < min(c.options.MaxRetries, internalErrorRetries)
				if !isWorthAnother {
					return answer, nil
				}
				if err := c.pause(ctx, answer, retries); err != nil {
					return nil, c.fail(fmt.Errorf("the response's JSON is malformed; %w", err))
				}
				retries++
				continue
			}
			c.partial = c.response(answer)
		}
		if answer.status == http.StatusUnauthorized && !c.away {
			if c.dropOpenness() {
				continue
			}
			renewed, err := c.renew(answer, renewals)
			if err != nil {
				return nil, c.fail(err)
			}
			if renewals++; renewed {
				continue
			}
		}

		// Another operation may take far longer than the retries last, so only the timeout bounds this wait.
		if _, hasDeadline := ctx.Deadline(); answer.busy() && c.options.MaxRetries > 0 && (hasDeadline || time.Since(start) < maxWait) {
			if err := c.pause(ctx, answer, min(waits, busyDoublings)); err != nil {
				return nil, fmt.Errorf("%w; %w", c.refusal(answer, ""), err)
			}
			if err := c.recheck(ctx); err != nil {
				return nil, err
			}
			waits++
			continue
		}

		verdict := c.judge(answer)
		spent[verdict.allowed]++
		again := retries < c.options.MaxRetries && spent[verdict.allowed] <= verdict.allowed &&
			(c.request.Repeatable || !verdict.doubt)
		if !again && answer.status >= 300 {
			return answer, nil
		}
		c.uncertain = c.uncertain || verdict.doubt
		if !again {
			return nil, c.fail(answer.err)
		}
		if err := c.pause(ctx, answer, retries); err != nil {
			if answer.status >= 300 {
				return nil, fmt.Errorf("%w; %w", c.refusal(answer, ""), err)
			}
			return nil, c.fail(fmt.Errorf("%w; %w", answer.err, err))
		}
		if answer.locked() {
			if err := c.recheck(ctx); err != nil {
				return nil, err
			}
		}
		retries++
	}
}

// prepare waits for the request's turn, then gets credentials that are fresh.
func (c *call) prepare(ctx context.Context) error {
	if err := c.limiter.Wait(ctx); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("the rate limit leaves no time for the request: %w", context.DeadlineExceeded)
	}
	return c.authenticate(ctx)
}

func (c *call) judge(answer *answer) verdict {
	status := answer.status
	switch {
	case status < 300:
		return judgeFault(answer)
	case slices.Contains(c.request.RetryStatuses, status), answer.throttled():
		return verdict{allowed: unlimited}
	case answer.locked():
		return verdict{allowed: lockedRetries}
	}
	doubt := leavesDoubt(status, answer.postponed())
	switch status {
	case http.StatusRequestTimeout:
		if c.request.Repeatable {
			return verdict{allowed: unlimited}
		}
	case http.StatusInternalServerError:
		if !answer.postponed() {
			return verdict{internalErrorRetries, doubt}
		}
		return verdict{unlimited, doubt}
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return verdict{unlimited, doubt}
	}
	return verdict{doubt: doubt}
}

// judgeFault judges an attempt that got no answer, or a part of one.
func judgeFault(answer *answer) verdict {
	var (
		lookup  *net.DNSError
		network net.Error
	)
	switch err := answer.err; {
	case answer.status == 0 && failedHandshake(err, answer.written):
		return verdict{}
	case errors.Is(err, errTooLarge), errors.Is(err, errMalformed), answer.interrupted:
		return verdict{doubt: answer.written}
	case answer.written:
		return verdict{allowed: unlimited, doubt: true}
	case errors.As(err, &lookup) && lookup.IsNotFound:
		return verdict{}
	case errors.As(err, &network) && network.Timeout():
		return verdict{allowed: connectTimeouts}
	}
	return verdict{allowed: connectRetries}
}

func failedHandshake(err error, written bool) bool {
	var (
		untrusted *tls.CertificateVerificationError
		notTLS    tls.RecordHeaderError
	)
	// crypto/tls exports no type for most of its errors. In TLS 1.3 the
	// refusal of a client certificate comes after the request is written.
	text := err.Error()
	if written {
		return strings.Contains(text, "remote error: tls:") && strings.Contains(text, "certificate")
	}
	return errors.As(err, &untrusted) || errors.As(err, &notTLS) || strings.Contains(text, "tls:")
}

// pause waits before a retry, or says why there will be none.
func (c *call) pause(ctx context.Context, answer *answer, retries int) error {
	backoff := min(c.options.RetryDelay<<min(retries, 20), maxBackoff)
	asked := answer.askedWait()
	wait := max(asked, backoff*3/4) + rand.N(backoff/2+1)

	left := maxWait
	if deadline, ok := ctx.Deadline(); ok {
		left = time.Until(deadline)
	}
	if asked > 0 && asked >= left {
		return fmt.Errorf("the server asks for a wait of %s, which is longer than the timeout allows", asked.Round(time.Second))
	}
	logRetry(ctx, c, wait)
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("stopped retrying: %w", ctx.Err())
	}
}
