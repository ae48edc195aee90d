// Package transport sends requests to the API. It authenticates, retries what
// is safe to retry, follows redirects, and keeps secrets out of logs and errors.
package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/time/rate"

	"terraform-provider-template/internal/runtime/api"
)

// DefaultMaxRetries rides out about a minute of failures.
const DefaultMaxRetries = 8

const (
	defaultRetryDelay       = 200 * time.Millisecond
	defaultMaxResponseBytes = 128 << 20
	defaultUserAgent        = "terraform-provider"
)

// Options configure a Client. Only Endpoint is required.
type Options struct {
	// Endpoint is the base URL. Credentials go to its origin, and to no other but by a route.
	Endpoint string
	// Servers are the other base URLs, by the names that Routes use. Takes is for the calls that have no route.
	Servers map[string]Server
	Routes  []api.Route
	Takes   []string
	// Confined keeps requests to the hosts of Endpoint and Servers, and to AllowedHosts, which may start with "*".
	Confined     bool
	AllowedHosts []string

	UserAgent string
	// Headers go with every request that does not set them itself.
	Headers map[string]string
	// SecretHeaders are the user's own. They win over all but credentials, and their values are hidden.
	SecretHeaders map[string]string

	Credentials Credentials
	TLS         TLS

	// MaxRetries bounds the repeats of one request. Zero means none.
	MaxRetries int
	// RetryDelay is the wait before the first repeat. Each later one is twice as long.
	RetryDelay time.Duration
	// RequestsPerSecond spaces requests out. Zero means no limit.
	RequestsPerSecond float64
	MaxResponseBytes  int64

	// Wrap, if set, wraps the round tripper that reaches the API's servers.
	// It sees no request to another origin that takes no credentials, so it may add credentials.
	Wrap func(http.RoundTripper) http.RoundTripper
}

// Client talks to one API. It is safe for concurrent use.
type Client struct {
	options  Options
	endpoint *url.URL
	network  network
	servers  map[string]*url.URL
	sources  []namedSource
	secrets  *secrets
	limiter  *rate.Limiter
	// unusable, if set, is the outcome of every call.
	unusable error
}

// New checks the options and makes a Client. It does not reach the network.
func New(options Options) (*Client, error) {
	endpoint, err := ParseEndpoint(options.Endpoint)
	if err != nil {
		return nil, fmt.Errorf("the endpoint %w", err)
	}
	options.UserAgent = cmp.Or(options.UserAgent, defaultUserAgent)
	options.RetryDelay = cmp.Or(options.RetryDelay, defaultRetryDelay)
	options.MaxResponseBytes = cmp.Or(options.MaxResponseBytes, defaultMaxResponseBytes)

	c := &Client{options: options, endpoint: endpoint, secrets: &secrets{}, limiter: rate.NewLimiter(rate.Inf, 1)}
	if c.servers, err = parseServers(options.Servers); err != nil {
		return nil, err
	}
	if options.RequestsPerSecond > 0 {
		c.limiter.SetLimit(rate.Limit(options.RequestsPerSecond))
	}
	for name, value := range options.SecretHeaders {
		if err := checkHeader(name, value); err != nil {
			return nil, err
		}
		c.secrets.addHeader(value)
	}
	if c.network, err = newNetwork(options.TLS, c.secrets); err != nil {
		return nil, err
	}
	if options.Wrap != nil {
		c.network.wrapped = options.Wrap(c.network.identified)
	}
	if c.sources, err = c.newSources(options.Credentials); err != nil {
		return nil, err
	}
	return c, nil
}

// Unusable makes a Client that sends nothing, and whose calls all fail for the given reason.
func Unusable(reason string) *Client {
	return &Client{endpoint: &url.URL{}, secrets: &secrets{}, unusable: errors.New(reason)}
}

func (c *Client) do(ctx context.Context, request Request) (*Response, error) {
	if c.unusable != nil {
		return nil, c.unusable
	}
	request.Method = cmp.Or(request.Method, http.MethodGet)
	call := &call{Client: c, request: request, redactor: newRedactor(c.secrets, request.SecretFields)}
	call.redactor.learnRequest(request)

	var err error
	call.route = c.routeOf(request)
	if call.base, err = c.baseOf(call.route); err == nil {
		call.chosen, err = c.sourcesFor(call.route, call.base)
	}
	if err != nil {
		call.path = request.Template
		return nil, call.fail(err)
	}
	defer call.releaseChallenge()

	address, err := resolve(call.base, request)
	if err != nil {
		return nil, call.fail(err)
	}
	call.moveTo(address)
	call.path = call.place()
	if call.away && call.writes() {
		return nil, call.fail(errors.New("a write is not sent outside the endpoint's origin"))
	}
	if err := c.mayReach(address); err != nil {
		return nil, call.fail(err)
	}
	return call.follow(ctx)
}

// Endpoint is the base URL.
func (c *Client) Endpoint() string { return c.endpoint.String() }

// Confine keeps every later request, for a token too, to the endpoint's host.
func (c *Client) Confine() { c.network.onlyHost = c.endpoint.Host }

// AddSecrets names further values to hide in logs and errors.
func (c *Client) AddSecrets(values ...string) { c.secrets.Add(values...) }

// SpareSecret names a made-up value, which is not to be hidden for being sent in a secret's place.
func (c *Client) SpareSecret(value string) { c.secrets.Spare(value) }

// Redact hides every known secret in the text, in plain or encoded form.
func (c *Client) Redact(text string) string { return c.secrets.Redact(text) }

// HasCredentials reports whether requests carry anything that identifies the user.
func (c *Client) HasCredentials() bool {
	for name := range c.options.SecretHeaders {
		if isSecretParameter(name) {
			return true
		}
	}
	return len(c.sources) > 0 || c.options.TLS.ClientCertificate != ""
}
