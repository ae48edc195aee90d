// Package engine carries out a declaration's calls: it builds a request, sends
// it, waits for its work and decodes the answer. It knows nothing of Terraform.
package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// ErrGone means that the API says that the object does not exist.
var ErrGone = errors.New("the object does not exist")

// Engine makes the calls of one configured provider. It is safe for concurrent use.
type Engine struct {
	Provider *api.Provider
	Client   *transport.Client

	lists   listCache
	mutexes sync.Map

	checking sync.Mutex
	checked  bool
}

// New returns an engine that sends through the client.
func New(provider *api.Provider, client *transport.Client) *Engine {
	return &Engine{Provider: provider, Client: client}
}

// Hide keeps the sensitive values among these out of logs and errors.
func (e *Engine) Hide(attributes []api.Attribute, objects ...value.Object) {
	for _, values := range objects {
		e.Client.AddSecrets(wire.Secrets(attributes, values)...)
	}
}

// ConfirmGone makes sure, once, that "not found" can be believed.
// A wrong endpoint or credential makes some servers say it of everything.
func (e *Engine) ConfirmGone(ctx context.Context, _ *api.Resource, _ value.Object) error {
	e.checking.Lock()
	defer e.checking.Unlock()
	if e.checked || e.Provider.Check == nil {
		return nil
	}
	request, err := Build(&api.Resource{}, e.Provider.Check, nil, Payload{})
	if err == nil {
		_, err = e.Client.Do(ctx, request)
	}
	// Any other refusal comes from the right server, to someone that it knows.
	status := transport.StatusOf(err)
	if err != nil && (status == 0 || status >= 500 || status == http.StatusUnauthorized ||
		status == http.StatusNotFound || status == http.StatusTooManyRequests) {
		// Not wrapped: the check's status must not pass for the object's.
		return fmt.Errorf("the object was not found, but a call that should always work failed too, "+
			"so it stays in state. Check the provider's endpoint and credentials.\n\n%s", err.Error())
	}
	e.checked = true
	return nil
}

// Lock waits for the resource's mutex, if it has one, and returns the function that releases it.
func (e *Engine) Lock(ctx context.Context, r *api.Resource, at value.Object) (func(), error) {
	if r.Mutex == "" {
		return func() {}, nil
	}
	return e.lock(ctx, wire.Fill(r.Mutex, at))
}

func (e *Engine) lock(ctx context.Context, name string) (func(), error) {
	stored, _ := e.mutexes.LoadOrStore(name, make(chan struct{}, 1))
	mutex := stored.(chan struct{})
	select {
	case mutex <- struct{}{}:
		return func() { <-mutex }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for other writes under the mutex %q: %w", name, ctx.Err())
	}
}

// Pace spaces out the polls of one wait.
type Pace struct {
	delay time.Duration
}

const (
	firstPollDelay = 100 * time.Millisecond
	maxPollDelay   = 10 * time.Second
)

// Wait sleeps a little longer each time, and for no less than asked. It ends early with the context.
func (p *Pace) Wait(ctx context.Context, asked time.Duration) error {
	p.delay = min(max(p.delay*3/2, firstPollDelay), maxPollDelay)
	select {
	case <-time.After(max(p.delay, asked)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
