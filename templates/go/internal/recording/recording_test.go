package recording

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

const server = "https://farm.example.com"

var farm = &api.Provider{
	Auth: []api.Scheme{{Kind: api.Token, In: api.Query, Name: "k"}},
	Resources: []*api.Resource{{
		Create: []api.Call{{Method: "POST", Path: "/admin/pots", IdempotencyKey: &api.Param{Name: "once"}}},
		Attributes: []api.Attribute{
			{Name: "pin", Type: api.Integer, Is: api.Optional | api.Sensitive},
			{Name: "motto", Is: api.Optional | api.Sensitive},
		},
	}},
}

// A line is `resource METHOD /path body -> status body`, where the resource is "-" outside a change.
var line = regexp.MustCompile(`(?s)^(\S+) (\w+) (\S+) ?(.*) -> (\d+) ?(.*)$`)

func send(t *testing.T, through http.RoundTripper, text string) (got, want string) {
	t.Helper()
	parts, ctx := line.FindStringSubmatch(text), t.Context()
	if parts[1] != "-" {
		ctx = Applying(ctx, parts[1])
	}
	request, _ := http.NewRequestWithContext(context.WithValue(ctx, line, parts), parts[2], server+parts[3], strings.NewReader(parts[4]))
	request.SetBasicAuth("me", "admin")
	response, err := through.RoundTrip(request)
	stub.ExpectError(t, err, "")
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %s", response.StatusCode, body), parts[5] + " " + parts[6]
}

// record goes through a file, whose text it also returns.
func record(t *testing.T, lines ...string) (*Recording, string) {
	t.Helper()
	recorder := NewRecorder(farm, func() string { return "create" })
	through := recorder.Wrap(roundTripper(func(request *http.Request) (*http.Response, error) {
		parts := request.Context().Value(line).([]string)
		status, _ := strconv.Atoi(parts[5])
		header := http.Header{"X-Session": {"session-4711"}}
		return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(parts[6]))}, nil
	}))
	for _, text := range lines {
		send(t, through, text)
	}
	run := Run{Servers: []string{server}, Mark: regexp.MustCompile(`(?i)mark[a-z]{3}`), Marks: map[string]string{"markabc": "markown"}}
	file := filepath.Join(t.TempDir(), "pot.json")
	stub.ExpectError(t, recorder.Finish(Recording{Settings: map[string]string{"endpoint": Origin}}, run).Save(file), "")
	loaded, err := Load(file)
	stub.ExpectError(t, err, "")
	text, _ := os.ReadFile(file)
	return loaded, string(text)
}

func replay(t *testing.T, r *Recording, lines ...string) *Player {
	t.Helper()
	player := NewPlayer(r, farm, func() string { return "create" })
	for _, text := range lines {
		if got, want := send(t, player, text); got != want && player.Fault() == nil {
			t.Errorf("%s: got %s", text, got)
		}
	}
	return player
}

func expectMatch(t *testing.T, player *Player) {
	t.Helper()
	if player.Fault() != nil || player.Unplayed() != nil {
		t.Errorf("got %v and %v", player.Fault(), player.Unplayed())
	}
}

func TestChangesComeInAnyOrderAndReadsInAnyNumber(t *testing.T) {
	absent, makeA, pending, ready := `a GET /a -> 404 `, `a POST /a {} -> 202 `, `a GET /a -> 200 "pending"`, `a GET /a -> 200 "ready"`
	makeB, refresh, listed := `b POST /b {} -> 201 `, `- GET /a -> 200 "ready"`, `- GET /all -> 200 ["a"]`
	remove, gone := `- DELETE /a -> 204 `, `- GET /a -> 404 `
	r, _ := record(t, `a GET /all -> 200 []`, absent, makeA, pending, pending, ready, makeB, listed, refresh, remove, gone)
	expectMatch(t, replay(t, r, makeB, absent, makeA, pending, ready, ready, refresh, refresh, refresh, remove, gone, gone))
	expectMatch(t, replay(t, r, absent, makeA, listed, makeB, remove))
}

func TestARefusalThatWasTriedAgainIsLeftOut(t *testing.T) {
	r, _ := record(t, `a POST /a {} -> 401 `, `a POST /a {} -> 429 `, `a POST /a {} -> 201 `, `- DELETE /a -> 204 `,
		`- GET /a -> 403 `, `- PUT /a {} -> 201 `, `- GET /a -> 200 1`)
	expectMatch(t, replay(t, r, `a POST /a {} -> 201 `, `- DELETE /a -> 204 `, `- GET /a -> 403 `, `- PUT /a {} -> 201 `, `- GET /a -> 200 1`))
}

func TestAMismatchNamesTheRequestAndThePlace(t *testing.T) {
	const create = `a POST /a {"size":1,"password":"quince-1","tags":["x"]} -> 201 `
	r, _ := record(t, create, `a PUT /a/1 {"password":"quince-1"} -> 204 `)
	for complaint, lines := range map[string][]string{
		"POST /b is sent where it has POST /a":   {`a POST /b {} -> 0 `},
		"POST /a adds body/data":                 {`a POST /a {"data":{}} -> 0 `},
		"POST /a lacks body/size":                {`a POST /a {"password":"quince-1","tags":["x"]} -> 0 `},
		`has "1" at body/size, and not 1`:        {`a POST /a {"size":"1","password":"quince-1","tags":["x"]} -> 0 `},
		"has another shape at body/tags":         {`a POST /a {"size":1,"password":"quince-1","tags":"x"} -> 0 `},
		"has another secret at body/password":    {create, `a PUT /a/1 {"password":"medlar-2"} -> 0 `},
		"DELETE /a is a write that it does not":  {`b DELETE /a -> 0 `},
		"GET /a/2 is a read that it does not ha": {create, `- GET /a/2 -> 0 `},
	} {
		fault := replay(t, r, lines...).Fault()
		if fault == nil || !strings.Contains(fault.Error(), complaint) || strings.Contains(fault.Error(), "medlar") {
			t.Errorf("got %v, and not %s", fault, complaint)
		}
	}
	stub.ExpectError(t, replay(t, r, create).Unplayed(), "PUT /a/1 was recorded, and is not made")
}

func TestTheTestsOwnSecretsComeBackInAReplay(t *testing.T) {
	exchanges := []string{
		`a POST /admin/pots?k=key-4711&once=1 {"motto":"swordfish","pin":98765} -> 201 {"motto":"swordfish","pin":98765,"says":"it is swordfish"}`,
		`a DELETE /admin/pots/swordfish -> 204 `,
	}
	r, text := record(t, exchanges...)
	for _, secret := range []string{"swordfish", "98765", "4711"} {
		if strings.Contains(text, secret) {
			t.Errorf("%s is in %s", secret, text)
		}
	}
	exchanges[0] = strings.Replace(exchanges[0], "k=key-4711&once=1", "k=other&once=2", 1)
	expectMatch(t, replay(t, r, exchanges...))
	// The password is "admin", which must not turn the path into one that matches any.
	stub.ExpectError(t, replay(t, r, `a POST /other/pots {} -> 0 `).Fault(), "where it has POST /admin/pots")
}

func TestNoSecretOfTheAPIsIsKept(t *testing.T) {
	for secret, answer := range map[string]any{
		"admin":        value.Object{"password": "admin"},
		"fluffy":       value.Object{"secretAnswer": "fluffy"},
		"session-4711": value.Object{"says": "session-4711"},
		"bWU6YWRtaW4":  value.Object{"says": "bWU6YWRtaW4="},
		"sloe-1":       value.Object{"url": "https://hooks.example.com/x?token=sloe-1&a=b"},
		"sloe-2":       value.Object{"url": "postgres://me:sloe-2@db.example.com"},
		"sloe-3":       value.Object{"config": `{"clientSecret":"sloe-3"}`},
		"sloe-4":       []any{value.Object{"name": "API_TOKEN", "value": "sloe-4"}},
		"sloe-5":       value.Object{"credentials": value.Object{"inner": []any{"sloe-5"}}},
		"sloe-6":       value.Object{"token": "sloe-6", "by": value.Object{"sloe-6": true}},
		"wxyz":         value.Object{"token": "sk-...wxyz"},
		"MIIEvQ":       value.Object{"pem": "-----BEGIN PRIVATE KEY-----\nMIIEvQ\n-----END PRIVATE KEY-----"},
		"c2lnbg":       value.Object{"pass_on": "eyJhbGciOiJ9.eyJzdWIiOiJ9.c2lnbg"},
		"Lm8Zx0Vb7Nc":  value.Object{"code": "k3Jd9sPq2-Lm8Zx0Vb7Nc_4Rt6Yw1Hs"},
		"K7MDENG":      value.Object{"code": "wJalrXUtnFEMI/K7MDENG+bPxRfiCYz3Qa="},
		"qXzRtLmPaB":   value.Object{"code": "qXzRtLmPaBwYeKdN"},
	} {
		if _, text := record(t, `- GET /a -> 200 `+value.JSON(answer)); strings.Contains(text, secret) {
			t.Errorf("%s is in %s", secret, text)
		}
	}
}

func TestARandomKeyWithSeparatorsStillLeadsToItsObject(t *testing.T) {
	const key, words = "k3Jd9sPq2-Lm8Zx0Vb7Nc/4Rt6Yw1Hs", "Microsoft/VirtualMachines-Standard_D2s_v3"
	_, text := record(t, `a POST /a {} -> 201 {"id":"`+key+`","kind":"`+words+`"}`, `a DELETE /a/`+url.PathEscape(key)+` -> 204 `)
	if strings.Count(text, fmt.Sprintf("a%0*d", len(key)-1, 1)) != 2 || !strings.Contains(text, words) {
		t.Error(text)
	}
}

func TestTwoRunsGiveOneRecording(t *testing.T) {
	run := func(id, other string, at time.Time) string {
		answer := value.JSON(value.Object{
			"id": id, "name": "MARKABC", "beside": other, "self": server + "/a/" + id, "due": "2035-01-02T23:59:59Z",
			"made": at.Format(time.RFC3339Nano), "seen": at.Add(time.Hour).UnixMilli(),
		})
		_, text := record(t, `a POST /a {"name":"markabc"} -> 201 `+answer, `a DELETE /a/`+id+` -> 204 `)
		return text
	}
	first := run("3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c", "markxyz", time.Now().UTC())
	second := run("9a8b7c6d-5e4f-4a3b-8c1d-0e9f8a7b6c5d", "markqrs", time.Now().Add(time.Minute).In(time.FixedZone("", 7200)))
	for _, kept := range []string{"2035-01-02T23:59:59Z", `"MARKOWN"`, Origin + "/a/a0000000-", `"made":"2020-01-01T00:00:00Z"`, `"seen":1577836801000`} {
		if !strings.Contains(first, kept) || first != second {
			t.Fatalf("they differ, or lack %s:\n%s\n%s", kept, first, second)
		}
	}
}

func TestLoadSaysWhatIsWrongWithAFile(t *testing.T) {
	_, sound := record(t, `- GET /a -> 200 1`)
	for text, complaint := range map[string]string{
		"\uFEFF" + strings.ReplaceAll(sound, "\n", "\r\n"): "",
		`{"version": 2, "exchanges": 1}`:                   "from a newer tfsmith",
		`{"version": 1, "exchanges": [null]}`:              "it lacks",
		sound[:len(sound)/2]:                               "cannot be read",
	} {
		file := filepath.Join(t.TempDir(), "pot.json")
		stub.ExpectError(t, os.WriteFile(file, []byte(text), 0o600), "")
		_, err := Load(file)
		stub.ExpectError(t, err, complaint)
	}
}
