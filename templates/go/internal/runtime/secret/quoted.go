package secret

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
)

// NameValues puts <field> in the place of each value of a request that a server's message quotes, since the
// user may have marked any of them sensitive. Ordinary words count only between quotation marks.
func NameValues(message string, sent any) string {
	names := map[string]string{}
	var gather func(name string, v any)
	gather = func(name string, v any) {
		for _, key := range value.Names(value.Fields(v)) {
			gather(key, value.Fields(v)[key])
		}
		for _, element := range value.Elements(v) {
			gather(name, element)
		}
		if text, _ := v.(string); len(text) >= wordLength && text != name && names[text] == "" && strings.Contains(message, text) {
			names[text] = "<" + cmp.Or(name, "value") + ">"
		}
	}
	gather("", sent)

	var pairs []string
	for _, text := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		if !IsCommon(text) {
			pairs = append(pairs, text, names[text])
			continue
		}
		for _, quote := range []string{`"`, `'`, "`"} {
			pairs = append(pairs, quote+text+quote, names[text])
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

var (
	messageWord = lazy.Regexp(`[\pL\pN_]+`)
	plainWord   = lazy.Regexp(`^(\pL\p{Ll}{0,14}|\pN{1,4})$`)
)

// WithoutQuotes puts <file> in the place of what a message shares with a file.
// An ordinary word counts only after a quotation mark, or next to the same word as in the file.
func WithoutQuotes(message string, content []byte) string {
	has := func(from, to int) bool { return bytes.Contains(content, []byte(message[from:to])) }
	var spans []span
	words := messageWord().FindAllStringIndex(message, -1)
	for i, word := range words {
		from, to := word[0], word[1]
		isQuoted := from > 0 && strings.ContainsRune("\"'`", rune(message[from-1]))
		switch {
		case !has(from, to):
		case i > 0 && has(words[i-1][0], to):
			spans = append(spans, span{words[i-1][0], to})
		case to-from >= wordLength && (isQuoted || !plainWord().MatchString(message[from:to])):
			spans = append(spans, span{from, to})
		}
	}
	return replace(message, spans, "<file>")
}
