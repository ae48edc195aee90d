package wire

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

func TestValuesSurviveTheWire(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := r.Attributes(3)
		values := r.Values(attributes)
		body, _ := Marshal(api.JSONBody, Encode(attributes, values, ForCreate))
		document, err := value.Parse(string(body))
		if got := Decode(attributes, document, nil); err != nil || !value.Equal(got, values) {
			r.Fatalf("%s went as %s and came back as %s (%v)", value.JSON(values), body, value.JSON(got), err)
		}
	})
}

func TestAnyAnswerDecodesToTheDeclaredTypes(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := r.Attributes(3)
		answer := value.Object{}
		for _, a := range attributes {
			answer[a.ReadPlace()] = r.Document(3)
		}
		once := Decode(attributes, answer, nil)
		// What has the declared types is left as it is by a second trip.
		if twice := Decode(attributes, Encode(attributes, once, ForCreate), nil); !value.Equal(once, twice) {
			r.Fatalf("%s decodes to %s, then to %s", value.JSON(answer), value.JSON(once), value.JSON(twice))
		}
	})
}

func TestExpand(t *testing.T) {
	for _, test := range []struct {
		template string
		key      any
		want     string
	}{
		{"/a/{k}", json.Number("1.2345678901234567e16"), "/a/12345678901234567"},
		{"/a/{k}", "b/c d?#", "/a/b%2Fc%20d%3F%23"},
		{"/a/{+k}", "b/c d", "/a/b/c%20d"},
		{"/v1/topics/{k}", "topics/t", "/v1/topics/t"},
		{"/v1/a:b/{k}", "a:b/t", "/v1/a:b/t"},
		{"/a/{+k}", "b:c/d@e", "/a/b:c/d@e"},
		{"/a/{k}", "", ""},
		{"/a/{k}", "..", ""},
		{"/a/{+k}", "b/../c", ""},
	} {
		if got, err := Expand(test.template, value.Object{"k": test.key}); got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s with %v = %q, %v; want %q", test.template, test.key, got, err, test.want)
		}
	}
}

func FuzzKeyStaysInItsSegment(f *testing.F) {
	random.Seed(f)
	f.Fuzz(func(t *testing.T, key, template string) {
		// No template makes these panic.
		Match(template, Fill(template, value.Object{"k": key}))
		_, _ = Expand(template, value.Object{"k": key})

		path, err := Expand("/things/{k}/parts", value.Object{"k": key})
		if err != nil {
			return
		}
		address, err := url.Parse("http://host" + path)
		if err != nil || strings.Count(address.JoinPath().EscapedPath(), "/") != 3 || address.RawQuery+address.Fragment != "" {
			t.Fatalf("%q gives %q (%v)", key, path, err)
		}
		if back, ok := MatchPath("/things/{k}/parts", path); !ok || !strings.HasSuffix(key, back["k"]) {
			t.Fatalf("%q gives %q, which reads as %q", key, path, back)
		}
	})
}
