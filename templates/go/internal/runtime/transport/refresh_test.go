package transport

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// rotating is an API whose refresh tokens, such as "ann-0", are good once. A second use revokes the whole family.
type rotating struct {
	*script
	mutex  sync.Mutex
	latest map[string]int
	// lifetime is that of an access token, in seconds. With 0 it is not stated, and no other process takes the token.
	lifetime int
	onIssue  func()
}

func serveRotating(t *testing.T, lifetime int) *rotating {
	s := &rotating{latest: map[string]int{}, lifetime: lifetime, onIssue: func() {}}
	s.script = serve(t, func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if r.URL.Path != "/refresh" {
			_, _ = fmt.Fprint(w, r.Header.Get("Authorization"))
			return
		}
		family, serial, _ := strings.Cut(r.FormValue("refresh_token"), "-")
		if serial != fmt.Sprint(s.latest[family]) {
			s.latest[family] = -1
			reply(400, `{"error":"invalid_grant"}`)(w, r)
			return
		}
		s.latest[family]++
		s.onIssue()
		_, _ = fmt.Fprintf(w, `{"access_token":"access-%[1]s-%[2]d","refresh_token":"%[1]s-%[2]d","expires_in":%[3]d}`, family, s.latest[family], s.lifetime)
	})
	return s
}

// process shares nothing with another but the cache.
func (s *rotating) process(t *testing.T, configured string, cache TokenCache) *Client {
	return connect(t, Options{Endpoint: s.URL, Credentials: Credentials{OAuth2: &OAuth2{
		TokenURL: "/token", RefreshURL: "/refresh", ClientID: "id", RefreshToken: configured, Cache: cache,
	}}})
}

func (s *rotating) expect(t *testing.T, configured string, cache TokenCache, want string) {
	t.Helper()
	if got := outcome(t, s.process(t, configured, cache), Request{}); !strings.Contains(got, want) {
		t.Errorf("%s gave %q, and not %q", configured, got, want)
	}
}

func TestARotatedTokenOutlivesItsProcess(t *testing.T) {
	for name, isNamed := range map[string]bool{"in the cache folder": false, "in a named file": true} {
		t.Run(name, func(t *testing.T) {
			server, folder := serveRotating(t, 0), filepath.Join(t.TempDir(), "new")
			cache := TokenCache{Folder: folder}
			if isNamed {
				cache = TokenCache{File: filepath.Join(folder, "tokens.json")}
			}
			server.expect(t, "ann-0", cache, "access-ann-1")
			server.expect(t, "bob-0", cache, "access-bob-1")
			server.expect(t, "ann-0", cache, "access-ann-2")
			server.expect(t, "bob-0", cache, "access-bob-2")

			files, _ := filepath.Glob(filepath.Join(folder, "*"))
			if want := map[bool]int{true: 2, false: 4}[isNamed]; len(files) != want {
				t.Errorf("the files and their locks are %v", files)
			}
			for _, file := range append(files, folder) {
				if info, _ := os.Stat(file); info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
					t.Errorf("%s has the mode %v", file, info.Mode())
				}
			}
		})
	}
}

func TestProcessesTakeTurns(t *testing.T) {
	for lifetime, refreshes := range map[int]int{0: 6, 3600: 1} {
		server, cache := serveRotating(t, lifetime), TokenCache{Folder: t.TempDir()}
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() { server.expect(t, "ann-0", cache, "access-ann-") })
		}
		if group.Wait(); server.latest["ann"] != refreshes {
			t.Errorf("with a lifetime of %d, there were %d refreshes", lifetime, server.latest["ann"])
		}
	}
}

func TestACachedTokenStaysWithItsServer(t *testing.T) {
	cache := TokenCache{File: filepath.Join(t.TempDir(), "tokens")}
	serveRotating(t, 3600).expect(t, "ann-0", cache, "access-ann-1")
	sandbox := serveRotating(t, 3600)
	if sandbox.expect(t, "ann-0", cache, "access-ann-1"); !strings.Contains(sandbox.seen()[0].body, "refresh_token=ann-0") {
		t.Errorf("the second server first got %s %s", sandbox.seen()[0].URL, sandbox.seen()[0].body)
	}
}

func TestAnInterruptLosesNoToken(t *testing.T) {
	server, cache := serveRotating(t, 0), TokenCache{Folder: t.TempDir()}
	ctx, cancel := context.WithCancel(t.Context())
	server.onIssue = cancel
	if _, err := server.process(t, "ann-0", cache).Do(ctx, Request{}); err == nil {
		t.Error("the call outlived its interrupt")
	}
	server.expect(t, "ann-0", cache, "access-ann-2")
}

func TestCachesThatCannotBeUsed(t *testing.T) {
	server, folder := serveRotating(t, 0), t.TempDir()
	notes := filepath.Join(folder, "notes.json")
	if err := os.WriteFile(notes, []byte(`{"mine": true}`), 0o600); err != nil {
		t.Fatal(err)
	}
	server.expect(t, "ann-0", TokenCache{File: notes}, "holds something else")
	server.expect(t, "ann-0", TokenCache{File: folder}, "not a regular file")
	server.expect(t, "ann-0", TokenCache{File: filepath.Join(notes, "below")}, "refresh_token_cache cannot be used")
	if text, _ := os.ReadFile(notes); string(text) != `{"mine": true}` || len(server.seen()) > 0 {
		t.Errorf("the file holds %s, and the token was sent %d times", text, len(server.seen()))
	}
	server.expect(t, "ann-0", TokenCache{Folder: notes}, "access-ann-1")
	server.expect(t, "ann-0", TokenCache{Folder: notes}, "configure a new one, and set refresh_token_cache")
}

func TestAServerThatKnowsOnlyTheConfiguredToken(t *testing.T) {
	server := serve(t, issue(1, 0), fine, reply(400, `{"error":"invalid_grant"}`), issue(2, 0), showCredentials(""))
	options := Options{Endpoint: server.URL, Credentials: Credentials{OAuth2: &OAuth2{TokenURL: "/t", RefreshToken: "first", Cache: TokenCache{Folder: t.TempDir()}}}}
	outcome(t, connect(t, options), Request{})
	if got := outcome(t, connect(t, options), Request{}); got != "/ Bearer access-2" || !strings.HasSuffix(server.seen()[3].body, "=first") {
		t.Error(got)
	}
}

func TestScopesThatAreRefused(t *testing.T) {
	for isGuessed, want := range map[bool]string{true: "/ Bearer access-1", false: "invalid_scope"} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch _, _, inHeader := r.BasicAuth(); {
			case r.URL.Path != "/t":
				showCredentials("")(w, r)
			case !inHeader:
				reply(401, `{"error":"invalid_client"}`)(w, r)
			case r.FormValue("scope") != "":
				reply(400, `{"error":"invalid_scope"}`)(w, r)
			default:
				issue(1, 0)(w, r)
			}
		})
		grant := &OAuth2{TokenURL: "/t", ClientID: "id", ClientSecret: "planted", Scopes: []string{"admin"}, GuessedScopes: isGuessed}
		if got := outcome(t, connect(t, Options{Endpoint: server.URL, Credentials: Credentials{OAuth2: grant}}), Request{}); !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestDiscoveryThatLeadsToAnotherHost(t *testing.T) {
	issuer := serve(t, issue(1, 0))
	server := serve(t, reply(200, `{"token_endpoint":"`+issuer.URL+`/token"}`))
	for _, isChosen := range []bool{false, true} {
		grant := &OAuth2{DiscoveryURL: "/.well-known/openid-configuration", ClientID: "id", ChoseDiscovery: isChosen}
		got := outcome(t, connect(t, Options{Endpoint: server.URL, Confined: true, Credentials: Credentials{OAuth2: grant}}), Request{})
		if (len(issuer.seen()) > 0) != isChosen || strings.Contains(got, "set the provider's token_url") == isChosen {
			t.Errorf("chosen %t: %s", isChosen, got)
		}
	}
}
