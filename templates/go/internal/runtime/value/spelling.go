package value

import (
	"net/netip"
	"strings"
	"time"
)

// Fold gives one form to the spellings that servers commonly take for the same string.
func Fold(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if instant, ok := ParseTime(text); ok {
		return instant.UTC().Format(time.RFC3339)
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return prefix.String()
	}
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if document, err := Parse(text); err == nil {
			return JSON(document)
		}
	}
	return strings.ToLower(strings.TrimRight(strings.TrimPrefix(text, "#"), "./"))
}

// SameSpelling reports whether two scalars differ by no more than their spelling.
func SameSpelling(a, b any) bool {
	return Fold(Text(a)) == Fold(Text(b))
}

// SameMember reports whether two members of an access policy, each TYPE:VALUE, are one principal. As in Google's IAM, the
// case of a type counts, and that of an address or a domain does not. The subject in a principal:// URI is another system's, and is exact.
func SameMember(x, y string) bool {
	fold := func(member string) string {
		live := strings.TrimPrefix(member, "deleted:")
		cut := strings.Index(live, ":") + 1
		if strings.HasPrefix(live[cut:], "//") || live == "allUsers" || live == "allAuthenticatedUsers" {
			return member
		}
		return member[:len(member)-len(live)+cut] + strings.ToLower(live[cut:])
	}
	return fold(x) == fold(y)
}

// LocalTimeLayout is RFC 3339 with no offset.
const LocalTimeLayout = "2006-01-02T15:04:05.999999999"

// ParseTime reads RFC 3339 and its common near misses. A time with no offset is taken as UTC.
func ParseTime(text string) (time.Time, bool) {
	if len(text) < len("2006-01-02T15:04:05") || text[4] != '-' {
		return time.Time{}, false
	}
	text = strings.ToUpper(strings.Replace(text, " ", "T", 1))
	for _, layout := range []string{time.RFC3339Nano, LocalTimeLayout, LocalTimeLayout + "Z0700"} {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, true
		}
	}
	return time.Time{}, false
}
