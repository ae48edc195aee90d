package transport

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

func TestMessages(t *testing.T) {
	for body, want := range map[string]string{
		`{"message":"no such thing","url":"x"}`:                    "no such thing",
		`{"error":{"code":3,"message":"bad"}}`:                     "bad",
		`{"error":"invalid_grant","error_description":"expired"}`:  "invalid_grant; expired",
		`{"errors":[{"field":"name","message":"is taken"}]}`:       "name: is taken",
		`{"errors":{"password":["is too short"],"title":["bad"]}}`: "password: is too short; title: bad",
		`{"detail":[{"loc":["body","size"],"msg":"too big"}]}`:     "body.size: too big",
		`{"odd":1,"token":"abc"}`:                                  `{"odd":1,"token":"***"}`,
		"<html><script>x()</script><h1>Down &amp; out</h1></html>": "Down & out",
		"<Error><Token>abc</Token><Why>old</Why></Error>":          "*** old",
		"invalid token: expired\n\x1b":                             "invalid token: expired",
		`{"secret":"ab`:                                            "(13 bytes, text/plain, not shown)",
		strings.Repeat("x", 5000):                                  strings.Repeat("x", 1000) + "...",
	} {
		_, err := connect(t, Options{Endpoint: serve(t, reply(400, body, "Content-Type", "text/plain")).URL}).Do(t.Context(), Request{Path: "/things"})
		if err.Error() != "GET /things: 400 Bad Request: "+want {
			t.Error(err)
		}
	}
}

func TestNoSecretInLogsOrErrors(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(502)
		_ = r.Write(w)
	}
	server := serve(t, issue(1, 60), echo,
		cutOff(200, `{"pin":"planted-cut`),
		reply(502, `{"existing":{"pin":"planted-other"},"input":"zq"}`),
		reply(307, "", "Location", "/next?sig=planted-sig", "Set-Cookie", "s=planted-cookie", "Link", `</x?access_token=planted-link>; rel="next"`),
		reply(200, `{"visible":"shown","env":[{"name":"DB_PASSWORD","value":"planted-env"}],"dsn":"db://u:planted-dsn@h","deep":{"pin":["planted-new"]}}`),
		reply(200, "planted-text"),
		echo)
	client := connect(t, Options{Endpoint: server.URL, SecretHeaders: map[string]string{"X-Tenant": "planted-header"}, Credentials: Credentials{
		Tokens: []Token{{In: InQuery, Name: "k", Value: "planted query"}, {In: InCookie, Name: "c", Value: "planted-jar"}},
		OAuth2: &OAuth2{TokenURL: "/token", ClientID: "id", ClientSecret: "planted-client"},
	}})
	var output bytes.Buffer
	ctx := tflogtest.RootLogger(t.Context(), &output)
	for _, request := range []Request{
		{Body: []byte(`{"a":[{"pin":"zq"}],"adminPassword":"planted-admin"}`)},
		{Body: []byte(`[{"op":"replace","path":"/pin","value":"planted-patch"}]`)},
		{Path: "/planted-new", Body: []byte(`user%5Bpin%5D=planted-form`), Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}},
	} {
		request.Method, request.Repeatable, request.SecretFields = "PUT", true, []string{"pin"}
		_, err := client.Do(ctx, request)
		fmt.Fprintln(&output, err)
	}
	for line := range strings.Lines(output.String()) {
		for _, secret := range []string{"planted", "zq", "access-1", "refresh-1", base64.StdEncoding.EncodeToString([]byte("id:planted-client"))} {
			if strings.Contains(line, secret) {
				t.Errorf("%s in %s", secret, line)
			}
		}
	}
	if !strings.Contains(output.String(), `\"visible\":\"shown\"`) {
		t.Error("the log does not show bodies")
	}
}

func TestOnlyTheServersWordsAreRedacted(t *testing.T) {
	client := connect(t, Options{Endpoint: serve(t, reply(422, `{"message":"cards and x7z are weak, and plum-tree-41 is taken"}`)).URL})
	client.AddSecrets("cards", "x7z", "Entity", "owl")
	client.AddPath("/cards/{id}")
	_, err := client.Do(t.Context(), Request{Method: "PUT", Path: "/cards/owl", Body: []byte(`{"note":"plum-tree-41"}`)})
	if _, got, _ := strings.Cut(err.Error(), ": "); got != "422 Unprocessable Entity: *** and *** are weak, and <note> is taken" {
		t.Error(err)
	}
	if got := client.RedactPath("/cards/owl"); got != "/cards/***" {
		t.Error(got)
	}
}

func TestTokenRequestIsNotIntercepted(t *testing.T) {
	server := serve(t, issue(1, 60), reply(200, `{}`))
	client := connect(t, Options{Endpoint: server.URL, Credentials: Credentials{OAuth2: &OAuth2{TokenURL: "/token", ClientID: "id", ClientSecret: "planted-client"}}})
	var seen []string
	ctx := Intercept(t.Context(), func(_ context.Context, request Request, next func(Request) (*Response, error)) (*Response, error) {
		seen = append(seen, request.Path+request.URL)
		return next(request)
	})
	if _, err := client.Do(ctx, Request{Path: "/things"}); err != nil || len(seen) != 1 {
		t.Error(seen, err)
	}
}
