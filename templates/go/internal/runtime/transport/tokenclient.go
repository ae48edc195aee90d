package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/time/rate"
)

var tokenFields = []string{"access_token", "refresh_token", "id_token", "client_secret", "password"}

// tokenClient makes a client for an OAuth2 server, with the same retries,
// logs and care over redirects, but with none of the API's credentials.
func (c *Client) tokenClient(address *url.URL) *Client {
	server := *c
	server.endpoint = &url.URL{Scheme: address.Scheme, Host: address.Host}
	server.sources, server.options.Headers, server.options.SecretHeaders = nil, nil, nil
	server.options.Routes, server.options.Takes = nil, nil
	server.limiter = rate.NewLimiter(rate.Inf, 1)
	if !SameOrigin(address, c.endpoint) {
		server.network.wrapped = nil
		return &server
	}
	// A gateway in front of the API wants its headers here too.
	server.options.SecretHeaders = map[string]string{}
	for name, value := range c.options.SecretHeaders {
		if !strings.EqualFold(name, "Authorization") && !strings.EqualFold(name, "Content-Type") {
			server.options.SecretHeaders[name] = value
		}
	}
	return &server
}

// discoverTokenURL reads an OpenID configuration, given its address or its issuer's.
func discoverTokenURL(ctx context.Context, api *Client, address *url.URL) (*url.URL, error) {
	server := api.tokenClient(address)
	found, err := readTokenURL(ctx, server, address)
	if err != nil && !strings.Contains(address.Path, "/.well-known/") {
		if found, err := readTokenURL(ctx, server, address.JoinPath(".well-known/openid-configuration")); err == nil {
			return found, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("OpenID discovery at %s failed: %w", origin(address), err)
	}
	return found, nil
}

func readTokenURL(ctx context.Context, server *Client, address *url.URL) (*url.URL, error) {
	response, err := server.Do(ctx, Request{URL: address.String(), Repeatable: true})
	if err != nil {
		return nil, err
	}
	var configuration struct {
		TokenEndpoint string `json:"token_endpoint"`
	}
	if json.Unmarshal(response.Body, &configuration) != nil || configuration.TokenEndpoint == "" {
		return nil, errors.New("the response has no token_endpoint")
	}
	found, err := Resolve(response.URL, configuration.TokenEndpoint)
	if err != nil {
		return nil, fmt.Errorf("token_endpoint cannot be used: %w", err)
	}
	if address.Scheme == "https" && (found.Scheme != "https" || response.URL.Scheme != "https") {
		return nil, errors.New("it leads from https to http, where credentials are not sent")
	}
	return found, nil
}

// tokenTrips carries the oauth2 package's requests for one token. That package asks
// twice after any failure: with the client's secret in a header, then in the body.
type tokenTrips struct {
	client *Client
	// spends is set for a refresh token, whose successor an interrupt must not lose.
	spends bool
	err    error
}

func (t *tokenTrips) RoundTrip(request *http.Request) (*http.Response, error) {
	defer func() { _ = request.Body.Close() }()
	// Only a refusal can be down to where the secret was.
	if t.err != nil && StatusOf(t.err)/100 != 4 {
		return nil, t.err
	}
	form, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	response, err := t.client.Do(request.Context(), Request{
		Method: request.Method, URL: request.URL.String(), Header: request.Header, Body: form,
		Repeatable: true, Patient: t.spends, SecretFields: tokenFields,
	})
	if err != nil {
		if t.err != nil && t.err.Error() != err.Error() {
			err = fmt.Errorf("%w; with the client's secret in the body instead: %w", t.err, err)
		}
		t.err = err
		return nil, err
	}
	t.err = nil
	// The oauth2 package would read JSON that is labelled as text as a form.
	if json.Valid(response.Body) {
		response.Header = http.Header{"Content-Type": {"application/json"}}
	}
	return &http.Response{StatusCode: http.StatusOK, Header: response.Header, Body: io.NopCloser(bytes.NewReader(response.Body))}, nil
}
