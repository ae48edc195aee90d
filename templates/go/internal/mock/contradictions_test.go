package mock

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnAnswerThatTheSpecContradictsIsRefused(t *testing.T) {
	const enveloped = `{"data": ` + pot + `, "meta": {"took": "integer"}}`
	for name, c := range map[string]struct {
		gives      string
		unwrap     Place
		isObserved bool
		complaint  string
	}{
		"the right envelope":             {gives: enveloped, unwrap: Place{"data"}},
		"one of another name":            {gives: enveloped, unwrap: Place{"pot"}, complaint: `has no \"pot\", and has the /pots at \"data\"`},
		"one where there is none":        {gives: pot, unwrap: Place{"data"}, complaint: "at its top"},
		"another part of the response":   {gives: enveloped, unwrap: Place{"meta"}, complaint: `at \"data\", and none at \"meta\"`},
		"one that the probe has seen":    {gives: pot, unwrap: Place{"data"}, isObserved: true},
		"a response with no schema":      {gives: `{}`, unwrap: Place{"data"}},
		"a schema that lacks the object": {gives: `{"ok": "boolean"}`, unwrap: Place{"data"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := pots(pot)
			p.operation("GET /pots/{name}", "", c.gives)
			p.read.Unwrap, p.Observed.Answers = c.unwrap, c.isObserved
			expectComplaint(t, p.play(t, plantIt), "/pots/a", c.complaint)
		})
	}
}

func TestATextThatIsNamedLikeTheEnvelopeIsNoContradiction(t *testing.T) {
	p := pots(`{"data": "string"}`)
	p.Identifiers = []Identifier{{Name: "name", Returned: &Place{"code"}, Schema: &Schema{Type: "integer"}}}
	p.operation("GET /pots/{name}", "", `{"data": {"code": "integer"}}`)
	p.read.Unwrap = Place{"data"}
	expectComplaint(t, p.play(t, `POST /pots {"data": "peat"} -> 200`), "/pots/1", "")
}

func TestAKeyThatThePathCannotTakeIsRefused(t *testing.T) {
	for format, complaint := range map[string]string{"": "", "uuid": `\"code\" cannot be the key`} {
		p := pots(`{"code": "string", "soil": "string"}`)
		p.Identifiers = []Identifier{{Name: "name", Returned: &Place{"code"}, Schema: &Schema{Type: "integer"}}}
		p.find("GET /pots/{name}").Response.Properties["code"].Format = format
		expectComplaint(t, p.play(t, `POST /pots {"soil": "peat"} -> 200`), "/pots/1", complaint)
	}
}

func expectComplaint(t *testing.T, s *Server, path, complaint string) {
	t.Helper()
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	if (answer.Code == http.StatusOK) != (complaint == "") || !strings.Contains(answer.Body.String(), complaint) {
		t.Errorf("got %d %s, and not a complaint of %q", answer.Code, answer.Body, complaint)
	}
}
