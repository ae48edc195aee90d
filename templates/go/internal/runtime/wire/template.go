package wire

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
)

var placeholder = lazy.Regexp(`\{(\+?)([^{}]+)\}`)

// Placeholders returns the names in a template, in order.
func Placeholders(template string) []string {
	var names []string
	for _, found := range placeholder().FindAllStringSubmatch(template, -1) {
		names = append(names, found[2])
	}
	return names
}

// Fill puts values into a template as they are.
func Fill(template string, values value.Object) string {
	return placeholder().ReplaceAllStringFunc(template, func(found string) string {
		return value.Text(values[strings.Trim(found, "{+}")])
	})
}

// Expand puts values into a path template, escaped so that each stays in its place.
func Expand(template string, values value.Object) (string, error) {
	var path strings.Builder
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(template, -1) {
		path.WriteString(template[end:at[0]])
		end = at[1]
		name, spans := template[at[4]:at[5]], at[3] > at[2]
		v := values[name]
		// An empty segment would address the collection, and a delete there may take everything.
		if value.IsEmpty(v) || value.IsUnknown(v) {
			return "", fmt.Errorf("%s has no value, and %s needs one", name, template)
		}
		if written, isEscaped := v.(escaped); isEscaped {
			if written == "." || written == ".." {
				return "", fmt.Errorf("%s has a value that would point the request at another path than %s", name, template)
			}
			path.WriteString(string(written))
			continue
		}
		if place := placeBetween(template[:at[0]], template[end:]); place != plain {
			literal, ok := place.escape(v)
			if !ok {
				return "", fmt.Errorf("%s has a value that would point the request at another path than %s", name, template)
			}
			path.WriteString(literal)
			continue
		}
		segments, spell := []string{shorten(path.String(), value.Text(v))}, escapeKey
		if spans {
			// A full name keeps its punctuation, as in RFC 6570's reserved expansion.
			segments, spell = strings.Split(strings.TrimPrefix(value.Text(v), "/"), "/"), url.PathEscape
		}
		for i, segment := range segments {
			if segment == "" || segment == "." || segment == ".." {
				return "", fmt.Errorf("%s has a value that would point the request at another path than %s", name, template)
			}
			segments[i] = spell(segment)
		}
		path.WriteString(strings.Join(segments, "/"))
	}
	return path.String() + template[end:], nil
}

// shorten reduces a full name, such as projects/a/topics/b, to its last segment when the path already spells the rest.
func shorten(pathSoFar, name string) string {
	cut := strings.LastIndex(name, "/") + 1
	pathSoFar, _ = url.PathUnescape(pathSoFar)
	if cut > 1 && strings.HasSuffix(pathSoFar, "/"+strings.TrimPrefix(name[:cut], "/")) {
		return name[cut:]
	}
	return name
}

// Match reads the values out of text that fits a template, as they stand.
func Match(template, text string) (map[string]string, bool) {
	return match("^", template, text)
}

// MatchPath reads the values out of an escaped path whose end fits a template.
func MatchPath(template, path string) (map[string]string, bool) {
	values, ok := match("", strings.TrimSuffix(template, "/"), strings.TrimSuffix(path, "/"))
	if !ok {
		return nil, false
	}
	raw := maps.Clone(values)
	for _, at := range placeholder().FindAllStringSubmatchIndex(template, -1) {
		name := template[at[4]:at[5]]
		text, err := url.PathUnescape(raw[name])
		if err != nil {
			return nil, false
		}
		values[name] = placeBetween(template[:at[0]], template[at[1]:]).unquote(text)
	}
	return values, true
}

func match(anchor, template, text string) (map[string]string, bool) {
	var pattern strings.Builder
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(template, -1) {
		pattern.WriteString(fixedPattern(template[end:at[0]]))
		if at[3] > at[2] {
			pattern.WriteString(`(.+)`)
		} else {
			pattern.WriteString(`([^/]+)`)
		}
		end = at[1]
	}
	compiled, err := regexp.Compile(anchor + pattern.String() + fixedPattern(template[end:]) + "$")
	if err != nil {
		return nil, false
	}
	found := compiled.FindStringSubmatch(text)
	if found == nil {
		return nil, false
	}
	values := map[string]string{}
	for i, name := range Placeholders(template) {
		values[name] = found[i+1]
	}
	return values, true
}

// eitherSpelling allows for a server that escapes the punctuation around an OData key.
var eitherSpelling = strings.NewReplacer(`\(`, `(?:\(|%28)`, `\)`, `(?:\)|%29)`, `'`, `(?:'|%27)`)

func fixedPattern(text string) string {
	return eitherSpelling.Replace(regexp.QuoteMeta(text))
}
