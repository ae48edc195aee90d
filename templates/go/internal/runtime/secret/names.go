// Package secret tells secrets by their names and their shapes, and finds known ones in text.
package secret

import (
	"strings"
	"sync"

	"terraform-provider-template/internal/runtime/lazy"
)

// The generator has the same rules for the fields of a spec.
var (
	// Only the end of a name counts: token_url, secret_name and password_policy are about a secret, not one.
	secretName = lazy.Regexp(`(^|_)(` + strings.Join([]string{
		`(\w*password|\w*passwd|pwd|pass|\w*passphrase|passcode|\w*secret|\w*token|\w*credential|\w*apikey|jwt|bearer|totp)s?`,
		`(private|secret|api|access|auth|signing|encryption|license|master|shared|account|admin|client|app|application|integration|routing|service|write|primary|secondary|session|subscription|hmac|tls|ssl|cert|tsig)_?keys?`,
		`(session|auth)_cookie`,
		`authorization(_header)?`,
		`(connection|conn)_?(strings?|str|ur[il]s?)`,
		`kube_?config`,
		`dsn`,
		`psk`,
	}, "|") + `)(\d+|_(value|data|text|string|hash|pem|json|base|base64|b64|plain|plaintext|v?\d+))?$`)
	// These are keys and tokens of another kind: public ones, places in a list, and counts.
	otherKind    = lazy.Regexp(`(^|_)(public|page|next|skip|pagination|continuation|sync|idempotency|cancellation|dead_letter)_|(^|_)(total|max|input|output)_(\w+_)?tokens$`)
	passwordName = lazy.Regexp(`(password|passwd|pwd|passphrase|passcode|secret)$`)
	factName     = lazy.Regexp(`(^|_)(ids?|names?|type|kind|url|uri|endpoint|at|count|length|enabled|policy|ttl|lifespan|method|mode|path)$`)
	labelsName   = lazy.Regexp(`(^|_)(labels|tags)$`)

	wordStart = lazy.Regexp(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)
	wordGap   = lazy.Regexp(`[^A-Za-z0-9]+`)
)

// Words spells a name that is written in any of the usual cases as lower-case words, joined by underscores.
func Words(name string) string {
	name = wordStart().ReplaceAllString(name, "${1}${3}_${2}${4}")
	return strings.ToLower(strings.Trim(wordGap().ReplaceAllString(name, "_"), "_"))
}

// IsName reports whether a name stands for a secret by convention, whatever the API's description says.
var IsName = memoize(func(name string) bool {
	words := Words(name)
	return secretName().MatchString(words) && (!otherKind().MatchString(words) || passwordName().MatchString(words))
})

// Mentions is IsName for logs, where hiding too much does no harm: it also takes "secretAnswer", but not "token_type".
var Mentions = memoize(func(name string) bool {
	words := Words(name)
	if IsName(words) {
		return true
	}
	for at, r := range words {
		if r == '_' && IsName(words[:at]) {
			return !isFact(words)
		}
	}
	return strings.HasSuffix(words, "cookie")
})

// IsLabels reports whether a name is that of labels or tags, whose keys hold no secrets whatever they are called.
var IsLabels = memoize(func(name string) bool { return labelsName().MatchString(Words(name)) })

// isFact reports whether a name says something about a secret, and so holds none.
var isFact = memoize(func(name string) bool { return factName().MatchString(Words(name)) })

// memoize asks about each name once, since every element of a long list has the same ones.
func memoize(ask func(string) bool) func(string) bool {
	var answers sync.Map
	return func(name string) bool {
		answer, known := answers.Load(name)
		if !known {
			answer = ask(name)
			answers.Store(name, answer)
		}
		return answer.(bool)
	}
}
