package value

import (
	"strings"
	"testing"
)

func parse(t *testing.T, text string) any {
	t.Helper()
	v, err := Parse(text)
	if err != nil {
		t.Fatal(text, err)
	}
	return v
}

// expectPairs checks that a comparison holds for the pairs in same and for none in different. A pair is written "a | b".
func expectPairs(t *testing.T, compare func(a, b string) bool, same, different []string) {
	t.Helper()
	for want, pairs := range map[bool][]string{true: same, false: different} {
		for _, pair := range pairs {
			if a, b, _ := strings.Cut(pair, " | "); compare(a, b) != want {
				t.Errorf("%s should give %v", pair, want)
			}
		}
	}
}

func TestEqual(t *testing.T) {
	expectPairs(t, func(a, b string) bool { return Equal(parse(t, a), parse(t, b)) },
		[]string{`1.50 | 15e-1`, `{"a": null} | {}`, `{} | {"a": null}`, `[{"a": 1e3}] | [{"a": 1000}]`},
		[]string{`9007199254740993 | 9007199254740992`, `1 | "1"`, `[1, 2] | [2, 1]`, `[] | null`, `{} | {"a": false}`, `"" | null`})
	if Equal(Unknown, Unknown) || !Identical(Unknown, Unknown) || IsKnown(Object{"a": []any{Unknown}}) {
		t.Error("an unknown passes for a value")
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]string{
		"1e21": "1000000000000000000000", "0.10": "0.1", "+007": "7", "-0": "0", "1e9999": "", "0x10": "", "NaN": "", "": "",
	} {
		if got, ok := Number(text); string(got) != want || ok != (want != "") {
			t.Errorf("%q is %q", text, got)
		}
	}
}

func TestParseTakesOneValue(t *testing.T) {
	for _, text := range []string{``, `{} {}`, `1 x`, `{"a":`} {
		if v, err := Parse(text); err == nil {
			t.Errorf("%q is read as %v", text, v)
		}
	}
}

func TestSameSpelling(t *testing.T) {
	expectPairs(t, func(a, b string) bool { return SameSpelling(a, b) },
		[]string{"Example.test. | example.test", "#AB12CD | ab12cd", "2001:db8:0::1 | 2001:DB8::1", "2030-01-02 04:00:00+01:00 | 2030-01-02T03:00:00Z"},
		// These may name two objects.
		[]string{"a b | ab", "60m | 1h", "01 | 1", "a-b | a_b"})
}

func TestCanonical(t *testing.T) {
	expectPairs(t, func(a, b string) bool { return Canonical(a) == Canonical(b) },
		[]string{
			"90m | PT1H30M", "01:30:00 | 5400 seconds", "2030-01-02 | 2030-01-02T00:00:00Z", "10.0.0.1/32 | 10.0.0.1", "1.0 | 1",
			"AA-BB-CC-00-11-22 | aa:bb:cc:00:11:22", `{"b": 1, "a": 2} | {"a":2,"b":1}`, "HTTPS://a.test:443/x/?b=1&a=2 | https://a.test/x?a=2&b=1",
		},
		[]string{"1m | 1ms", "10.0.0.0/24 | 10.0.0.0", "https://a.test:8443 | https://a.test", "http://a.test | https://a.test", "[1,2] | [2,1]"})
}

func TestIsHintOf(t *testing.T) {
	expectPairs(t, IsHintOf,
		[]string{"****** | quince-tart", "[REDACTED] | quince-tart", "qu…art | quince-tart", "tart | quince-tart", "$2b$10$abc | quince-tart"},
		[]string{"****cake | quince-tart", "pl**** | quince-tart", "quince-tar | quince-tart", "plum-cake | quince-tart"})
}

func TestPlaces(t *testing.T) {
	const text = `{"a":{"b/c":[1,null]},"d":2}`
	document := parse(t, text)
	for place, want := range map[string]string{"a/b~1c/0": "1", "a/b~1c/1": "null", "": text, "a/b~1c/2": "", "a/b~1c/-1": "", "d/e": ""} {
		if got, has := At(document, place); has != (want != "") || has && JSON(got) != want {
			t.Errorf("%q holds %v (%v)", place, got, has)
		}
	}
	if got := JSON(Put(document, "a/e/-", true)); got != `{"a":{"b/c":[1,null],"e":[true]},"d":2}` {
		t.Error(got)
	}
	own := Merge(Fields(document))
	if Remove(own, "a/b~1c"); JSON(own) != `{"d":2}` {
		t.Error(own)
	}
	if JSON(document) != text {
		t.Errorf("the original has become %s", JSON(document))
	}
}
