package transport

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
)

const (
	maxMessageLength = 1000
	maxErrorBody     = 1 << 20
)

// Properties of the common error shapes, in lower case and without separators.
var (
	messageProperties = []string{
		"error", "title", "message", "msg", "errormessage", "errormessages", "errorsummary", "errordescription",
		"description", "detail", "reason", "messages", "errors", "details", "errorcauses", "validationerrors",
		"fielderrors", "violations", "fieldviolations", "invalidparams", "invalidparameters", "issues", "fault",
	}
	fieldProperties = []string{"field", "param", "parameter", "property", "pointer", "loc", "source", "name"}
)

var (
	htmlHidden = lazy.Regexp(`(?is)<(?:script|style)\b.*?(?:</(?:script|style)>|$)|<!--.*?-->`)
	htmlTitle  = lazy.Regexp(`(?is)<title[^>]*>(.*?)</title>`)
	xmlElement = lazy.Regexp(`(<[\w:.-]+)([^<>]*>)([^<]+)`)
	anyTag     = lazy.Regexp(`<[^>]*>?`)
)

// explain gives the server's message in an error's body, and that body without its secrets.
func (r redactor) explain(header http.Header, body []byte) (message string, redacted []byte) {
	if len(bytes.TrimSpace(body)) == 0 {
		return "", nil
	}
	if len(body) > maxErrorBody || !utf8.Valid(body) {
		return describeBody(header, body), nil
	}
	r.keepProse = true
	if document, ok := parseBody(header, body); ok {
		document = r.document(document, false)
		redacted = []byte(value.JSON(document))
		if message = strings.Join(messagesIn(document), "; "); message == "" && len(redacted) > len("null") {
			message = string(redacted)
		}
		return oneLine(message), redacted
	}
	// Broken JSON may end in half of a secret, which nothing would match.
	if start := bytes.TrimSpace(body); start[0] == '{' || bytes.HasPrefix(start, []byte("[{")) || bytes.HasPrefix(start, []byte(`["`)) {
		return describeBody(header, body), nil
	}
	text := r.text(string(body))
	if looksLikeMarkup(body) {
		text = r.text(reduceMarkup(maskPairs(text, xmlElement(), r.hides, mask)))
	}
	return oneLine(text), []byte(text)
}

// messagesIn gathers the sentences of an error document, without repeats.
func messagesIn(value any) []string {
	var found []string
	gather := func(messages []string) {
		for _, message := range messages {
			if len(found) < 50 && !slices.Contains(found, message) {
				found = append(found, message)
			}
		}
	}
	switch value := value.(type) {
	case string:
		if value = strings.TrimSpace(value); value != "" {
			return []string{value}
		}
	case []any:
		for _, element := range value {
			gather(itemised(element))
		}
	case map[string]any:
		properties := map[string]any{}
		for name, child := range value {
			properties[strings.Join(words(name), "")] = child
		}
		for _, name := range messageProperties {
			gather(itemised(properties[name]))
		}
	}
	return found
}

// itemised reads a part of an error, which may be about one field, or map fields to their faults.
func itemised(value any) []string {
	messages := messagesIn(value)
	object, ok := value.(map[string]any)
	if !ok {
		return messages
	}
	if len(messages) > 0 && !isFieldMap(object) {
		for _, name := range fieldProperties {
			if field := fieldName(object[name]); field != "" {
				return []string{field + ": " + strings.Join(messages, "; ")}
			}
		}
		return messages
	}
	messages = nil
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if faults := itemised(object[name]); len(faults) > 0 {
			messages = append(messages, name+": "+strings.Join(faults, ", "))
		}
	}
	return messages
}

// isFieldMap tells {"title": ["is missing"]} from an error that has a title.
func isFieldMap(object map[string]any) bool {
	for _, child := range object {
		if _, ok := child.([]any); !ok {
			return false
		}
	}
	return true
}

func fieldName(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case map[string]any:
		return fieldName(value["pointer"]) + fieldName(value["parameter"])
	case []any:
		steps := make([]string, len(value))
		for i, step := range value {
			steps[i] = fmt.Sprint(step)
		}
		return strings.Join(steps, ".")
	}
	return ""
}

func looksLikeMarkup(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) }

// reduceMarkup keeps a page's title, unless its whole text is short.
func reduceMarkup(page string) string {
	plain := func(markup string) string {
		return strings.Join(strings.Fields(html.UnescapeString(anyTag().ReplaceAllString(markup, " "))), " ")
	}
	page = htmlHidden().ReplaceAllString(page, " ")
	text := plain(htmlTitle().ReplaceAllString(page, " "))
	if title := htmlTitle().FindStringSubmatch(page); title != nil && plain(title[1]) != "" && (text == "" || len(text) > 200) {
		return plain(title[1])
	}
	return text
}

// oneLine also drops control characters, which a terminal would obey.
func oneLine(text string) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return shorten(strings.Join(parts, " "), maxMessageLength)
}

// shorten is for text that is already redacted: half of a secret would not be found.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

func describeBody(header http.Header, body []byte) string {
	return fmt.Sprintf("(%d bytes, %s, not shown)", len(body), describeType(header))
}
