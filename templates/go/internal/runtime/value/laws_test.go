package value_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

func TestJSONIsReadBackAsItWasWritten(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		values := r.Values(r.Attributes(3))
		if back, err := value.Parse(value.JSON(values)); err != nil || !value.Identical(back, values) {
			r.Fatalf("%s is read as %v (%v)", value.JSON(values), back, err)
		}
	})
}

func TestEqualIsTheSameBothWays(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		a, b := r.Document(2), r.Document(2)
		if !value.Equal(a, a) || value.Equal(a, b) != value.Equal(b, a) {
			r.Fatalf("%s and %s", value.JSON(a), value.JSON(b))
		}
	})
}

func TestEverySpellingOfANumberHasOnePlainForm(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		whole, fraction := fmt.Sprint(1+r.Int64N(1<<62)), fmt.Sprintf("%d%d", r.IntN(1e6), 1+r.IntN(9))
		plain := json.Number(whole + "." + fraction)
		for _, spelling := range []string{
			"+00" + whole + "." + fraction + "00",
			fmt.Sprintf("%s%se-%d", whole, fraction, len(fraction)),
			fmt.Sprintf("0.%s%sE+%d", whole, fraction, len(whole)),
		} {
			if got, _ := value.Number(spelling); got != plain {
				r.Fatalf("%s is %s, and not %s", spelling, got, plain)
			}
		}
	})
}

func TestEverySpellingOfADurationHasOneForm(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		h, m, s := r.IntN(100), r.IntN(60), r.IntN(60)
		length := time.Duration(h*3600+m*60+s) * time.Second
		for _, format := range []string{"PT%dH%dM%dS", "%02d:%02d:%02d", "%d hours %d min %ds"} {
			if text := fmt.Sprintf(format, h, m, s); value.Canonical(text) != value.Canonical(length.String()) || value.Canonical(text) == value.Canonical((length+time.Second).String()) {
				r.Fatalf("%s is taken for %s", text, value.Canonical(text))
			}
		}
	})
}

func TestAnInstantIsTheSameInEveryZone(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		instant := time.Unix(r.Int64N(1<<32), 0).In(time.FixedZone("", (r.IntN(97)-48)*900))
		utc, later := instant.UTC().Format(value.LocalTimeLayout), instant.Add(time.Second).Format(time.RFC3339)
		for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05.000Z0700"} {
			if text := instant.Format(layout); !value.SameSpelling(text, utc) || value.SameSpelling(text, later) {
				r.Fatalf("%s folds to %s", text, value.Fold(text))
			}
		}
	})
}

func FuzzAnyNameIsAPlaceOfItsOwn(f *testing.F) {
	random.Seed(f)
	f.Fuzz(func(t *testing.T, outer, inner string) {
		outer, inner = "~1"+outer, inner+"~"
		place := value.Place(outer) + "/" + value.Place(inner)
		original := value.Object{outer: value.Object{"other": true}}
		before, edited := value.JSON(original), value.Merge(original)

		value.Set(edited, place, "new")
		if got, _ := value.At(edited, place); got != "new" || value.Fields(edited[outer])[inner] != "new" || value.JSON(original) != before {
			t.Fatalf("setting %q gives %v, from %v", place, edited, original)
		}
		if value.Remove(edited, place); !value.Identical(edited, original) {
			t.Fatalf("removing %q leaves %v", place, edited)
		}
	})
}

func FuzzAPasswordIsCutOutOfItsURI(f *testing.F) {
	random.Seed(f)
	f.Fuzz(func(t *testing.T, password, other string) {
		// No text makes these panic.
		value.Canonical(password + other)
		value.IsHintOf(other, password)

		uri := url.URL{Scheme: "db", User: url.UserPassword("app", password), Host: "h:5432", Path: "/a@b"}
		if rest, got := value.CutPassword(uri.String()); rest != "db://app@h:5432/a@b" || got != password {
			t.Fatalf("%s gives %q and %q", uri.String(), rest, got)
		}
	})
}

func TestWhatCountsAsEmptyZeroOrAMask(t *testing.T) {
	for want, texts := range map[string][]string{
		"empty zero": {`null`, `""`, `[]`, `{}`},
		"zero":       {`false`, `0`, `-0.0e5`},
		"mask":       {`"***"`, `"****-****"`, `"•••"`, `"xxxxxx"`},
		"":           {`true`, `0.001`, `"0"`, `" "`, `[null]`, `{"a": null}`, `"*"`, `"xxx"`, `"***bold***"`},
	} {
		for _, text := range texts {
			v, _ := value.Parse(text)
			var got []string
			for i, holds := range []bool{value.IsEmpty(v), value.IsZero(v), value.IsMask(v)} {
				if holds {
					got = append(got, []string{"empty", "zero", "mask"}[i])
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s is %v", text, got)
			}
		}
	}
}
