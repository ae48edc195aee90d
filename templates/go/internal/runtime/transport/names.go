package transport

import (
	"slices"
	"strings"
	"unicode"
)

// Names that stand for a secret by convention, whatever the API's description says.
var (
	secretEndings = []string{
		"password", "passwd", "passphrase", "passcode", "pwd", "secret", "token", "credential", "authorization",
		"cookie", "jwt", "psk", "apikey", "privatekey", "secretkey", "accesskey", "accountkey", "authkey",
		"appkey", "applicationkey", "clientkey", "signingkey", "encryptionkey", "masterkey", "sharedkey",
		"licensekey", "subscriptionkey", "connectionstring",
	}
	// These add to them in addresses and headers.
	parameterWords = []string{"key", "sig", "signature", "auth", "authentication", "session", "sessionid", "otp"}
	// These, after a secret's name, name a fact about it.
	factWords = []string{"id", "ids", "name", "type", "url", "uri", "endpoint", "at", "count", "length", "enabled", "policy"}
	// These, before "token", name a place in a list.
	pagingWords = []string{"page", "next", "continuation", "pagination", "skip"}
)

// words splits a name written in any of the usual cases.
func words(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		} else {
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

func endsInSecret(words []string) bool {
	if n := len(words); n > 1 && words[n-1] == "token" && slices.Contains(pagingWords, words[n-2]) {
		return false
	}
	joined := strings.TrimSuffix(strings.Join(words, ""), "s")
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
}

// isSecretName matches "password" and "secretValue", but not "token_type".
func isSecretName(name string) bool {
	words := words(name)
	if len(words) == 0 || slices.Contains(factWords, words[len(words)-1]) {
		return false
	}
	for end := range words {
		if endsInSecret(words[:end+1]) {
			return true
		}
	}
	return false
}

// isSecretParameter is isSecretName for a header or a query parameter.
func isSecretParameter(name string) bool {
	words := words(name)
	if slices.Contains(words, "idempotency") {
		return false
	}
	return isSecretName(name) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(parameterWords, word) })
}
