package reconcile

import (
	"maps"
	"math"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

const (
	// A name is qualified by what follows one of the first separators, or stands before one of the second.
	// A dash or an underscore makes another name: read and read-only.
	beforeSuffix, afterPrefix = ".@:/", `./:\|`
	// A port below this is a service's own, which a server may take for granted.
	firstFreePort = 1024
)

var (
	shortColour = lazy.Regexp(`(?i)^#?([0-9a-f])([0-9a-f])([0-9a-f])$`)
	quantity    = lazy.Regexp(`^(\d{1,20}(?:\.\d{1,20})?) ?(m|[kMGT]|[KMGT]i|)B?$`)
	multiples   = map[string]*big.Rat{
		"m": big.NewRat(1, 1e3), "": big.NewRat(1, 1), "k": big.NewRat(1e3, 1), "M": big.NewRat(1e6, 1), "G": big.NewRat(1e9, 1), "T": big.NewRat(1e12, 1),
		"Ki": big.NewRat(1<<10, 1), "Mi": big.NewRat(1<<20, 1), "Gi": big.NewRat(1<<30, 1), "Ti": big.NewRat(1<<40, 1),
	}
)

// respelled reports whether an answer is the very value that was sent, written in another way.
func respelled(a *api.Attribute, sent, answer string) bool {
	if sameText(a, sent, answer) {
		return true
	}
	x, y := value.Canonical(sent), value.Canonical(answer)
	return x == y || a.Type == api.Number && sameFloat(x, y) || sameAmount(x, y) || sameAmount(y, x) || SameQuantity(sent, answer) || sameInstant(sent, answer) || sameAddress(x, y) ||
		strings.EqualFold(shortColour().ReplaceAllString(sent, "$1$1$2$2$3$3"), strings.TrimPrefix(answer, "#")) ||
		!a.Has(api.Ordered) && sameItems(sent, answer)
}

// sameAmount allows for a fraction that was kept in floating point, and for seconds with and without their unit.
func sameAmount(x, y string) bool {
	p, err := strconv.ParseFloat(x, 64)
	if err != nil {
		return false
	}
	if duration, ok := value.Duration(y); ok {
		return duration.Seconds() == p
	}
	q, err := strconv.ParseFloat(y, 64)
	// A whole number that has lost its last digits may be another id.
	if err != nil || !strings.Contains(x, ".") {
		return false
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(p, 'g', -1, 32), 64)
	return q == p || q == float64(float32(p)) || q == short && q != math.Trunc(q)
}

// sameFloat allows for a number that is no integer by its type, and too large for a float64 to keep every digit of.
func sameFloat(x, y string) bool {
	p, badP := strconv.ParseFloat(x, 64)
	q, badQ := strconv.ParseFloat(y, 64)
	return badP == nil && badQ == nil && p == q
}

// SameQuantity allows for a number in another unit: 1024Mi and 1Gi, or 0.5 and 500m.
func SameQuantity(x, y string) bool {
	amount := func(text string) *big.Rat {
		parts := quantity().FindStringSubmatch(text)
		if parts == nil {
			return nil
		}
		n, _ := new(big.Rat).SetString(parts[1])
		return n.Mul(n, multiples[parts[2]])
	}
	p, q := amount(x), amount(y)
	return p != nil && q != nil && p.Cmp(q) == 0
}

// sameInstant allows for a time that was rounded to the second.
func sameInstant(x, y string) bool {
	p, okP := value.ParseTime(x)
	q, okQ := value.ParseTime(y)
	return okP && okQ && p.Sub(q).Abs() < time.Second
}

// sameAddress allows for a network that is given by one of its hosts, and for a service's own port.
func sameAddress(sent, answer string) bool {
	if network, err := netip.ParsePrefix(sent); err == nil {
		return network.Masked().String() == answer
	}
	isAt := func(host, endpoint string) bool {
		at, err := netip.ParseAddrPort(endpoint)
		return err == nil && at.Port() < firstFreePort && at.Addr().String() == host
	}
	return isAt(sent, answer) || isAt(answer, sent)
}

// sameItems compares lists that are written as one string, such as scopes.
func sameItems(x, y string) bool {
	items := func(text string) []string {
		items := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		slices.Sort(items)
		return items
	}
	return slices.Equal(items(x), items(y))
}

// otherForm reports whether an answer is the name that was sent with more to it, or the reference in its other form.
func otherForm(sent, answer string) bool {
	sent, answer = strings.ToLower(strings.TrimSpace(sent)), strings.ToLower(answer)
	if !isNameLike(sent) || !isNameLike(answer) {
		return false
	}
	if rest, ok := strings.CutPrefix(answer, sent); ok && rest != "" && strings.IndexByte(beforeSuffix, rest[0]) >= 0 {
		return !isAmountOrAddress(sent) && !strings.Contains(sent, "://")
	}
	if rest, ok := strings.CutSuffix(strings.TrimSuffix(answer, "/"), strings.Trim(sent, "/")); ok && rest != "" {
		return strings.IndexByte(afterPrefix, rest[len(rest)-1]) >= 0 && (rest[len(rest)-1] != '.' || !isAmountOrAddress(sent) && !strings.Contains(rest, "/"))
	}
	// An answer that is shorter has lost something, unless it is the name at the end of a full one, or before its zone.
	if rest, ok := strings.CutSuffix(sent, strings.TrimPrefix(answer, "/")); ok && rest != "" {
		return strings.HasSuffix(rest, "/") && !isAmountOrAddress(strings.TrimSuffix(rest, "/")) || strings.HasSuffix(rest, ":") && strings.Count(rest, ":") > 1
	}
	return strings.HasSuffix(sent, ".") && strings.HasPrefix(sent, answer+".") || numbersParents(sent, answer)
}

func isNameLike(text string) bool {
	return text != "" && !strings.ContainsFunc(text, unicode.IsSpace)
}

// isAmountOrAddress finds what a suffix makes another thing of: 1 and 1.5, or 10.0.0.0 and 10.0.0.0/8.
func isAmountOrAddress(text string) bool {
	_, isNumber := value.Number(text)
	_, err := netip.ParseAddr(text)
	return isNumber || err == nil
}

// numbersParents reports whether a full name has come back with a parent's number in the place of its name.
func numbersParents(sent, answer string) bool {
	given, got := strings.Split(sent, "/"), strings.Split(answer, "/")
	if len(given) != len(got) || len(given) < 4 {
		return false
	}
	for i := range given {
		if given[i] != got[i] && (i == len(given)-1 || isAmountOrAddress(given[i]) || !isAmountOrAddress(got[i])) {
			return false
		}
	}
	return true
}

// answerFor returns what an object's answers say of one attribute. A server may spread a level over the parts that it
// applies to, and keep a word that cannot be sent in its place. The level is there while every entry of a map has it.
func answerFor(a *api.Attribute, sent any, answers value.Object) any {
	answer := answers[a.Name]
	if word, _ := answer.(string); word == "" || len(a.Enum) == 0 || inEnum(a, word) || !inEnum(a, value.Text(sent)) {
		return answer
	}
	for name, sibling := range answers {
		entries := slices.Collect(maps.Values(value.Fields(sibling)))
		if len(entries) > 0 && !secret.IsLabels(name) && !slices.ContainsFunc(entries, func(entry any) bool { return !value.Equal(entry, sent) }) {
			return sent
		}
	}
	return answer
}

func inEnum(a *api.Attribute, text string) bool {
	return slices.ContainsFunc(a.Enum, func(allowed string) bool { return strings.EqualFold(allowed, text) })
}
