package reconcile

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// maskWords hide a value only under a secret's own name. Elsewhere, as in a map that is sensitive as a whole, they are words.
var maskWords = []string{"hidden", "masked", "filtered", "encrypted", "*", "**"}

// inner is part, with what a value passes on to those within it. A key with a secret's name holds a secret.
func inner(a *api.Attribute, key string) *api.Attribute {
	return inherit(a, part(a, key), key)
}

// fieldsOf returns the attributes of an object that Terraform sees, each as inner gives it.
func fieldsOf(a *api.Attribute) []*api.Attribute {
	fields := api.InSchema(a.Attributes)
	for i, field := range fields {
		fields[i] = inherit(a, field, field.Name)
	}
	return fields
}

func inherit(a, declared *api.Attribute, key string) *api.Attribute {
	isSecret := isSecretKey(a, key)
	if declared == nil || !isSecret && !a.Has(api.Sensitive|api.Rewritten) {
		return declared
	}
	within := *declared
	within.Is |= a.Is & (api.Sensitive | api.Rewritten)
	if isSecret {
		within.Name, within.Is = key, within.Is|api.Sensitive
	} else if a.Type != api.Object {
		within.Name = ""
	}
	return &within
}

func isSecretKey(a *api.Attribute, key string) bool {
	return a.Type != api.Object && key != "" && secret.IsName(key) && !secret.IsLabels(a.Name)
}

// Masks reports whether an answer stands in for the attribute's value, or for the password in a URI.
func Masks(a *api.Attribute, answer any) bool {
	text, _ := answer.(string)
	return masksWhole(a, text) || slices.ContainsFunc(uriSecrets(text), value.IsHint)
}

func masksWhole(a *api.Attribute, text string) bool {
	isHint := a.Has(api.Sensitive) && len(uriSecrets(text)) == 0 &&
		(value.IsHint(text) || a.Name != "" && slices.Contains(maskWords, strings.ToLower(text)))
	return (isHint || value.IsMask(text)) && !inEnum(a, text)
}

// isBareEnd finds the last characters of a secret, shown with no mark of the cut. The digit tells them from a word such as none.
func isBareEnd(a *api.Attribute, text string) bool {
	return len(text) == surelyCut && a.Has(api.Sensitive) && secret.IsName(a.Name) && strings.ContainsAny(text, "0123456789") && !inEnum(a, text)
}

// standsFor reports whether an answer is what a server may show for a value that it hides.
func standsFor(a *api.Attribute, sent, answer string) bool {
	switch {
	case answer == "":
		return a.Has(api.Sensitive)
	case inEnum(a, answer):
		return false
	case masksWhole(a, answer) && !value.IsHint(answer), value.IsMask(answer), a.Has(api.Sensitive) && value.IsHintOf(answer, sent):
		return true
	}
	plain, secrets := splitURI(sent)
	shown, hints := splitURI(answer)
	for name, hint := range hints {
		if hint != secrets[name] && !value.IsHintOf(hint, secrets[name]) {
			return false
		}
	}
	return len(secrets) > 0 && value.Canonical(plain) == value.Canonical(shown)
}

// splitURI takes the password, and the parameters with a secret's name, out of a URI.
func splitURI(text string) (rest string, secrets map[string]string) {
	if !strings.Contains(text, "://") {
		return text, nil
	}
	secrets = map[string]string{}
	rest, password := value.CutPassword(text)
	if password != "" {
		secrets[""] = password
	}
	rest, query, _ := strings.Cut(rest, "?")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, escaped, _ := strings.Cut(parameter, "=")
		text, _ := url.QueryUnescape(escaped)
		if text == "" || !secret.IsName(name) && !value.IsMask(text) {
			return false
		}
		secrets[name] = text
		return true
	})
	return strings.TrimSuffix(rest+"?"+strings.Join(parameters, "&"), "?"), secrets
}

func uriSecrets(text string) []string {
	_, byName := splitURI(text)
	return slices.Collect(maps.Values(byName))
}

// document opens a JSON object or list that a plain string holds.
func document(a *api.Attribute, v any) (*api.Attribute, any, bool) {
	text, _ := v.(string)
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return a, v, false
	}
	parsed, err := value.Parse(text)
	if err != nil {
		return a, v, false
	}
	return &api.Attribute{Type: api.Dynamic, Is: a.Is}, parsed, true
}

// eachText visits the strings in a value at every depth, those in JSON strings too. inList holds below a list.
func eachText(a *api.Attribute, v any, inList bool, visit func(a *api.Attribute, text string, inList bool)) {
	a, v = opened(a, v)
	a, v, inString := document(a, v)
	// A string is written whole, like a list.
	inList = inList || inString
	switch v := v.(type) {
	case string:
		visit(a, v, inList)
	case []any:
		element := inner(a, "")
		for _, one := range v {
			eachText(element, one, true, visit)
		}
	case value.Object:
		for key, field := range v {
			if declared := inner(a, key); declared != nil {
				eachText(declared, field, inList, visit)
			}
		}
	}
}

// texts is a set of strings.
type texts map[string]bool

func textsIn(a *api.Attribute, v any, wanted func(*api.Attribute, string) bool) texts {
	found := texts{}
	eachText(a, v, false, func(a *api.Attribute, text string, _ bool) {
		if text != "" && wanted(a, text) {
			found[text] = true
		}
	})
	return found
}

func masksIn(a *api.Attribute, v any) texts {
	return textsIn(a, v, func(a *api.Attribute, text string) bool { return Masks(a, text) })
}

// HidesAny reports whether a value of unknown type has a mask or a secret in it.
func HidesAny(v any) bool {
	return len(hiddenIn(&api.Attribute{Type: api.Dynamic}, v)) > 0
}

func secretsIn(a *api.Attribute, v any) texts {
	return textsIn(a, v, func(a *api.Attribute, text string) bool { return a.Has(api.Sensitive) || len(uriSecrets(text)) > 0 })
}

// holdsSecret reports whether a value is a secret, or has one in it.
func holdsSecret(a *api.Attribute, v any) bool {
	return a.Has(api.Sensitive) && !value.IsEmpty(v) || len(secretsIn(a, v)) > 0
}

// borrowedMasks returns the masks in a configured value that came from the server, by way of
// ignore_changes or a generated configuration. A value that the user once set is their own, however it looks.
func borrowedMasks(a *api.Attribute, configured, shown any, record *Record) texts {
	masks := masksIn(a, configured)
	if len(masks) == 0 {
		return nil
	}
	onServer, own := masksIn(a, shown), texts{}
	if record != nil && !record.Masked {
		own = masksIn(a, record.Sent)
	}
	for text := range masks {
		if !onServer[text] || own[text] {
			delete(masks, text)
		}
	}
	return masks
}

// withBareEnds adds to some masks the bare ends in a value that are not the user's own.
func withBareEnds(masks texts, a *api.Attribute, v, chosen any) texts {
	all, own := textsIn(a, v, isBareEnd), textsIn(a, chosen, isBareEnd)
	maps.DeleteFunc(all, func(text string, _ bool) bool { return own[text] })
	maps.Copy(all, masks)
	return all
}

// withoutMasks returns a value less some masks. It is nil for one that is a mask itself.
func withoutMasks(a *api.Attribute, v any, masks texts) any {
	isGone := func(a *api.Attribute, text string) bool { return masks[text] && (Masks(a, text) || isBareEnd(a, text)) }
	if text, isText := v.(string); isText {
		if dynamic, parsed, ok := document(a, v); ok && len(textsIn(a, v, isGone)) > 0 {
			return value.JSON(withoutMasks(dynamic, parsed, masks))
		}
		if isGone(a, text) || a.Type == api.JSON && masks[strings.Trim(text, `"`)] {
			return nil
		}
	}
	switch v := v.(type) {
	case []any:
		elements := make([]any, 0, len(v))
		for _, element := range v {
			if kept := withoutMasks(inner(a, ""), element, masks); kept != nil || element == nil {
				elements = append(elements, kept)
			}
		}
		return elements
	case value.Object:
		fields := value.Merge(v)
		for key, field := range v {
			if declared := inner(a, key); declared != nil && field != nil {
				if fields[key] = withoutMasks(declared, field, masks); fields[key] == nil {
					delete(fields, key)
				}
			}
		}
		return fields
	}
	return v
}
