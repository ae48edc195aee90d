package settings

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
)

// Configure reaches no network, so none of these hosts is called.
func TestCleartextDefaults(t *testing.T) {
	const plain, secure = "http://api.acme.test/v1", "https://api.acme.test/v1"
	token, client := block{"token": "t"}, block{"client_id": "c", "client_secret": "s"}
	for name, test := range map[string]struct {
		endpoint string
		oauth    api.Scheme
		trusted  []string
		block    block
		refused  string
	}{
		"a token":                {endpoint: plain, block: token, refused: "X_ENDPOINT"},
		"a login":                {endpoint: plain, block: block{"username": "u", "password": "p"}, refused: "X_ENDPOINT"},
		"a header":               {endpoint: plain, block: block{"headers": map[string]tftypes.Value{"X-Key": tftypes.NewValue(tftypes.String, "k")}}, refused: "X_ENDPOINT"},
		"an access token":        {endpoint: plain, oauth: api.Scheme{TokenURL: "https://id.acme.test/t"}, block: client, refused: "X_ENDPOINT"},
		"capitals":               {endpoint: "HTTP://api.acme.test", block: token, refused: "X_ENDPOINT"},
		"a name like loopback":   {endpoint: "http://127.0.0.1.acme.test", block: token, refused: "X_ENDPOINT"},
		"no credentials":         {endpoint: plain},
		"https":                  {endpoint: secure, block: token},
		"localhost":              {endpoint: "http://localhost:8080", block: token},
		"IPv4 loopback":          {endpoint: "http://127.0.0.2", block: token},
		"IPv6 loopback":          {endpoint: "http://[::1]:80", block: token},
		"set by the user":        {endpoint: plain, block: block{"token": "t", "endpoint": plain}},
		"stated by the maker":    {endpoint: plain, trusted: []string{plain}, block: token},
		"a default scheme":       {endpoint: "{scheme}://api.acme.test", block: token, refused: "X_ENDPOINT"},
		"a chosen scheme":        {endpoint: "{scheme}://api.acme.test", block: block{"token": "t", "scheme": "http"}},
		"a default host":         {endpoint: "http://{host}", block: token},
		"a chosen host":          {endpoint: "http://{host}", block: block{"token": "t", "host": "api.acme.test"}, refused: "X_ENDPOINT"},
		"a token URL":            {endpoint: secure, oauth: api.Scheme{TokenURL: "http://id.acme.test/t"}, block: client, refused: "X_TOKEN_URL"},
		"a discovery URL":        {endpoint: secure, oauth: api.Scheme{DiscoveryURL: "http://id.acme.test"}, block: client, refused: "X_DISCOVERY_URL"},
		"an unused token URL":    {endpoint: secure, oauth: api.Scheme{TokenURL: "http://id.acme.test/t"}, block: token},
		"a token URL that moves": {endpoint: secure, oauth: api.Scheme{TokenURL: "http://api.acme.test/t"}, block: client},
		"a token URL on the user's endpoint": {endpoint: plain, oauth: api.Scheme{TokenURL: "http://api.acme.test/t"},
			block: block{"client_id": "c", "client_secret": "s", "endpoint": plain}},
		"the user's token URL": {endpoint: secure, oauth: api.Scheme{TokenURL: "http://id.acme.test/t"},
			block: block{"client_id": "c", "client_secret": "s", "token_url": "http://id.acme.test/t"}},
	} {
		t.Run(name, func(t *testing.T) {
			test.oauth.Kind = api.OAuth2
			settings, diagnostics := configure(t, &api.Provider{
				Name: "x", Endpoint: test.endpoint, TrustedURLs: test.trusted,
				Variables: []api.Setting{{Name: "scheme", Default: "http"}, {Name: "host", Default: "localhost"}},
				Auth:      []api.Scheme{{Kind: api.Token, Setting: "token", In: api.Header, Name: "Authorization"}, {Kind: api.Basic}, test.oauth},
			}, test.block)
			isRefused := settings == nil && strings.Contains(diagnostics, "plain HTTP") && strings.Contains(diagnostics, test.refused)
			if test.refused == "" && settings == nil || test.refused != "" && !isRefused {
				t.Error(diagnostics)
			}
		})
	}
}

func TestTokenURLKeepsItsEncryption(t *testing.T) {
	v := &values{decl: &api.Provider{Endpoint: "http://api.acme.test/v1"}}
	if got := v.followEndpoint("https://api.acme.test/token", "http://api.acme.test/v1"); got != "https://api.acme.test/token" {
		t.Error(got)
	}
}
