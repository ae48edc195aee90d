package settings

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

// No request is made here: the test asks only where one would go.
func TestServers(t *testing.T) {
	decl := &api.Provider{
		Name: "depot", Endpoint: "https://api.depot.test/v1",
		Servers: []api.Server{
			{Setting: "files", URL: "https://files.depot.test/{zone}"},
			{Setting: "annex", URL: "/annex", Beside: "/v1"},
			{Setting: "below", URL: "/v1/admin", Beside: "/v1"},
			{Setting: "global", URL: "/v1", Beside: "/v1"},
			{Setting: "agent", URL: "https://{agent_host}"},
			{Setting: "plain", URL: "http://old.depot.test"},
			{Setting: "bare"},
		},
		Variables: []api.Setting{{Name: "zone", Default: "north"}, {Name: "agent_host"}},
	}
	for _, server := range decl.Servers {
		decl.Routes = append(decl.Routes, api.Route{Method: "GET", Path: "/" + server.Setting, Server: server.Setting})
	}
	sandbox := block{"endpoint": "https://sandbox.test/proxy/v1/"}
	for _, test := range []struct {
		given        block
		server, want string
	}{
		{nil, "files", "https://files.depot.test/north"},
		{block{"zone": "south"}, "files", "https://files.depot.test/south"},
		{sandbox, "files", "Set files in the provider block, or the environment variable DEPOT_FILES"},
		{block{"endpoint": "https://api.depot.test/v1"}, "files", "As endpoint is set"},
		{block{"endpoint": "https://sandbox.test", "files": "https://files.sandbox.test/"}, "files", "https://files.sandbox.test"},
		{block{"files": ""}, "files", "files is empty"},
		{block{"files": "files.test"}, "annex", "files must start with https://"},
		{nil, "annex", "https://api.depot.test/annex"},
		{sandbox, "annex", "https://sandbox.test/proxy/annex"},
		{block{"endpoint": "https://sandbox.test"}, "annex", "https://sandbox.test/annex"},
		{block{"endpoint": "https://sandbox.test/annex"}, "annex", "https://sandbox.test/annex"},
		{block{"endpoint": "https://api.depot.test/sandbox"}, "annex", "Set annex in"},
		{block{"endpoint": "https://api.depot.test/sandbox"}, "below", "https://api.depot.test/sandbox/admin"},
		{block{"endpoint": "https://api.depot.test/sandbox"}, "global", "https://api.depot.test/sandbox"},
		{nil, "agent", "Set agent_host in"},
		{block{"agent_host": "a.test"}, "agent", "https://a.test"},
		{nil, "plain", "http://old.depot.test"},
		{block{"username": "u"}, "plain", "plain HTTP"},
		{nil, "bare", "no default address"},
		{block{"endpoint": "https://files.depot.test"}, "files", "https://files.depot.test/north"},
	} {
		settings, got := configure(t, decl, test.given)
		if settings != nil {
			if got = settings.Client.ServerOf("GET", "/"+test.server); got == "" {
				got = settings.Client.MayCall("GET", "/"+test.server).Error()
			}
		}
		if !strings.Contains(got, test.want) || strings.HasPrefix(test.want, "http") && got != test.want {
			t.Errorf("%s with %v: %s", test.server, test.given, got)
		}
	}
	t.Setenv("DEPOT_ALLOWED_HOSTS", "a.test, https://b.test")
	if _, got := configure(t, decl, nil); !strings.Contains(got, "DEPOT_ALLOWED_HOSTS must list hosts") {
		t.Error(got)
	}
}

func TestIssuers(t *testing.T) {
	t.Setenv("DEPOT_REFRESH_TOKEN_CACHE", filepath.Join(t.TempDir(), "tokens"))
	start := func(name string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				_, _ = fmt.Fprintf(w, `{"access_token":"%s%s:%s"}`, name, r.URL.Path, r.FormValue("grant_type"))
				return
			}
			_, _ = fmt.Fprint(w, r.Header.Get("Authorization"))
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	usual, issuer, sandbox := start("usual"), start("issuer"), start("sandbox")
	client := func(more ...string) block {
		given := block{"client_id": "c", "client_secret": "s"}
		for i := 0; i < len(more); i += 2 {
			given[more[i]] = more[i+1]
		}
		return given
	}
	apart := api.Scheme{Kind: api.OAuth2, TokenURL: issuer + "/token", RefreshURL: issuer + "/refresh"}
	beside := api.Scheme{Kind: api.OAuth2, TokenURL: usual + "/token", RefreshURL: usual + "/refresh"}
	clientOnly := api.Scheme{Kind: api.OAuth2, TokenURL: usual + "/token", ClientOnly: true}
	for _, test := range []struct {
		scheme     api.Scheme
		given      block
		path, want string
	}{
		{apart, client(), "", "Bearer issuer/token:client_credentials"},
		{apart, client("refresh_token", "r"), "", "Bearer issuer/refresh:refresh_token"},
		{apart, client("endpoint", sandbox), "", "Set token_url in"},
		{apart, client("endpoint", sandbox, "refresh_token", "r"), "", "Set refresh_url in"},
		{apart, client("endpoint", sandbox, "refresh_token", "r", "refresh_url", "/again"), "", "Bearer sandbox/again:refresh_token"},
		{apart, client("endpoint", sandbox, "refresh_token", "r", "token_url", "/t"), "", "Bearer sandbox/t:refresh_token"},
		{apart, client("endpoint", sandbox, "refresh_token", "r", "token_url", issuer+"/token"), "", "Bearer issuer/refresh:refresh_token"},
		{beside, client("endpoint", sandbox, "refresh_token", "r"), "", "Bearer sandbox/refresh:refresh_token"},
		{api.Scheme{Kind: api.OAuth2, DiscoveryURL: issuer}, client("endpoint", sandbox), "", "Set discovery_url in"},
		{clientOnly, client("username", "u", "password", "p"), "", "Bearer usual/token:client_credentials"},
		{clientOnly, client("username", "u", "password", "p"), "/admin", "Basic dTpw"},
	} {
		settings, got := configure(t, &api.Provider{
			Name: "depot", Endpoint: usual, Auth: []api.Scheme{{Kind: api.Basic}, test.scheme},
			Routes: []api.Route{{Method: "GET", Path: "/admin", Takes: []string{api.BasicName}}},
		}, test.given)
		if settings != nil {
			response, err := settings.Client.Do(t.Context(), transport.Request{Path: test.path})
			if got = fmt.Sprint(err); err == nil {
				got = string(response.Body)
			}
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%v: %s", test.given, got)
		}
	}
}
