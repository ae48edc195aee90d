package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
)

// maxDecodings bounds the encodings that are undone, one within another.
const maxDecodings = 3

// formsOf lists the ways to write a secret that no decoding undoes.
func formsOf(secret string) []string {
	forms := []string{secret, strings.TrimSpace(secret), strings.ReplaceAll(secret, " ", "+")}
	if len(secret) >= DistinctLength && !IsCommon(secret) {
		forms = append(forms, strings.ToLower(secret), strings.ToUpper(secret))
	}
	forms = append(forms, base64Forms(secret)...)
	if quoted := value.JSON(secret); quoted != `"`+secret+`"` {
		escaped := quoted[1 : len(quoted)-1]
		forms = append(append(forms, escaped), base64Forms(escaped)...)
	}
	// A key in PEM form may be quoted a line at a time, or with other line ends.
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= 16 && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}
	return forms
}

// base64Forms covers a secret within encoded bytes that are no text, at each of the three alignments.
func base64Forms(secret string) []string {
	var forms []string
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for shift := range 3 {
			shifted := encoding.EncodeToString(append(make([]byte, shift), secret...))
			// The characters at either end depend on the secret's neighbours.
			if core := shifted[(shift*8+5)/6 : (shift+len(secret))*8/6]; len(core) >= DistinctLength {
				forms = append(forms, core)
			}
		}
	}
	return forms
}

// view is a text, or a part of it, with one encoding undone.
type view struct {
	text string
	// source gives the part of the encoded text that a part of this one came from.
	source func(span) span
}

// escapes are the encodings that work a character at a time. Encoders differ in which characters they leave alone.
var escapes = []struct {
	sign   string
	escape func() *regexp.Regexp
	undo   func(string) string
}{
	{"%", lazy.Regexp(`%[0-9A-Fa-f]{2}`), func(escape string) string {
		plain, _ := url.PathUnescape(escape)
		return plain
	}},
	{`\`, lazy.Regexp(`\\u[dD][89abAB][0-9A-Fa-f]{2}\\u[0-9A-Fa-f]{4}|\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\\["'\\/bfnrt]`), func(escape string) string {
		var plain string
		if json.Unmarshal([]byte(`"`+escape+`"`), &plain) != nil {
			plain, _ = strconv.Unquote(`"` + strings.Replace(escape, `\'`, `'`, 1) + `"`)
		}
		return plain
	}},
	{"&", lazy.Regexp(`&#?\w{2,8};`), html.UnescapeString},
}

var urlAlphabet = strings.NewReplacer("-", "+", "_", "/")

func viewsOf(text string) []view {
	var views []view
	for _, encoding := range escapes {
		if !strings.Contains(text, encoding.sign) {
			continue
		}
		if matches := encoding.escape().FindAllStringIndex(text, -1); len(matches) > 0 {
			views = append(views, unescaped(text, matches, encoding.undo))
		}
	}
	for from, to := 0, 0; from < len(text); from = to + 1 {
		for to = from; to < len(text) && (isWordByte(text, to) || strings.IndexByte("+/-_", text[to]) >= 0); {
			to++
		}
		run := span{from, to + len(text[to:]) - len(strings.TrimLeft(text[to:], "="))}
		// Too many short words are base64 by chance.
		if run.to-run.from < 4 {
			continue
		}
		if decoded, err := base64.RawStdEncoding.Strict().DecodeString(urlAlphabet.Replace(text[from:to])); err == nil && isText(decoded) {
			views = append(views, view{string(decoded), func(span) span { return run }})
		}
	}
	return views
}

func unescaped(text string, matches [][]int, undo func(string) string) view {
	var plain strings.Builder
	// origins has, for each byte of the view and for its end, the position in the text.
	origins := make([]int, 0, len(text)+1)
	done := 0
	keep := func(to int) {
		plain.WriteString(text[done:to])
		for ; done < to; done++ {
			origins = append(origins, done)
		}
	}
	for _, match := range matches {
		keep(match[0])
		character := undo(text[match[0]:match[1]])
		plain.WriteString(character)
		for range len(character) {
			origins = append(origins, match[0])
		}
		done = match[1]
	}
	keep(len(text))
	origins = append(origins, len(text))
	return view{plain.String(), func(inner span) span { return span{origins[inner.from], origins[inner.to]} }}
}

func isText(decoded []byte) bool {
	return utf8.Valid(decoded) && !strings.ContainsFunc(string(decoded), func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}
