package secret

import (
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

func TestCutPasswords(t *testing.T) {
	for text, want := range map[string]string{
		"db://app:fig-52@h/app and amqp://:pear@h": "db://app:#@h/app and amqp://:#@h",
		`Server=h;Password=fig-52;User=app`:        `Server=h;Password=#;User=app`,
		`host=h password='fig 52'`:                 `host=h password='#'`,
		"db://app:${PASSWORD}@h":                   "db://app:${PASSWORD}@h",
		"https://h:8443/people/@ann":               "https://h:8443/people/@ann",
	} {
		if got := CutPasswords(text, "#"); got != want || IsIn(text) != (want != text) {
			t.Errorf("%s becomes %s", text, got)
		}
	}
}

func TestASecretInADocument(t *testing.T) {
	for text, want := range map[string]bool{
		`{"db": {"password": "fig"}}`:                true,
		`[{"name": "DB_PASSWORD", "value": "fig"}]`:  true,
		`{"password": 123456}`:                       true,
		`[{"name": "DB_HOST", "value": "h"}]`:        false,
		`{"password": "", "refresh_token": "false"}`: false,
	} {
		if IsIn(text) != want {
			t.Errorf("%s should give %v", text, want)
		}
	}
	if under := (Under{}); !under.Key(nil, "api_token").IsSecret(value.Unknown) || under.Key(nil, "use_api_token").IsSecret(value.Unknown) {
		t.Error("an unknown is a secret by its name, unless that is a switch's")
	}
}

// In each of these the write-only value is pear-17.
func TestRecut(t *testing.T) {
	for _, test := range []struct{ earlier, text, want string }{
		{"run -p (write-only) -v", "run -p pear-17 -v", "run -p (write-only) -v"},
		{"run -p (write-only) -v", "start -p pear-17 -q", "start -p (write-only) -q"},
		{"run -p (write-only) -v", "pear-17", "(write-only)"},
		{"db://app:(write-only)@h", "db://admin:pear-17@other", "db://admin:(write-only)@other"},
		{"run db://reader:***@h -p (write-only)", "run db://reader:fig-52@h -p pear-17", "run db://reader:fig-52@h -p (write-only)"},
	} {
		if got := Recut(test.earlier, test.text); got != test.want {
			t.Errorf("after %q, %q becomes %q", test.earlier, test.text, got)
		}
	}
}

func TestAMessageDoesNotQuoteAFile(t *testing.T) {
	content := []byte("the door code = k7x9q\nmode fast")
	for message, want := range map[string]string{
		"cannot parse k7x9q":          "cannot parse <file>",
		`"fast" is not allowed`:       `"<file>" is not allowed`,
		"line 2: mode fast is broken": "line 2: <file> is broken",
		"the mode is wrong":           "the mode is wrong",
	} {
		if got := WithoutQuotes(message, content); got != want {
			t.Errorf("%q becomes %q", message, got)
		}
	}
}
