package reconcile

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func parse(text string) any {
	v, err := value.Parse(text)
	if err != nil {
		panic(err)
	}
	return v
}

func TestASpellingNeedsAReason(t *testing.T) {
	plain, hidden := &api.Attribute{Name: "v"}, &api.Attribute{Name: "v", Is: api.Sensitive}
	level := &api.Attribute{Name: "v", Enum: []string{"read", "read.all", "hidden"}}
	for _, group := range []struct {
		a                  *api.Attribute
		spellings, changes [][2]string
	}{
		{plain, [][2]string{
			{"Bug ", "bug"}, {"a,  b\r\n", "a,b"}, {"read write", "write read"}, {"#F0A", "ff00aa"}, {"zone.test", "zone.test."},
			{"2031-05-06T09:00:00+02:00", "2031-05-06 07:00:00Z"}, {"2031-05-06", "2031-05-06T00:00:00Z"}, {"2031-05-06T07:00:00.6Z", "2031-05-06T07:00:01Z"},
			{"36h", "P1DT12H"}, {"2 minutes", "120s"}, {"300", "5m0s"}, {"01:30:00", "90m"}, {"2.50", "2.5"}, {"0.1", "0.10000000149011612"},
			{"2048Mi", "2Gi"}, {"0.25", "250m"}, {"1 KiB", "1024"}, {"https://yard.test/a b", "https://yard.test/a%20b"},
			{"HTTPS://Yard.test:443/a%7Eb?y=2&x=1", "https://yard.test/a~b/?x=1&y=2"}, {"::FFFF:10.0.0.1", "10.0.0.1"}, {"10.0.0.1", "10.0.0.1/32"},
			{"10.0.0.7/24", "10.0.0.0/24"}, {"10.0.0.2:53", "10.0.0.2"}, {"AA-BB-CC-00-11-22", "aa:bb:cc:00:11:22"},
			{`{"b": [1], "a": 2}`, `{"a":2,"b":[1],"added":true}`},
			{"db", "db.yard.test."}, {"ann", "ann@yard.test"}, {"redis", "redis:latest"}, {"main", "refs/heads/main"},
			{"yards/n/bins/x", "x"}, {"7", "https://yard.test/bins/7/"}, {"yards/north/bins/x", "yards/81/bins/x"},
			{"anything", "********"}, {"pg://app:quince@db/x", "pg://app:***@db/x"}, {"pg://app:quince@db/x", "pg://app@db/x"},
			{"https://yard.test/in?token=quince", "https://yard.test/in?token=REDACTED"},
		}, [][2]string{
			{"a long sentence", "a long"}, {"one.two.three", "one.two"}, {"abcdef", "abc"}, {"abcdef", "abc..."}, {"x", ""}, {"a/b/c", "a/b"},
			{"read", "read-only"}, {"web", "web_1"}, {"web", "webs"}, {"1", "1.5"}, {"5", "1.5"}, {"10.0.0.0", "10.0.0.0/8"}, {"10.0.0.0/8", "8"},
			{"10.0.0.2:5353", "10.0.0.2"}, {"90m", "1h"}, {"2G", "2Gi"}, {"250m", "250"}, {"9007199254740993", "9007199254740992"}, {"2031-05-06T07:00:00Z", "2031-05-06T23:59:59Z"},
			{"2031-05-06T07:00:00Z", "2031-05-06"}, {"https://yard.test/a?x=1", "https://yard.test/a"}, {"https://yard.test", "http://yard.test"}, {"https://yard.test", "https://yard.test/login"},
			{`{"a": 1, "b": 2}`, `{"a":1}`}, {"public", "hidden"}, {"note", "*** note"}, {"pg://app:quince@db/x", "pg://app:***@other/x"},
			{"pg://app:quince@db/x", "pg://app:medlar@db/x"}, {"yards/north/bins/x", "yards/south/bins/x"},
		}},
		{hidden, [][2]string{
			{"qk_quince_tart_91", ""}, {"qk_quince_tart_91", "qk_...t_91"}, {"qk_quince_tart_91", "****t_91"}, {"qk_quince_tart_91", "t_91"},
			{"qk_quince_tart_91", "[FILTERED]"}, {"qk_quince_tart_91", "hidden"}, {"qk_quince_tart_91", "$argon2id$v=19$abc"},
		}, [][2]string{
			{"qk_quince_tart_91", "qk_...m_17"}, {"qk_quince_tart_91", "qk_medlar_jam_17"}, {"qk_quince_tart_91", "qk_quince_tart"},
		}},
		{level, [][2]string{{"read", "READ"}}, [][2]string{{"read", "read.all"}, {"read", "hidden"}, {"read", "none"}}},
	} {
		for _, pair := range group.spellings {
			if !holds(group.a, pair[0], pair[1]) {
				t.Errorf("%q is not taken for a spelling of %q", pair[1], pair[0])
			}
		}
		for _, pair := range group.changes {
			if holds(group.a, pair[0], pair[1]) {
				t.Errorf("%q is taken for a spelling of %q", pair[1], pair[0])
			}
		}
	}
}

func TestElementsAndKeys(t *testing.T) {
	for _, one := range []struct {
		previous, sent, answer string
		want                   Verdict
	}{
		{`null`, `["a", "a", "b"]`, `["b", "a"]`, Applied},
		{`null`, `["a", "a.b"]`, `["added", "a.b.zone", "a.zone"]`, Applied},
		{`null`, `["a", "b"]`, `["a", "added"]`, NotApplied},
		{`["a", "b"]`, `["a"]`, `["a", "added"]`, Applied},
		{`["a", "b"]`, `["a"]`, `["a", "B"]`, NotApplied},
		{`["a", "b"]`, `["a"]`, `["a.zone", "b.zone"]`, NotApplied},
		{`["a", "b"]`, `[]`, `["b"]`, NotApplied},
		{`[{"n": "a"}, {"n": "b"}]`, `[{"n": "a"}]`, `[{"n": "a", "id": 1}, {"n": "b", "id": 2}]`, NotApplied},
		{`null`, `{"k": "v", "off": false, "password": "p"}`, `{"k": "v", "added": 1}`, Applied},
		{`null`, `{"k": "v", "deep": {"l": "w"}}`, `{"k": "v", "deep": {}}`, NotApplied},
		{`{"k": "v", "l": "w"}`, `{"k": "v"}`, `{"k": "v", "l": "w"}`, NotApplied},
		{`{"k": "v", "l": "w"}`, `{"k": "v"}`, `{"k": "v", "l": "its default"}`, Applied},
	} {
		if got := (&judge{}).value(&api.Attribute{Type: api.Dynamic}, parse(one.sent), parse(one.answer), parse(one.previous)); got != one.want {
			t.Errorf("from %s, %s was answered with %s: the verdict is %d", one.previous, one.sent, one.answer, got)
		}
	}
}
