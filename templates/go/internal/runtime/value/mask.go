package value

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
)

const (
	// maxMask bounds a mask: long text with a row of stars is more likely Markdown.
	maxMask = 256
	// MaxBareHint bounds the end of a secret that a server shows with no mark of the cut.
	MaxBareHint = 12
)

var (
	mask     = lazy.Regexp(`^(\*{3,}(-\*+)*|[•●]{3,}|x{6,}|X{6,})$`)
	maskWord = lazy.Regexp(`^(?i:[\[<({_$*]+(redacted|hidden|masked|filtered|encrypted|sensitive|secret|password|omitted|set|configured|unchanged|not shown)( value)?[\]>)}_$*]+|redacted)$|^(HIDDEN|MASKED)$`)
	cutMark  = lazy.Regexp(`\*{3,}|[•●]{2,}|\.{3,}|…|x{4,}|X{4,}`)
	// The start of what crypt(3), LDAP and Django make of a password.
	passwordHash = lazy.Regexp(`^(\$(1|2[abxy]?|5|6|y|apr1|argon2(id|i|d)|scrypt|pbkdf2[\w-]*)\$|\{(S?SHA\d*|S?MD5|CRYPT)\}|pbkdf2_\w+\$|SCRAM-SHA-\d+\$)`)
	userinfo     = lazy.Regexp(`^([\w+.:-]+://[^:/@\s]*):([^/\s]*)@`)
)

// IsMask reports whether v is nothing but mask characters, which hide a value of any kind.
func IsMask(v any) bool {
	text, _ := v.(string)
	return len(text) <= maxMask && mask().MatchString(text)
}

// IsHint reports whether text is what servers show in place of a secret: a mask, a word such as
// [redacted], its ends around a cut, or its hash. Ordinary text may look the same, so ask this of secrets alone.
func IsHint(text string) bool {
	return len(text) <= maxMask && (len(strings.Fields(text)) <= 2 || strings.Contains(text, "=***")) &&
		(cutMark().MatchString(text) || maskWord().MatchString(text) || passwordHash().MatchString(text))
}

// IsHintOf reports whether a server that holds the secret could show this for it.
func IsHintOf(shown, secret string) bool {
	if !IsHint(shown) {
		isEnd := strings.HasPrefix(secret, shown) || strings.HasSuffix(secret, shown)
		return isEnd && len(shown) <= min(MaxBareHint, len(secret)/2) ||
			strings.HasSuffix(shown, fmt.Sprintf("%x", sha256.Sum256([]byte(secret))))
	}
	if maskWord().MatchString(shown) || passwordHash().MatchString(shown) {
		return true
	}
	ends := cutMark().Split(shown, -1)
	first, last := strings.Trim(ends[0], " -"), strings.Trim(ends[len(ends)-1], " -")
	// The start may be a label of the server's own, so it counts only where no end is shown.
	return strings.HasSuffix(secret, last) && (last != "" || strings.HasPrefix(secret, first))
}

// CutPassword returns a URI without its password, and the password.
func CutPassword(uri string) (rest, password string) {
	if !strings.Contains(uri, "://") {
		return uri, ""
	}
	found := userinfo().FindStringSubmatch(uri)
	if found == nil {
		return uri, ""
	}
	if password, _ = url.PathUnescape(found[2]); password == "" {
		password = found[2]
	}
	return found[1] + "@" + uri[len(found[0]):], password
}
