package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

// The generator's tests read the same file.
func TestSharedCases(t *testing.T) {
	var cases map[string][]string
	data, err := os.ReadFile("testdata/names.json")
	if err != nil || json.Unmarshal(data, &cases) != nil || len(cases) != 4 {
		t.Fatal("the cases cannot be read", err)
	}
	for list, holds := range map[string]func(string) bool{
		"secret":          func(name string) bool { return IsName(name) && Mentions(name) },
		"plain":           func(name string) bool { return !IsName(name) },
		"withPassword":    IsIn,
		"withoutPassword": func(text string) bool { return !IsIn(text) },
	} {
		for _, text := range cases[list] {
			if !holds(text) {
				t.Errorf("%q is not taken for %s", text, list)
			}
		}
	}
}

func TestEncodingsInAnyOrder(t *testing.T) {
	unquoted := func(quoted []byte, _ error) string { return string(quoted[1 : len(quoted)-1]) }
	encodings := map[string]func(string) string{
		"plain":      func(text string) string { return text },
		"query":      url.QueryEscape,
		"slash kept": func(text string) string { return strings.ReplaceAll(url.PathEscape(text), "%2F", "/") },
		"json":       func(text string) string { return unquoted(json.Marshal(text)) },
		"ascii json": strings.NewReplacer(`\`, `\\`, `"`, `\"`, "/", `\/`, "é", `\u00e9`).Replace,
		"html":       html.EscapeString,
		"base64":     func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"base64url":  func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) },
	}
	for _, secret := range []string{`p@ss/w"o\rd <é>+`, `a"/`, "x7z", "owl"} {
		known := &Set{}
		known.Add(secret)
		for first, inner := range encodings {
			for second, outer := range encodings {
				if got := known.Redact("got " + outer(inner(secret)) + " here"); got != "got *** here" {
					t.Errorf("%s as %s, then %s: %s", secret, first, second, got)
				}
			}
		}
	}
}

func TestRedact(t *testing.T) {
	known := &Set{}
	known.Add("a", "test", "x7z", "overlap-one", "one-more", "object")
	for i := range 5000 {
		known.Add(fmt.Sprintf("key_%08d", i))
	}
	for text, want := range map[string]string{
		`name "a" is bad`: `name "***" is bad`, "latest test": "latest ***", "overlap-one-more!": "***!", "xkey_00004999": "x***",
		"codex7z": "code***", "q=%22test%22": "q=%22***%22", `\ntest`: `\n***`,
		"sent " + base64.StdEncoding.EncodeToString([]byte(`{"pin":"x7z"}`)):  "sent ***",
		base64.StdEncoding.EncodeToString([]byte("\x00\x01\x02key_00000042")): "AAEC***",
	} {
		if got := known.Redact(text); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
	if got := known.RedactDistinct("a test of the object overlap-one"); got != "a test of the object ***" {
		t.Error(got)
	}
}

func TestNameValues(t *testing.T) {
	sent := value.Object{"note": "plum-tree-41", "kind": "valid", "tags": []any{"quince"}}
	got := NameValues(`plum-tree-41 is not valid, nor is 'quince'`, sent)
	if got != "<note> is not valid, nor is <tags>" {
		t.Error(got)
	}
}
