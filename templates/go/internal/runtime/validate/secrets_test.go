package validate

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

var relay = []api.Attribute{
	{Name: "mode", Is: api.Optional, Enum: []string{"fast"}, Pattern: "^f"},
	{Name: "smtp", Type: api.Map, Is: api.Optional, Min: "1", Elem: &api.Attribute{}},
	{Name: "vault", Type: api.Map, Is: api.Optional | api.Sensitive, Elem: &api.Attribute{Max: "1"}},
	{Name: "secret_values", Type: api.Map, Is: api.Local | api.Sensitive | api.Managing, Elem: &api.Attribute{}},
}

func TestNoProblemQuotesAValue(t *testing.T) {
	problems := Config(relay, value.Object{
		"mode": "planted", "smtp": value.Object{"password": "planted"}, "vault": value.Object{"planted": "planted"},
	})
	if len(problems) != 4 || strings.Contains(value.JSON(problems), "planted") {
		t.Error(problems)
	}
}

func TestAMapIsCheckedWithItsSecrets(t *testing.T) {
	for count, secrets := range map[int][]any{0: {value.Object{"smtp.password": "p"}, value.Unknown}, 1: {nil}} {
		for _, given := range secrets {
			if problems := Config(relay, value.Object{"smtp": value.Object{}, "secret_values": given}); len(problems) != count {
				t.Error(given, problems)
			}
		}
	}
}

func TestAnUnknownValueIsRefusedByItsName(t *testing.T) {
	problems := Config(relay, value.Object{"smtp": value.Object{"api_key": value.Unknown, "use.refresh.tokens": value.Unknown}})
	if len(problems) != 1 || !strings.HasPrefix(problems[0].Text, "smtp.api_key ") {
		t.Error(problems)
	}
}

func TestAKeyOfSecretValuesMustLeadToAFreePlace(t *testing.T) {
	attributes := append([]api.Attribute{{Name: "status", Type: api.Map, Is: api.Output, Elem: &api.Attribute{}}}, relay...)
	for key, want := range map[string]string{
		"smtp.pin":   "",
		"smtp.host":  `secret_values["smtp.host"] is set in smtp too`,
		"status.pin": `secret_values["status.pin"] cannot be set, since only the server sets status`,
		"mode.pin":   `secret_values["mode.pin"] names no key in a map`,
	} {
		got := problemsOf(value.Object{"smtp": value.Object{"host": "h"}, "secret_values": value.Object{key: "p"}}, attributes...)
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s gives %q", key, got)
		}
	}
}
