package secret

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
