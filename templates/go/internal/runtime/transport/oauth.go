package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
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
	// TokenURL, or else DiscoveryURL, is required, unless RefreshURL serves every grant. Each may be relative to the endpoint.
	TokenURL, DiscoveryURL, RefreshURL string
	// ChoseDiscovery is set when the user named DiscoveryURL, which may then lead to any host.
	ChoseDiscovery         bool
	ClientID, ClientSecret string
	Username, Password     string
	RefreshToken           string
	Scopes                 []string
	// GuessedScopes is set when the user did not name Scopes. If the server refuses them, it is left to choose.
	GuessedScopes bool
	Audience      string
	Cache         TokenCache
}

// grant is the source of OAuth2 access tokens.
type grant struct {
	api     *Client
	options OAuth2

	// turn lets one call at a time ask for a token, as a refresh token may be good only once.
	// It guards the fields of this group.
	turn                 chan struct{}
	discovery            *url.URL
	tokenURL, refreshURL *url.URL
	config               clientcredentials.Config
	refresh              string
	// refreshesConfigured is set while refresh comes from the configured token, and not from a password.
	refreshesConfigured bool
	// isUnsaved is set while refresh is newer than the cache's.
	isUnsaved bool
	refusal   error
	refusedAt time.Time

	mutex   sync.Mutex
	access  string
	renewAt time.Time
}

func newGrant(api *Client, options OAuth2) (*grant, error) {
	api.secrets.Add(options.ClientSecret, options.Password, options.RefreshToken)
	g := &grant{api: api, options: options, turn: make(chan struct{}, 1), refresh: options.RefreshToken}
	g.refreshesConfigured = options.RefreshToken != ""
	g.config.ClientID, g.config.ClientSecret = options.ClientID, options.ClientSecret
	if options.ClientSecret == "" {
		g.config.AuthStyle = oauth2.AuthStyleInParams
	}

	if options.TokenURL+options.DiscoveryURL == "" && (options.RefreshURL == "" || options.RefreshToken == "" || options.Username != "") {
		return nil, errors.New("OAuth2 needs a token URL or a discovery URL")
	}
	for address, given := range map[**url.URL]string{&g.tokenURL: options.TokenURL, &g.discovery: options.DiscoveryURL, &g.refreshURL: options.RefreshURL} {
		if given == "" {
			continue
		}
		var err error
		if *address, err = Resolve(api.endpoint.JoinPath("/"), given); err != nil {
			return nil, fmt.Errorf("the OAuth2 token URL, refresh URL or discovery URL cannot be used: %w", err)
		}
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

	// The recheck of the write that needs this token would wait for the token too.
	token, err := g.obtain(Rechecking(Unhooked(ctx), nil))
	if ctx.Err() != nil && err != nil {
		return credential{}, fmt.Errorf("cannot get an OAuth2 token: %w", ctx.Err())
	}
	if err != nil {
		// Only the text is kept, so that the token endpoint's status is never taken for the API's.
		g.refusal, g.refusedAt = errors.New("cannot get an OAuth2 token: "+err.Error()), time.Now()
		return credential{}, g.refusal
	}

	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.access, g.renewAt = token.Access, token.RenewAt
	return bearer(g.access), nil
}

func (g *grant) obtain(ctx context.Context) (token issuedToken, err error) {
	if g.tokenURL == nil && g.discovery != nil {
		if g.tokenURL, err = g.discover(ctx); err != nil {
			return token, err
		}
	}
	if g.refresh != "" {
		if g.refreshesConfigured {
			token, err = g.refreshConfigured(ctx)
		} else if token, err = g.exchangeRefresh(ctx, g.refresh); err == nil {
			g.refresh = token.Refresh
		}
		// Client credentials are no fallback: they would act as someone else.
		if err == nil || g.options.Username == "" {
			return token, err
		}
		g.refresh, g.refreshesConfigured = "", false
	}
	form := url.Values{}
	if g.options.Username != "" {
		form = url.Values{"grant_type": {"password"}, "username": {g.options.Username}, "password": {g.options.Password}}
	}
	token, err = g.ask(ctx, g.tokenURL, g.options.Scopes, form)
	// A client is often allowed only the part of the API that its user needs.
	if isRefusal(err) && g.options.GuessedScopes && len(g.options.Scopes) > 0 && refusesScope(err) {
		g.options.Scopes = nil
		token, err = g.ask(ctx, g.tokenURL, nil, form)
	}
	if err == nil && g.options.Username != "" {
		g.refresh = token.Refresh
	}
	return token, err
}

// refusesScope looks at every attempt, since the oauth2 package makes two.
func refusesScope(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(joined.Unwrap(), refusesScope)
	}
	if refused, ok := err.(*StatusError); ok {
		return bytes.Contains(bytes.ToLower(refused.Body), []byte("scope"))
	}
	return err != nil && refusesScope(errors.Unwrap(err))
}

func (g *grant) discover(ctx context.Context) (*url.URL, error) {
	found, err := discoverTokenURL(ctx, g.api, g.discovery)
	if err == nil && !g.options.ChoseDiscovery && g.api.mayReach(found) != nil {
		return nil, fmt.Errorf("OpenID discovery points to %s, but endpoint is set, so no other host is called unless it is named too; "+
			"set the provider's token_url", found.Host)
	}
	return found, err
}

// ask goes through clientcredentials for every grant, because only that package can send an audience.
func (g *grant) ask(ctx context.Context, address *url.URL, scopes []string, form url.Values) (issuedToken, error) {
	if g.options.Audience != "" {
		form.Set("audience", g.options.Audience)
	}
	g.config.TokenURL, g.config.Scopes, g.config.EndpointParams = address.String(), scopes, form
	trips := &tokenTrips{client: g.api.tokenClient(address), spends: form.Has("refresh_token")}
	token, err := g.config.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: trips}))
	if err != nil && trips.err != nil {
		err = fmt.Errorf("%s: %w", origin(address), trips.err)
	}
	if err != nil {
		return issuedToken{}, err
	}
	g.api.secrets.Add(token.AccessToken, token.RefreshToken)
	issued := issuedToken{Refresh: token.RefreshToken, Access: token.AccessToken, Audience: g.options.Audience}
	if !token.Expiry.IsZero() {
		issued.RenewAt = token.Expiry.Add(-min(renewalMargin, time.Until(token.Expiry)/4))
	}
	return issued, nil
}
