package transport

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const cacheAdvice = "If the server replaces a refresh token when it is used, this one may be spent: configure a new one, " +
	"and set refresh_token_cache to a file that lasts from one run to the next"

// exchangeRefresh spends a refresh token. With no scopes named, the new token has those that were granted.
func (g *grant) exchangeRefresh(ctx context.Context, refresh string) (issuedToken, error) {
	token, err := g.ask(ctx, cmp.Or(g.refreshURL, g.tokenURL), nil, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refresh}})
	token.Refresh = cmp.Or(token.Refresh, refresh)
	return token, err
}

// refreshConfigured gets an access token by the configured refresh token, or by the latest of its successors.
// The cache stays locked meanwhile: a server that sees one token twice may revoke them all.
func (g *grant) refreshConfigured(ctx context.Context) (issuedToken, error) {
	configured, cache := g.options.RefreshToken, g.options.Cache
	entry, cacheErr := cache.open(ctx, origin(cmp.Or(g.refreshURL, g.tokenURL)), g.options.ClientID, configured)
	if cacheErr != nil && (cache.File != "" || ctx.Err() != nil) {
		return issuedToken{}, fmt.Errorf("the refresh_token_cache cannot be used: %w", cacheErr)
	}
	var cached issuedToken
	if cacheErr == nil {
		defer entry.close()
		cached = entry.token()
		g.api.secrets.Add(cached.Refresh, cached.Access)
	}
	if cached.Refresh != "" && !g.isUnsaved {
		g.refresh = cached.Refresh
		if cached.Access != g.held().secret && cached.Audience == g.options.Audience && time.Now().Before(cached.RenewAt) {
			return cached, nil
		}
	}

	token, err := g.exchangeRefresh(ctx, g.refresh)
	// A server that was restored, or that lets a token be used again, may know only the first.
	if isRefusal(err) && g.refresh != configured {
		token, err = g.exchangeRefresh(ctx, configured)
	}
	if isRefusal(err) {
		err = fmt.Errorf("%w. %s", err, cacheAdvice)
	}
	if err != nil {
		return token, err
	}
	if g.refresh = token.Refresh; token.Refresh == configured && cached.Refresh == "" {
		return token, nil
	}

	if cacheErr == nil {
		cacheErr = entry.save(token)
	}
	g.isUnsaved = cacheErr != nil
	if cacheErr != nil && cache.File != "" {
		return token, fmt.Errorf("the server has replaced the refresh token, and the refresh_token_cache cannot be written: %w", cacheErr)
	}
	// Many servers go on taking the earlier token, so a home that cannot be written to is no reason to stop.
	if cacheErr != nil {
		tflog.Warn(ctx, "The new refresh token cannot be kept for the next run. Set refresh_token_cache", map[string]any{"error": cacheErr.Error()})
	}
	return token, nil
}

// isRefusal reports whether a token endpoint has turned a grant down, as against having failed.
func isRefusal(err error) bool {
	status := StatusOf(err)
	return status == http.StatusBadRequest || status == http.StatusUnauthorized || status == http.StatusForbidden
}
