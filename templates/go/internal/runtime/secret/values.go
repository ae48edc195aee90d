package secret

import (
	"encoding/json"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
)

var (
	switchName = lazy.Regexp(`(^|_)(use|allow|enable|require|store|include|is|has|bound)_`)
	// A password stands in the user's part of an address, or as one of the settings of a connection.
	passwordPlace = lazy.Regexp(`(?i)://[^\s:/@"]*:([^\s/"]+)@|(?:^|[\s;?&])(?:password|pwd|accountkey|sharedaccesskey) ?= ?(?:"([^"]+)"|'([^']+)'|([^\s;&"']+))`)
	// A template names a password and holds none.
	placeholder = lazy.Regexp(`^(\$?\{.*\}|<.*>|\[.*\]|\$[A-Z_]+|[*•]+)$`)
)

// Under is what the name over a value says of it.
type Under struct {
	name string
	// within is set anywhere inside an object or a list that has a secret's name.
	within bool
}

// Key gives what stands over one entry of an object. In a name-and-value pair, that is its sibling.
func (u Under) Key(object value.Object, key string) Under {
	if strings.EqualFold(key, "value") {
		for _, sibling := range []string{"name", "key", "Name", "Key"} {
			if name, ok := object[sibling].(string); ok && IsName(name) {
				key = name
			}
		}
	}
	return Under{key, u.within || IsName(u.name)}
}

// IsSecret reports whether a scalar under this name is a secret. A switch such as use_refresh_token = "true" is none.
func (u Under) IsSecret(v any) bool {
	if !IsName(u.name) && (!u.within || isFact(u.name)) {
		return false
	}
	switch v := v.(type) {
	case string:
		return v != "" && !strings.EqualFold(v, "true") && !strings.EqualFold(v, "false")
	case json.Number:
		return len(v) >= wordLength && passwordName().MatchString(Words(u.name))
	}
	return value.IsUnknown(v) && IsName(u.name) && !switchName().MatchString(Words(u.name))
}

// IsIn reports whether a text holds a secret, whatever its name: it is a connection string with
// a password, or a JSON document with a secret's name in it.
func IsIn(text string) bool {
	if len(passwordsIn(text)) > 0 {
		return true
	}
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	document, _ := value.Parse(text)
	return Under{}.holds(document)
}

func (u Under) holds(v any) bool {
	for key, entry := range value.Fields(v) {
		if u.Key(value.Fields(v), key).holds(entry) {
			return true
		}
	}
	for _, element := range value.Elements(v) {
		if u.holds(element) {
			return true
		}
	}
	return u.IsSecret(v)
}

// CutPasswords puts a mark in the place of each password in a connection string.
func CutPasswords(text, mark string) string {
	return replace(text, passwordsIn(text), mark)
}

func passwordsIn(text string) []span {
	if !strings.ContainsAny(text, "@=") {
		return nil
	}
	var found []span
	for _, match := range passwordPlace().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(match); group += 2 {
			if from, to := match[group], match[group+1]; from >= 0 && !placeholder().MatchString(text[from:to]) && text[from:to] != Cut {
				found = append(found, span{from, to})
			}
		}
	}
	return found
}
