package transport

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/secret"
)

// leastNumber is the least length of a number that is taken for a secret wherever it stands.
const leastNumber = 4

// redactor hides the secrets of one call: by their values, and by the names that they stand under.
type redactor struct {
	known *secrets
	// fields are the request's SecretFields, in lower case.
	fields map[string]bool
	// keepProse spares a sentence under a secret's name, as in {"password": "is too short"}.
	keepProse bool
}

func newRedactor(known *secrets, fields []string) redactor {
	r := redactor{known: known, fields: map[string]bool{}}
	for _, field := range fields {
		r.fields[strings.ToLower(field)] = true
	}
	return r
}

// declared also matches a part of "user[password]" and of "/user/password".
func (r redactor) declared(name string) bool {
	name = strings.ToLower(name)
	return len(r.fields) > 0 && (r.fields[name] || slices.ContainsFunc(
		strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune("[]/.", c) }),
		func(part string) bool { return r.fields[part] }))
}

func (r redactor) hides(name string) bool { return r.declared(name) || secret.Mentions(name) }
func (r redactor) hidesParameter(name string) bool {
	return r.declared(name) || isSecretParameter(name)
}

// nameOf gives the name that a property's value stands under. In a JSON Patch
// step or a name-and-value pair, a sibling holds it.
func (r redactor) nameOf(object map[string]any, property string) string {
	if strings.EqualFold(property, "value") && !r.declared(property) {
		for _, sibling := range []string{"path", "name", "key", "field", "Name", "Key"} {
			if name, ok := object[sibling].(string); ok && r.hides(name) {
				return name
			}
		}
	}
	return property
}

// learnRequest remembers what the server might quote back.
func (r redactor) learnRequest(request Request) {
	for _, parameters := range []map[string][]string{request.Query, request.Header} {
		for name, values := range parameters {
			for _, value := range values {
				r.learn(name, value, false)
			}
		}
	}
	r.known.addHeader(request.Header.Get("Authorization"))
	if document, ok := parseBody(request.Header, request.Body); ok {
		r.learn("", document, false)
	}
}

func (r redactor) learnResponse(a *answer) {
	r.keepProse = a.status >= 400
	if document, ok := parseBody(a.header, a.body); ok {
		r.learn("", document, false)
	}
}

// learn remembers all that lies within a declared field. A conventional name is only
// a guess, so just a string directly under it is remembered, and not a short one.
func (r redactor) learn(name string, value any, within bool) {
	switch value := value.(type) {
	case map[string]any:
		within = within || r.declared(name)
		for property, child := range value {
			r.learn(r.nameOf(value, property), child, within)
		}
	case []any:
		for _, element := range value {
			r.learn(name, element, within)
		}
	case json.Number:
		if len(value) >= leastNumber && (within || r.declared(name)) {
			r.known.Add(value.String())
		}
	case string:
		if r.keepProse && isProse(value) {
			return
		}
		if within || r.declared(name) || len(value) >= distinctLength && secret.IsName(name) {
			r.known.Add(value)
		}
	}
}

// document copies a JSON value without its secrets.
func (r redactor) document(value any, hidden bool) any {
	switch value := value.(type) {
	case map[string]any:
		redacted := make(map[string]any, len(value))
		for property, child := range value {
			name := property
			if len(name) >= distinctLength && !secret.Mentions(name) {
				name = r.known.Redact(name)
			}
			redacted[name] = r.document(child, hidden || r.hides(r.nameOf(value, property)))
		}
		return redacted
	case []any:
		redacted := make([]any, len(value))
		for i, element := range value {
			redacted[i] = r.document(element, hidden)
		}
		return redacted
	case json.Number:
		if hidden || len(value) >= leastNumber && r.known.Has(value.String()) {
			return mask
		}
	case string:
		if hidden && value != "" && (!r.keepProse || !isProse(value)) || r.known.Has(value) {
			return mask
		}
		return r.text(value)
	}
	return value
}

var (
	userinfo    = lazy.Regexp(`(://)[^/\s@"]+@`)
	barePair    = lazy.Regexp(`([\w.%\[\]-]+)(=)([^\s&;,"'<>?]+)`)
	quotedPair  = lazy.Regexp(`([\w.-]+)(["']\s*(?::|=>)\s*|=)("(?:[^"\\]|\\.)*"?|'[^']*'?)`)
	proseFormat = lazy.Regexp(`^\pL{1,20}(?:[ ,.:;'()-]+(?:\pL{1,20}|\d{1,4}))+[.!)]?$`)
)

func isProse(text string) bool {
	return text == "required" || text == "invalid" || strings.Contains(text, " ") && proseFormat().MatchString(text)
}

// text redacts the server's words.
func (r redactor) text(text string) string { return r.pairs(r.known.Redact(text)) }

// own redacts the provider's words, which a secret that equals one of them must not garble.
func (r redactor) own(text string) string { return r.pairs(r.known.RedactDistinct(text)) }

// path redacts an address.
func (r redactor) path(path string) string { return r.pairs(r.known.redactPath(path)) }

// pairs hides the values that follow a secret's name, as they do in addresses and quoted JSON.
func (r redactor) pairs(text string) string {
	if !strings.ContainsAny(text, `="'@`) {
		return text
	}
	text = userinfo().ReplaceAllString(text, "${1}"+mask+"@")
	text = maskPairs(text, quotedPair(), r.hides, `"`+mask+`"`)
	return maskPairs(text, barePair(), r.hidesParameter, mask)
}

func maskPairs(text string, pair *regexp.Regexp, hides func(name string) bool, replacement string) string {
	return pair.ReplaceAllStringFunc(text, func(match string) string {
		if parts := pair.FindStringSubmatch(match); hides(unescape(parts[1])) {
			return parts[1] + parts[2] + replacement
		}
		return match
	})
}

// parseBody reads JSON, or a form as if it were a JSON object.
func parseBody(header http.Header, body []byte) (any, bool) {
	document, err := decodeJSON(body)
	if err == nil || looksLikeJSON(body) || mediaType(header) != "application/x-www-form-urlencoded" {
		return document, err == nil
	}
	form, err := url.ParseQuery(string(body))
	object := map[string]any{}
	for name, values := range form {
		list := make([]any, len(values))
		for i, value := range values {
			list[i] = value
		}
		if object[name] = list; len(list) == 1 {
			object[name] = list[0]
		}
	}
	return object, err == nil && bytes.ContainsRune(body, '=')
}
