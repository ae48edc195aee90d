package transport

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// digestServer checks RFC 7616 for SHA-256, and takes each nonce for three requests whose counts rise.
func digestServer(t *testing.T, algorithm string) *script {
	var mutex sync.Mutex
	counts := map[string]string{}
	hash := func(parts ...string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, ":"))))
	}
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		sent := map[string]string{}
		for _, pair := range regexp.MustCompile(`(\w+)="?([^",]*)`).FindAllStringSubmatch(r.Header.Get("Authorization"), -1) {
			sent[pair[1]] = pair[2]
		}
		isRight := sent["response"] == hash(hash("ann", "depot", "plum"), sent["nonce"], sent["nc"], sent["cnonce"], "auth", hash(r.Method, r.RequestURI))
		if last := counts[sent["nonce"]]; isRight && last != "" && last < sent["nc"] && sent["nc"] <= "00000003" {
			counts[sent["nonce"]] = sent["nc"]
			return
		}
		nonce := fmt.Sprint("n", len(counts))
		counts[nonce] = "0"
		reply(401, "", "WWW-Authenticate", fmt.Sprintf(`Negotiate, Digest realm="depot", nonce=%q, qop="auth", algorithm=%s, stale=%t`, nonce, algorithm, isRight))(w, r)
	})
}

func TestDigest(t *testing.T) {
	server := digestServer(t, "SHA-256")
	client := connect(t, Options{Endpoint: server.URL, Credentials: Credentials{Digest: &Basic{"ann", "plum"}}})
	write := func() {
		if _, err := client.Do(t.Context(), Request{Method: "POST", Path: "/crates?dry=no", Body: []byte(`{}`)}); err != nil {
			t.Error(err)
		}
	}
	for range 4 {
		write()
	}
	if seen := server.seen(); len(seen) != 6 || seen[1].body != `{}` {
		t.Errorf("four writes took %d requests, with one challenge at first and one for a stale nonce", len(seen))
	}
	var group sync.WaitGroup
	for range 20 {
		group.Go(write)
	}
	group.Wait()
}

func TestDigestThatCannotWork(t *testing.T) {
	for algorithm, want := range map[string]string{"SHA-256": "401 Unauthorized (after 2 attempts)", "MD5-sess": "digest authentication that the provider lacks"} {
		client := connect(t, Options{Endpoint: digestServer(t, algorithm).URL, Credentials: Credentials{Digest: &Basic{"ann", "wrong"}}})
		if _, err := client.Do(t.Context(), Request{Method: "POST"}); err == nil || !strings.Contains(err.Error(), want) || MayHaveHappened(err) {
			t.Errorf("%s: %v", algorithm, err)
		}
	}
	server := serve(t, reply(401, "", "WWW-Authenticate", `Basic realm="depot"`))
	_, err := connect(t, Options{Endpoint: server.URL, Credentials: Credentials{Digest: &Basic{"ann", "plum"}}}).Do(t.Context(), Request{})
	if StatusOf(err) != 401 || len(server.seen()) != 1 || server.seen()[0].Header.Get("Authorization") != "" {
		t.Errorf("a server that asks for the password itself: %v", err)
	}
}
