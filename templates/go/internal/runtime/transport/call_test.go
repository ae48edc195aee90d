package transport

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestRedirectedWrites(t *testing.T) {
	write := Request{Method: "PATCH", Path: "/old", Body: []byte(`{"a":1}`)}
	for _, status := range []int{307, 308} {
		server := serve(t, reply(status, "", "Location", "/new"), fine)
		response, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(), write)
		if last := server.seen()[1]; err != nil || last.Method != "PATCH" || last.body != `{"a":1}` || response.URL.Path != "/new" {
			t.Errorf("%d: %s %q, error %v", status, last.Method, last.body, err)
		}
	}

	for _, status := range []int{301, 302, 303} {
		server := serve(t, reply(status, "", "Location", "/new?key=planted"), fine)
		_, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(), write)
		var redirected *Redirected
		if !errors.As(err, &redirected) || redirected.Place != "/new" || !MayHaveHappened(err) || len(server.seen()) != 1 {
			t.Errorf("%d: %d requests, error %v", status, len(server.seen()), err)
		}
	}

	for _, above := range []string{"/orgs/a/things", "/orgs/a/things/", "/orgs/a", "/"} {
		server := serve(t, reply(307, "", "Location", above), fine)
		_, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(), Request{Method: "DELETE", Path: "/orgs/a/things/1"})
		if err == nil || MayHaveHappened(err) || len(server.seen()) != 1 {
			t.Errorf("%s: %d requests, error %v", above, len(server.seen()), err)
		}
	}

	other := serve(t, fine)
	client := connect(t, Options{Endpoint: serve(t, reply(307, "", "Location", other.URL)).URL})
	for _, request := range []Request{write, {Method: "DELETE", URL: other.URL}} {
		if _, err := client.Do(t.Context(), request); err == nil || MayHaveHappened(err) || len(other.seen()) > 0 {
			t.Errorf("another origin: %v", err)
		}
	}
}

func TestReadElsewhereGoesBare(t *testing.T) {
	other := serve(t, reply(404, ""))
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+"/x?keep=1&"+r.URL.RawQuery, http.StatusFound)
	})
	_, err := connect(t, Options{
		Endpoint: server.URL, SecretHeaders: map[string]string{"X-Tenant": "planted-1"},
		Credentials: Credentials{Basic: &Basic{"u", "p"}, Tokens: []Token{{In: InQuery, Name: "k", Value: "planted-2"}, {In: InCookie, Name: "c", Value: "planted-3"}}},
	}).Do(t.Context(), Request{Header: http.Header{"X-Own": {"planted-4"}}})
	got := other.seen()[0]
	if text := fmt.Sprint(got.Header); got.RequestURI != "/x?keep=1" || strings.Contains(text, "planted") || strings.Contains(text, "Basic") {
		t.Errorf("sent %s %s", got.RequestURI, text)
	}
	if err == nil || StatusOf(err) != 0 {
		t.Error(err)
	}
}

func TestRedirectLoop(t *testing.T) {
	_, err := connect(t, Options{Endpoint: serve(t, reply(302, "", "Location", "/again")).URL}).Do(t.Context(), Request{})
	if err == nil || !strings.Contains(err.Error(), "10 redirects") {
		t.Error(err)
	}
}

func TestSignInPageIsNotSuccess(t *testing.T) {
	server := serve(t, reply(307, "", "Location", "/login"), reply(200, "<html>Sign in</html>"))
	_, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(), Request{Method: "DELETE", Path: "/things/1"})
	if err == nil || StatusOf(err) != 0 {
		t.Error(err)
	}
}
