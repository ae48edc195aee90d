package main

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// spareWords keeps an ordinary word that the probe has sent as a secret from being hidden all over its report.
func spareWords(client *transport.Client, o order) {
	mapLeaves(o.Values, func(leaf any) any {
		if text := value.Text(leaf); secret.IsCommon(text) && !slices.Contains(o.Stated, text) {
			client.SpareSecret(text)
		}
		return leaf
	})
}

// jsonText matches a string of JSON, with the colon that makes it a key.
var jsonText = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// redactReport hides the secrets in the probe's own words, in which the server's are redacted already.
// A secret that is an ordinary word is hidden only inside a quoted value, and not in a name or a sentence.
func redactReport(client *transport.Client, text string) string {
	return jsonText.ReplaceAllStringFunc(client.RedactDistinct(text), func(quoted string) string {
		if quoted[len(quoted)-1] == ':' {
			return quoted
		}
		return withoutParameters(secret.CutPasswords(client.Redact(quoted), secret.Mask))
	})
}

// parameter matches a pair in a URL's query.
var parameter = regexp.MustCompile(`([?&;])([\w.-]+)=[^\s&;"\\]+`)

// withoutParameters hides the secrets in a URL of the server's, which no request has made known.
func withoutParameters(text string) string {
	return parameter.ReplaceAllStringFunc(text, func(pair string) string {
		parts := parameter.FindStringSubmatch(pair)
		if name := secret.Words(parts[2]); secret.Mentions(name) || name == "key" || name == "sig" || strings.HasSuffix(name, "signature") {
			return parts[1] + parts[2] + "=" + secret.Mask
		}
		return pair
	})
}
