package wire

import (
	"encoding/json"
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

func TestODataKeys(t *testing.T) {
	const guid = "0a1b2c3d-0000-4000-8000-0123456789ab"
	for _, test := range []struct {
		template string
		key      any
		want     string
	}{
		{"/dogs('{id}')", "O'Hare/1", "/dogs('O%27%27Hare%2F1')"},
		{"/dogs('{id}')", "..", "/dogs('..')"},
		{"/dogs('{id}')/toys", "a')/x('b", "/dogs('a%27%27%29%2Fx%28%27%27b')/toys"},
		{"/dogs({id})", json.Number("7"), "/dogs(7)"},
		{"/dogs({id})", guid, "/dogs(" + guid + ")"},
		{"/dogs({id})", "rex's", "/dogs('rex%27%27s')"},
		{"/dogs(kind='pug',id={id})", "ab12", "/dogs(kind='pug',id=ab12)"},
		{"/dogs(kind='pug',id={id})", "1,kind='lab'", ""},
		{"/dogs('a')/toys/{id}", "it's", "/dogs('a')/toys/it%27s"},
	} {
		path, err := Expand(test.template, value.Object{"id": test.key})
		if path != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s with %v gave %q, %v", test.template, test.key, path, err)
		}
		if found, _ := MatchPath(test.template, path); err == nil && found["id"] != value.Text(test.key) {
			t.Errorf("%s was read as %v", path, found)
		}
	}
}
