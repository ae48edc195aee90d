// Package engine carries out a declaration's calls: it builds a request, sends
// it, waits for its work and decodes the answer. It knows nothing of Terraform.
package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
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

	// earlier holds what each list showed before this run first created under it, and touched what it has since written to.
	earlier, touched sync.Map
	// evident holds the objects that an answer other than a status has shown to be gone.
	evident sync.Map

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

// Lock waits for the resource's mutex, if it has one, and returns the function that releases it.
func (e *Engine) Lock(ctx context.Context, r *api.Resource, at value.Object) (func(), error) {
	if r.Mutex == "" {
		return func() {}, nil
	}
	return e.lockNamed(ctx, r.Mutex, at)
}

// lockNamed locks a template, in which a value may be an object's short name or its full one. It takes the text as it comes out,
// which another template may spell in full, and then the text with each name in short. That order is what rules out a deadlock.
func (e *Engine) lockNamed(ctx context.Context, template string, at value.Object) (func(), error) {
	short := value.Object{}
	for _, name := range wire.Placeholders(template) {
		short[name] = path.Base(value.Text(at[name]))
	}
	unlockWritten, err := e.lock(ctx, "as written: "+wire.Fill(template, at))
	if err != nil {
		return nil, err
	}
	unlockShort, err := e.lock(ctx, "in short: "+wire.Fill(template, short))
	if err != nil {
		unlockWritten()
		return nil, err
	}
	return func() { unlockShort(); unlockWritten() }, nil
}

// LockObject keeps two creates of one object in a run from both finding that it is not there yet.
func (e *Engine) LockObject(ctx context.Context, r *api.Resource, at value.Object) (func(), error) {
	if len(MissingKeys(r, at)) > 0 {
		return func() {}, nil
	}
	// Any two links of a parent that has one at most would take each other's place.
	if r.Read != nil && r.Read.Exclusive {
		return e.lock(ctx, r.Name+" "+wire.Fill(r.Read.Path, at))
	}
	return e.lock(ctx, nameOf(r, at))
}

// LockAlike keeps apart the creates whose objects could be taken for each other while their keys are looked for.
func (e *Engine) LockAlike(ctx context.Context, r *api.Resource, name string) (func(), error) {
	return e.lock(ctx, fmt.Sprintf("%s like %q", r.Name, name))
}

// nameOf tells an object from every other of the provider. It is a hash, since a key may be a secret.
func nameOf(r *api.Resource, at value.Object) string {
	parts := make([]string, len(r.Keys))
	for i, key := range r.Keys {
		parts[i] = value.Text(at[key])
	}
	return fmt.Sprintf("%s %x", r.Name, sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

func (e *Engine) lock(ctx context.Context, name string) (func(), error) {
	stored, _ := e.mutexes.LoadOrStore(name, make(chan struct{}, 1))
	mutex := stored.(chan struct{})
	select {
	case mutex <- struct{}{}:
		return func() { <-mutex }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for another write to end: %w", ctx.Err())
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
