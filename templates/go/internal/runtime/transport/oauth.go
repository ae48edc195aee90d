package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	// renewalMargin is how long before its end a token is replaced, at most.
	renewalMargin = 30 * time.Second
	// refusalMemory keeps a wrong password from being tried once for every resource, and locking the account.
	refusalMemory = 30 * time.Second
)

// OAuth2 gets access tokens: by RefreshToken if there is one, else by
// Username and Password if there are any, else by client credentials.
type OAuth2 struct {
	// TokenURL, or else DiscoveryURL, is required. Each may be relative to the endpoint.
	TokenURL, DiscoveryURL string
	ClientID, ClientSecret string
	Username, Password     string
	RefreshToken           string
	Scopes                 []string
	Audience               string
}

// grant is the source of OAuth2 access tokens.
type grant struct {
	api     *Client
	options OAuth2

	// turn lets one call at a time ask for a token, as a refresh token may be good only once.
	// It guards the fields of this group.
	turn      chan struct{}
	discovery *url.URL
	tokenURL  *url.URL
	config    clientcredentials.Config
	refresh   string
	refusal   error
	refusedAt time.Time

	mutex   sync.Mutex
	access  string
	renewAt time.Time
}

func newGrant(api *Client, options OAuth2) (*grant, error) {
	api.secrets.Add(options.ClientSecret, options.Password, options.RefreshToken)
	g := &grant{api: api, options: options, turn: make(chan struct{}, 1), refresh: options.RefreshToken}
	g.config.ClientID, g.config.ClientSecret = options.ClientID, options.ClientSecret
	if options.ClientSecret == "" {
		g.config.AuthStyle = oauth2.AuthStyleInParams
	}

	given := cmp.Or(options.TokenURL, options.DiscoveryURL)
	if given == "" {
		return nil, errors.New("OAuth2 needs a token URL or a discovery URL")
	}
	address, err := Resolve(api.endpoint.JoinPath("/"), given)
	if err != nil {
		return nil, fmt.Errorf("the OAuth2 token URL or discovery URL cannot be used: %w", err)
	}
	if options.TokenURL != "" {
		g.tokenURL = address
	} else {
		g.discovery = address
	}
	return g, nil
}

func bearer(token string) credential {
	return credential{name: "Authorization", value: "Bearer " + token, secret: token}
}

func (g *grant) held() credential {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return bearer(g.access)
}

func (g *grant) fresh() bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.access != "" && (g.renewAt.IsZero() || time.Now().Before(g.renewAt))
}

func (g *grant) renew(refused credential) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	// Of the calls that fail together, only the first needs a new token.
	if g.access == refused.secret {
		g.renewAt = time.Unix(0, 0)
	}
	return true
}

func (g *grant) current(ctx context.Context) (credential, error) {
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return credential{}, ctx.Err()
	}
	if g.fresh() {
		return g.held(), nil
	}
	if g.refusal != nil && time.Since(g.refusedAt) < refusalMemory {
		return credential{}, g.refusal
	}

	token, err := g.obtain(Unhooked(ctx))
	if ctx.Err() != nil && err != nil {
		return credential{}, fmt.Errorf("cannot get an OAuth2 token: %w", ctx.Err())
	}
	if err != nil {
		// Only the text is kept, so that the token endpoint's status is never taken for the API's.
		g.refusal, g.refusedAt = errors.New("cannot get an OAuth2 token: "+err.Error()), time.Now()
		return credential{}, g.refusal
	}
	g.api.secrets.Add(token.AccessToken, token.RefreshToken)
	if g.options.RefreshToken != "" || g.options.Username != "" {
		g.refresh = cmp.Or(token.RefreshToken, g.refresh)
	}

	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.access, g.renewAt = token.AccessToken, time.Time{}
	if !token.Expiry.IsZero() {
		g.renewAt = token.Expiry.Add(-min(renewalMargin, time.Until(token.Expiry)/4))
	}
	return bearer(g.access), nil
}

func (g *grant) obtain(ctx context.Context) (token *oauth2.Token, err error) {
	if g.tokenURL == nil {
		if g.tokenURL, err = discoverTokenURL(ctx, g.api, g.discovery); err != nil {
			return nil, err
		}
	}
	if g.refresh != "" {
		// With no scopes named, the new token has those that were granted.
		token, err = g.ask(ctx, nil, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.refresh}})
		// Client credentials are no fallback: they would act as someone else.
		if err == nil || g.options.Username == "" {
			return token, err
		}
		g.refresh = ""
	}
	if g.options.Username != "" {
		return g.ask(ctx, g.options.Scopes, url.Values{
			"grant_type": {"password"}, "username": {g.options.Username}, "password": {g.options.Password},
		})
	}
	return g.ask(ctx, g.options.Scopes, url.Values{})
}

// ask goes through clientcredentials for every grant, because only that package can send an audience.
func (g *grant) ask(ctx context.Context, scopes []string, form url.Values) (*oauth2.Token, error) {
	if g.options.Audience != "" {
		form.Set("audience", g.options.Audience)
	}
	g.config.TokenURL, g.config.Scopes, g.config.EndpointParams = g.tokenURL.String(), scopes, form
	trips := &tokenTrips{client: g.api.tokenClient(g.tokenURL)}
	token, err := g.config.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: trips}))
	if err != nil && trips.err != nil {
		return nil, fmt.Errorf("%s: %w", origin(g.tokenURL), trips.err)
	}
	return token, err
}
