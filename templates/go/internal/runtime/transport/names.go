package transport

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/secret"
)

// parameterWords stand for a secret in addresses and headers alone.
var parameterWords = []string{"key", "sig", "signature", "auth", "authentication", "session", "sessionid", "otp"}

// words splits a name written in any of the usual cases.
func words(name string) []string { return strings.Split(secret.Words(name), "_") }

// isSecretParameter reports whether a header or a query parameter holds a secret by convention.
func isSecretParameter(name string) bool {
	words := words(name)
	if slices.Contains(words, "idempotency") {
		return false
	}
	return secret.Mentions(name) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(parameterWords, word) })
}
