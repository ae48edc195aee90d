package transport

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
)

const mask = "***"

// Hiding a short secret wherever it occurs would shred the text, and give the secret away too.
const (
	// wordLength is the least length of a secret that is hidden as a whole word. A shorter one must be in quotes.
	wordLength = 4
	// distinctLength is the least length of a secret that is hidden anywhere.
	distinctLength = 6
)

// secrets is a growing set of values to hide. The cost of redacting depends on the text, not on their number.
type secrets struct {
	mutex sync.RWMutex
	given map[string]bool
	forms map[string]bool
	// lengths maps the first bytes of forms to the lengths of those forms, in order.
	lengths map[string][]int
}

func (s *secrets) add(values ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.given == nil {
		s.given, s.forms, s.lengths = map[string]bool{}, map[string]bool{}, map[string][]int{}
	}
	for _, value := range values {
		if s.given[value] || strings.TrimSpace(value) == "" || value == mask {
			continue
		}
		s.given[value] = true
		for _, form := range formsOf(value) {
			s.forms[form] = true
			start := form[:min(len(form), wordLength)]
			if at, found := slices.BinarySearch(s.lengths[start], len(form)); !found {
				s.lengths[start] = slices.Insert(s.lengths[start], at, len(form))
			}
		}
	}
}

// addHeader adds a header's value and the parts of it that a server may quote alone,
// such as the token after a scheme or the value of one cookie.
func (s *secrets) addHeader(value string) {
	s.add(value)
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(` ;,="`, r) })
	for i, part := range parts {
		if i > 0 && len(part) >= distinctLength {
			s.add(part)
		}
	}
}

// has reports whether the value is a secret, however short.
func (s *secrets) has(value string) bool {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.given[value]
}

func (s *secrets) redact(text string) string {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	var redacted strings.Builder
	// Secrets may overlap, so every position is tried and each run becomes one mask.
	hiddenTo := 0
	for at := range len(text) {
		length := s.longestAt(text, at)
		switch {
		case at < hiddenTo:
		case length > 0:
			redacted.WriteString(mask)
		default:
			redacted.WriteByte(text[at])
		}
		hiddenTo = max(hiddenTo, at+length)
	}
	return redacted.String()
}

// longestAt gives the length of the longest secret that starts at a position, or 0.
func (s *secrets) longestAt(text string, at int) int {
	rest := text[at:]
	if len(rest) >= wordLength {
		for _, length := range slices.Backward(s.lengths[rest[:wordLength]]) {
			if length <= len(rest) && s.forms[rest[:length]] &&
				(length >= distinctLength || !isWordByte(text, at-1) && !isWordByte(text, at+length)) {
				return length
			}
		}
	}
	if at > 0 && strings.IndexByte("\"'`", text[at-1]) >= 0 {
		length := strings.IndexByte(rest[:min(len(rest), wordLength)], text[at-1])
		if length > 0 && s.forms[rest[:length]] {
			return length
		}
	}
	return 0
}

func isWordByte(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	b := text[at]
	return b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}

var percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)

// formsOf lists the ways in which a secret may be written.
func formsOf(secret string) []string {
	forms := []string{secret, strings.TrimSpace(secret), html.EscapeString(secret), unquote(strconv.Quote(secret))}
	query := url.QueryEscape(secret)
	for _, escaped := range []string{query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(secret), (&url.URL{Path: secret}).EscapedPath()} {
		forms = append(forms, escaped, percentEscape.ReplaceAllStringFunc(escaped, strings.ToLower), url.QueryEscape(escaped))
	}
	// JSON encoders differ over HTML characters, slashes and all that is not ASCII.
	guarded, _ := json.Marshal(secret)
	for _, escaped := range []string{unquote(string(guarded)), unquote(string(encodeJSON(secret)))} {
		for _, escaped := range []string{escaped, escapeNonASCII(escaped)} {
			forms = append(forms, escaped, strings.ReplaceAll(escaped, "/", `\/`))
		}
	}
	if len(secret) >= wordLength {
		forms = append(forms, base64Forms(secret)...)
	}
	// A key in PEM form may be quoted a line at a time, or with other line ends.
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= 16 && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}
	return forms
}

// base64Forms covers a secret encoded alone, and within a longer text at each of the three alignments.
func base64Forms(secret string) []string {
	var forms []string
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := encoding.EncodeToString([]byte(secret))
		forms = append(forms, whole, strings.TrimRight(whole, "="))
		for shift := range 3 {
			shifted := encoding.EncodeToString(append(make([]byte, shift), secret...))
			// The characters at either end depend on the secret's neighbours.
			if core := shifted[(shift*8+5)/6 : (shift+len(secret))*8/6]; len(core) >= distinctLength {
				forms = append(forms, core)
			}
		}
	}
	return forms
}

func unquote(quoted string) string { return quoted[1 : len(quoted)-1] }

func escapeNonASCII(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}
