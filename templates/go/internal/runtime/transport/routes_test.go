package transport

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
)

// showCredentials answers with the path and all that could identify the caller.
func showCredentials(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		shown := []string{name + r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.Header.Get("Sudo"), r.Header.Get("X-Team")}
		_, _ = fmt.Fprint(w, strings.Join(strings.Fields(strings.Join(shown, " ")), " "))
	}
}

func outcome(t *testing.T, client *Client, request Request) string {
	response, err := client.Do(t.Context(), request)
	if err != nil {
		return err.Error()
	}
	return string(response.Body)
}

func TestRoutes(t *testing.T) {
	main, other := serve(t, showCredentials("main")), serve(t, showCredentials("other"))
	tokens := map[string]Token{
		"token": {Setting: "token", Name: "Authorization", Prefix: "Bearer ", Value: "T"},
		"key":   {Setting: "key", Name: "X-Key", Value: "K"},
		"sudo":  {Setting: "sudo", Name: "Sudo", Value: "S"},
		"model": {Setting: "model", Name: "Authorization", Prefix: "Bearer ", Value: "M"},
	}
	routes := []api.Route{
		{Method: "GET", Path: "/admins/{id}", Takes: []string{"basic"}},
		{Method: "GET", Path: "/admins/me", Takes: []string{"key"}},
		{Method: "GET", Path: "/prices", Open: true},
		{Method: "GET", Path: "/files/{+name}", Server: "files"},
		{Method: "GET", Path: "/models", Server: "files", Takes: []string{"model"}},
		{Method: "PUT", Path: "/drop", Server: "files", Open: true},
		{Method: "GET", Path: "/lost", Server: "unset"},
	}
	const all = "token key sudo model basic"
	call := func(template, path string) Request { return Request{Template: template, Path: path} }
	for name, test := range map[string]struct {
		set     string
		request Request
		want    string
	}{
		"the usual credentials":          {all, call("/pets", "/pets"), "main/v1/pets Bearer T S blue"},
		"a call's own":                   {all, call("/admins/{id}", "/admins/me"), "main/v1/admins/me Basic dTpw S blue"},
		"other names in a template":      {all, call("/admins/{login}", "/admins/7"), "main/v1/admins/7 Basic dTpw S blue"},
		"a hook's path":                  {all, Request{Path: "/admins/me"}, "main/v1/admins/me K S blue"},
		"its own are not set":            {"token sudo", call("/admins/{id}", "/admins/7"), "main/v1/admins/7 Bearer T S blue"},
		"another host's are no stand-in": {"model", call("/pets", "/pets"), "main/v1/pets blue"},
		"an open call":                   {all, call("/prices", "/prices"), "main/v1/prices blue"},
		"a second server":                {"token model", call("/files/{+name}", "/files/a/b"), "other/v2/files/a/b Bearer T blue"},
		"a second server's own":          {all, call("/models", "/models"), "other/v2/models Bearer M blue"},
		"an open second server":          {all, Request{Method: "PUT", Template: "/drop", Path: "/drop"}, "other/v2/drop"},
		"a link to a declared call":      {all, Request{URL: other.URL + "/v2/models?page=2"}, "other/v2/models Bearer M blue"},
		"a link to a job there":          {"token", Request{URL: other.URL + "/jobs/1"}, "other/jobs/1 Bearer T blue"},
		"a link away from its server":    {all, Request{Template: "/pets", URL: other.URL + "/pets"}, "other/pets"},
		"a server that is not set":       {all, call("/lost", "/lost"), "GET /lost: set it"},
	} {
		t.Run(name, func(t *testing.T) {
			credentials := Credentials{Reach: map[string]api.Reach{"sudo": api.Everywhere, "model": api.OnlyWhereTaken}}
			for _, name := range strings.Fields(test.set) {
				if name == "basic" {
					credentials.Basic = &Basic{"u", "p"}
				} else {
					credentials.Tokens = append(credentials.Tokens, tokens[name])
				}
			}
			client := connect(t, Options{
				Endpoint: main.URL + "/v1", Servers: map[string]Server{"files": {URL: other.URL + "/v2"}, "unset": {Unusable: "set it"}},
				Routes: routes, Takes: []string{"token"}, Confined: true, Credentials: credentials, SecretHeaders: map[string]string{"X-Team": "blue"},
			})
			if got := outcome(t, client, test.request); got != test.want {
				t.Errorf("got %q", got)
			}
		})
	}

	client := connect(t, Options{
		Endpoint: main.URL, Servers: map[string]Server{"files": {URL: other.URL + "/v2"}}, Routes: routes,
		Credentials: Credentials{Tokens: []Token{tokens["token"]}},
	})
	if err := client.MayCall("GET", "/models"); err == nil || !strings.HasSuffix(err.Error(), "set the provider's model") {
		t.Errorf("with the endpoint's token alone: %v", err)
	}
	if path, _ := client.RelativePath(call("/models", "/models"), &url.URL{Path: "/v2/models"}); path != "/models" {
		t.Errorf("a link within the second server is %q", path)
	}
	if client.Confine(); client.MayCall("GET", "/files/{+name}") == nil || client.MayCall("GET", "/pets") != nil {
		t.Error("a confined client may call the endpoint, and no second host")
	}
}

func TestAnOpenCallThatIsRefused(t *testing.T) {
	main, other := serve(t, reply(401, ""), showCredentials("main")), serve(t, reply(401, ""))
	client := connect(t, Options{
		Endpoint: main.URL, Servers: map[string]Server{"other": {URL: other.URL}},
		Routes:      []api.Route{{Method: "GET", Path: "/a", Open: true}, {Method: "GET", Path: "/b", Open: true, Server: "other"}},
		Credentials: Credentials{Basic: &Basic{"u", "p"}},
	})
	if got := outcome(t, client, Request{Path: "/a"}); got != "main/a Basic dTpw" || main.seen()[0].Header.Get("Authorization") != "" {
		t.Errorf("at the endpoint: %s", got)
	}
	if got := outcome(t, client, Request{Path: "/b"}); !strings.Contains(got, "401") || len(other.seen()) != 1 {
		t.Errorf("at another host: %s, after %d requests", got, len(other.seen()))
	}
}

func TestAnEndpointThatIsSetConfinesTheRun(t *testing.T) {
	other := serve(t, showCredentials("other"))
	main := serve(t, reply(302, "", "Location", other.URL+"/moved"))
	host := strings.TrimPrefix(other.URL, "http://")
	for allowed, isReached := range map[string]bool{"": false, "127.0.0.1:1": false, "*.0.0.2": false, host: true, "127.0.0.1": true, "*.0.0.1": true, "*": true} {
		client := connect(t, Options{Endpoint: main.URL, Confined: true, AllowedHosts: strings.Fields(allowed), Credentials: Credentials{Basic: &Basic{"u", "p"}}})
		for _, request := range []Request{{Path: "/pets"}, {URL: other.URL + "/moved"}} {
			before := len(other.seen())
			got := outcome(t, client, request)
			if isReached && got != "other/moved" || !isReached && (len(other.seen()) > before || !strings.Contains(got, "allowed_hosts")) {
				t.Errorf("with %q allowed: %s", allowed, got)
			}
		}
	}
}
