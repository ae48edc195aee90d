package transport

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestPrefix(t *testing.T) {
	for typed, want := range map[string]string{"abc\n": "token abc", "token abc": "token abc", "Bearer abc": "Bearer abc", "tokenabc": "token tokenabc"} {
		if got, _ := (Token{Name: "Authorization", Prefix: "token "}).credential(typed, &secrets{}); got.value != want {
			t.Errorf("%q: %q", typed, got.value)
		}
	}
}

func TestTokenFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(file, []byte("one\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	server := serve(t, fine)
	client := connect(t, Options{Endpoint: server.URL, Credentials: Credentials{Tokens: []Token{{Name: "X-Key", File: file}}}})
	for i, step := range [][2]string{{"one", "one"}, {"two", "two"}, {"", "two"}} {
		if err := os.WriteFile(file, []byte(step[0]), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = client.Do(t.Context(), Request{})
		if got := server.seen()[i].Header.Get("X-Key"); got != step[1] {
			t.Errorf("step %d: %q", i, got)
		}
	}
}

func TestA401SaysWhereTheCredentialsWent(t *testing.T) {
	tokens := []Token{{Name: "X-Key", Value: "quince"}, {In: InQuery, Name: "tenant_key", Value: "damson"}}
	for _, c := range []struct {
		status int
		tokens []Token
		want   string
	}{
		{401, nil, "401 Unauthorized (the provider was given no token, key or login)"},
		{401, tokens, "401 Unauthorized (credentials were sent in the header X-Key and the query parameter tenant_key)"},
		{400, tokens, "400 Bad Request"},
	} {
		client := connect(t, Options{Endpoint: serve(t, reply(c.status, "")).URL, Credentials: Credentials{Tokens: c.tokens}})
		if _, err := client.Do(t.Context(), Request{}); err == nil || !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("got %v, and wanted %s", err, c.want)
		}
	}
}

func issue(n int, lifetime int) http.HandlerFunc {
	return reply(200, fmt.Sprintf(`{"access_token":"access-%d","refresh_token":"refresh-%d","expires_in":%d}`, n, n, lifetime))
}

func TestOAuth2RenewsAndRotates(t *testing.T) {
	tokens := serve(t, issue(1, 3600), issue(2, 1), issue(3, 3600))
	discovery := serve(t, reply(404, ""), reply(200, `{"token_endpoint":"`+tokens.URL+`/token"}`))
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer access-1" {
			w.WriteHeader(401)
		}
	})
	client := connect(t, Options{Endpoint: server.URL, Credentials: Credentials{OAuth2: &OAuth2{
		DiscoveryURL: discovery.URL, ClientID: "id", RefreshToken: "refresh-0", Audience: "api",
	}}})
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() {
			if _, err := client.Do(t.Context(), Request{Method: "POST"}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	time.Sleep(800 * time.Millisecond)
	_, _ = client.Do(t.Context(), Request{})
	if len(tokens.seen()) != 3 {
		t.Fatalf("%d tokens", len(tokens.seen()))
	}
	for i, request := range tokens.seen() {
		if want := fmt.Sprintf("audience=api&client_id=id&grant_type=refresh_token&refresh_token=refresh-%d", i); request.body != want {
			t.Error(request.body)
		}
	}
}

func TestOAuth2Grants(t *testing.T) {
	for want, options := range map[string]OAuth2{
		"client_id=id&client_secret=s&grant_type=client_credentials&scope=a+b":   {Scopes: []string{"a", "b"}},
		"client_id=id&client_secret=s&grant_type=password&password=p&username=u": {Username: "u", Password: "p"},
	} {
		server := serve(t, reply(503, ""), reply(401, `{"error":"invalid_client"}`), issue(1, 60), fine)
		options.TokenURL, options.ClientID, options.ClientSecret = "/token", "id", "s"
		_, err := connect(t, Options{Endpoint: server.URL + "/v1", Credentials: Credentials{OAuth2: &options}}).Do(t.Context(), Request{})
		if seen := server.seen(); err != nil || seen[2].body != want || seen[3].Header.Get("Authorization") != "Bearer access-1" {
			t.Errorf("%s: %v", seen[2].body, err)
		}
	}
}

func TestTokenEndpointIsNotTheAPI(t *testing.T) {
	for _, fault := range []http.HandlerFunc{reply(404, "no planted-secret"), reply(500, ""), hangUp, fine} {
		client := connect(t, Options{Endpoint: serve(t, fault).URL, Credentials: Credentials{OAuth2: &OAuth2{TokenURL: "/t", ClientID: "id", ClientSecret: "planted-secret"}}})
		_, err := client.Do(t.Context(), Request{Method: "POST"})
		if err == nil || StatusOf(err) != 0 || MayHaveHappened(err) || strings.Contains(err.Error(), "planted") {
			t.Error(err)
		}
	}
}

func TestCertificates(t *testing.T) {
	start := func(mode tls.ClientAuthType, handler http.HandlerFunc) *httptest.Server {
		server := httptest.NewUnstartedServer(handler)
		server.TLS, server.Config.ErrorLog, server.EnableHTTP2 = &tls.Config{ClientAuth: mode}, log.New(io.Discard, "", 0), true
		server.StartTLS()
		t.Cleanup(server.Close)
		return server
	}
	other := start(tls.RequestClientCert, func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, len(r.TLS.PeerCertificates)) })
	server := start(tls.RequireAnyClientCert, reply(302, "", "Location", other.URL))
	der, _ := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))

	_, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(), Request{Repeatable: true})
	if err == nil || MayHaveHappened(err) || strings.Contains(err.Error(), "attempts") {
		t.Errorf("untrusted: %v", err)
	}
	response, err := connect(t, Options{Endpoint: server.URL, TLS: TLS{CACertificate: certificate, ClientCertificate: certificate, ClientKey: key}}).Do(t.Context(), Request{})
	if err != nil || string(response.Body) != "0" {
		t.Errorf("got %v, %v", response, err)
	}
}
