package settings

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

var places = map[api.Location]transport.Place{api.Header: transport.InHeader, api.Query: transport.InQuery, api.Cookie: transport.InCookie}

var schemeNames = map[api.SchemeKind]string{api.Basic: api.BasicName, api.Digest: api.DigestName, api.OAuth2: api.OAuth2Name}

// credentials chooses among the ways to authenticate. Once the block names a way,
// the environment may complete it, but cannot bring in another: that could be someone else's.
func (v *values) credentials(endpoint string, blockHeaders map[string]string) transport.Credentials {
	tokens, tokenInBlock := v.tokens(blockHeaders)
	loginInBlock := v.inBlock("password") || v.inBlock("username") && !v.isDeclared("username")
	clientInBlock := v.inBlock("client_secret", "refresh_token") || v.inBlock("client_id") && !v.isDeclared("client_id")
	_, headerInBlock := blockHeaders["Authorization"]
	open := !tokenInBlock && !loginInBlock && !clientInBlock && !headerInBlock

	credentials := transport.Credentials{Reach: map[string]api.Reach{}}
	for _, scheme := range v.decl.Auth {
		credentials.Reach[cmp.Or(scheme.Setting, schemeNames[scheme.Kind])] = scheme.Reach
	}
	if open || tokenInBlock {
		credentials.Tokens = tokens
	}
	// Only the password grant takes a login and a client together.
	var login *transport.Basic
	if open || loginInBlock || clientInBlock && v.get("client_secret") == "" {
		login = v.login()
	}
	hasBasic, hasDigest := len(schemes(v.decl, api.Basic)) > 0, len(schemes(v.decl, api.Digest)) > 0
	takesLogin := hasBasic || hasDigest
	if open || clientInBlock || loginInBlock && !takesLogin {
		credentials.OAuth2 = v.oauth2(endpoint, login, takesLogin, loginInBlock)
	}
	if hasDigest {
		credentials.Digest = login
	}
	// Basic shows the password, which an API that asks for a digest or a grant has not asked for.
	if hasBasic || !hasDigest && credentials.OAuth2 == nil {
		credentials.Basic = login
	}
	return credentials
}

// isDeclared reports whether an argument is also a server variable or a shared setting. It is then no sign of a credential.
func (v *values) isDeclared(name string) bool {
	return slices.ContainsFunc(slices.Concat(v.decl.Variables, v.decl.Shared), func(s api.Setting) bool { return s.Name == name })
}

// tokens lists the block's tokens before the environment's, as the first to claim a header keeps it.
func (v *values) tokens(blockHeaders map[string]string) (tokens []transport.Token, inBlock bool) {
	declared := schemes(v.decl, api.Token)
	if len(declared) == 0 {
		declared = []api.Scheme{{In: api.Header, Name: "Authorization", Prefix: "Bearer "}}
	}
	// The file stands for "token" if there is such a setting, and else for the preferred one.
	filed := max(slices.IndexFunc(declared, func(s api.Scheme) bool { return s.Setting == "token" }), 0)

	var fromBlock, fromEnvironment []transport.Token
	seen := map[string]bool{}
	for i, scheme := range declared {
		if seen[scheme.Setting] {
			continue
		}
		seen[scheme.Setting] = true
		token := transport.Token{Setting: scheme.Setting, In: places[scheme.In], Name: scheme.Name, Prefix: scheme.Prefix, Value: v.get(scheme.Setting)}
		source := scheme.Setting
		if i == filed && v.inBlock("token_file") && v.inBlock(source) {
			v.reject("token_file", "cannot be set together with "+source)
		}
		if i == filed && (token.Value == "" || v.inBlock("token_file")) {
			source, token.Value, token.File = "token_file", "", v.get("token_file")
		}
		_, overridden := blockHeaders[http.CanonicalHeaderKey(scheme.Name)]
		switch {
		case strings.TrimSpace(token.Value) == "" && token.File == "":
		case v.inBlock(source):
			fromBlock = append(fromBlock, token)
		case !overridden || scheme.In != api.Header:
			fromEnvironment = append(fromEnvironment, token)
		}
	}
	return append(fromBlock, fromEnvironment...), len(fromBlock) > 0
}

func (v *values) login() *transport.Basic {
	login := &transport.Basic{Username: v.get("username"), Password: v.get("password")}
	if login.Password == "" && (login.Username == "" || v.isDeclared("username")) {
		return nil
	}
	return login
}

func (v *values) oauth2(endpoint string, login *transport.Basic, takesLogin, loginInBlock bool) *transport.OAuth2 {
	declared := schemes(v.decl, api.OAuth2)
	if len(declared) == 0 {
		return nil
	}
	scheme := declared[max(slices.IndexFunc(declared, func(s api.Scheme) bool { return s.TokenURL+s.DiscoveryURL != "" }), 0)]
	if scheme.ClientOnly {
		login, loginInBlock = nil, false
	}
	grant := &transport.OAuth2{ClientID: v.get("client_id"), ClientSecret: v.get("client_secret"), Audience: v.get("audience")}
	// A refresh token outranks the other grants, so the environment's must not displace the block's.
	if v.inBlock("refresh_token") || !loginInBlock && !v.inBlock("client_secret") {
		grant.RefreshToken = v.get("refresh_token")
	}
	hasClient := grant.ClientSecret != "" || grant.RefreshToken != "" || grant.ClientID != "" && !v.isDeclared("client_id")
	if !hasClient && (login == nil || takesLogin) {
		return nil
	}
	if login != nil {
		grant.Username, grant.Password = login.Username, login.Password
	}
	switch {
	case login != nil && login.Username == "":
		v.require("username", "OAuth2 has a password but no username.")
	case login != nil && login.Password == "":
		v.require("password", "OAuth2 has a username but no password.")
	case grant.ClientSecret != "" && grant.ClientID == "":
		v.require("client_id", "OAuth2 has a client secret but no client ID.")
	case login == nil && grant.ClientSecret == "" && grant.RefreshToken == "" && v.get("client_certificate") == "":
		v.require("client_secret", "OAuth2 needs a client secret, a refresh token, or a username and a password.")
	}

	grant.Scopes = v.words("scopes", scheme.Scopes)
	grant.GuessedScopes = v.block["scopes"].IsNull() && v.environment("scopes") == ""
	grant.Cache.File = v.get("refresh_token_cache")
	if folder, err := os.UserCacheDir(); err == nil {
		grant.Cache.Folder = filepath.Join(folder, "terraform-provider-"+v.decl.Name)
	}
	if grant.RefreshToken != "" || grant.Username != "" {
		v.locateRefresh(grant, scheme, endpoint)
	}
	if grant.RefreshURL == "" || grant.Username != "" {
		v.locateTokens(grant, scheme, endpoint)
	}
	return grant
}
