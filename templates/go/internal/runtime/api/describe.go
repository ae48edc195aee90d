package api

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/lazy"
)

// The pages in docs/ are worded by the same rules.
var (
	acronyms   = strings.Fields("acl api ca cidr cpu dns gpg html http https iam id ip json jwt mac mfa oidc otp saml sid smtp sql ssh ssl sso tcp tls ttl udp uri url uuid vlan vm vpc vpn")
	states     = strings.Fields("active allowed archived disabled enabled hidden locked private protected public required verified visible")
	verbs      = strings.Fields("allow disable enable enforce exclude hide ignore include notify require send show skip use verify")
	event      = lazy.Regexp(`^((?:last_)?[a-z]+[^e_]ed)(_at|_on|_time|_date|_timestamp)?$`)
	plural     = lazy.Regexp(`[^su]s$`)
	noNouns    = strings.Fields("by at on to from for in of with as if after before until since self next prev first last ready display")
	participle = lazy.Regexp(`^[a-z]+[^e_]ed$`)
)

// Words writes a name as it would stand in a sentence.
func Words(name string) string {
	words := strings.Fields(strings.ReplaceAll(name, "_", " "))
	for i, word := range words {
		if stem := strings.TrimSuffix(word, "s"); slices.Contains(acronyms, word) {
			words[i] = strings.ToUpper(word)
		} else if slices.Contains(acronyms, stem) {
			words[i] = strings.ToUpper(stem) + "s"
		}
	}
	return strings.Join(words, " ")
}

// Description is the attribute's Doc, or else what the declaration tells of it.
// The owner is what the attribute belongs to, such as "the widget".
func (a *Attribute) Description(owner string) string {
	if a.Doc != "" {
		return a.Doc
	}
	text := a.meaning(owner)
	if !a.IsInput() {
		return text
	}
	leaf := a
	if a.Elem != nil {
		leaf = a.Elem
	}
	if count := len(leaf.Enum); count > 0 && count <= 12 {
		text += " Allowed values: `" + strings.Join(leaf.Enum, "`, `") + "`."
	}
	// A default is in its wire form, which for these is the configuration's too.
	if a.Default != "" && a.Format == Plain && a.Type <= Bool {
		text += " Defaults to `" + strings.Trim(a.Default, `"`) + "`."
	}
	if a.Has(NoReplace) {
		text += " A change that needs a new object fails the plan, and does not replace the resource."
	} else if a.Replaces() {
		text += " Changing it replaces the resource."
	}
	return text
}

// AsOwner names the attribute in the descriptions of its fields.
func (a *Attribute) AsOwner() string {
	if a.Elem != nil {
		return "this entry of `" + a.Name + "`"
	}
	return "`" + a.Name + "`"
}

func (a *Attribute) meaning(owner string) string {
	if resource, attribute, refers := strings.Cut(a.Refers, "."); refers {
		if a.Elem != nil {
			return "The `" + attribute + "` of each `" + resource + "` that " + owner + " refers to."
		}
		return "The `" + attribute + "` of the `" + resource + "` that " + owner + " refers to."
	}
	switch {
	case a.Has(Variant):
		return "The `" + a.Name + "` form of " + owner + "."
	case a.Has(Parent):
		return "The " + Words(a.Name) + " under which " + owner + " is found."
	case a.Type == Bool:
		return a.flag(owner)
	case a.IsTime() && event().MatchString(a.Name):
		return "When " + owner + " was " + Words(event().FindStringSubmatch(a.Name)[1]) + "."
	case !isNoun(a.Name):
		return "The `" + a.Name + "` value of " + owner + "."
	}
	// The owner is not named twice.
	if first, rest, _ := strings.Cut(a.Name, "_"); rest != "" && strings.HasSuffix(owner, " "+first) {
		return "The " + Words(rest) + " of " + owner + "."
	}
	return "The " + Words(a.Name) + " of " + owner + "."
}

// isNoun reports whether a name can follow "the".
func isNoun(name string) bool {
	first, _, _ := strings.Cut(name, "_")
	last := name[strings.LastIndex(name, "_")+1:]
	return !slices.Contains([]string{"", "is", "has", "can"}, first) && !slices.Contains(noNouns, last) && !participle().MatchString(last)
}

func (a *Attribute) flag(owner string) string {
	first, rest, isPhrase := strings.Cut(a.Name, "_")
	at := strings.LastIndex(a.Name, "_")
	switch last := a.Name[at+1:]; {
	case slices.Contains(states, a.Name):
		return "Whether " + owner + " is " + a.Name + "."
	case isPhrase && (first == "is" || first == "has" || first == "can"):
		return "Whether " + owner + " " + Words(a.Name) + "."
	case isPhrase && rest != "" && slices.Contains(verbs, first):
		return "Whether to " + Words(a.Name) + "."
	case at > 0 && slices.Contains([]string{"allowed", "disabled", "enabled", "required"}, last):
		verb := " is "
		if plural().MatchString(a.Name[:at]) {
			verb = " are "
		}
		return "Whether " + Words(a.Name[:at]) + verb + last + " for " + owner + "."
	}
	return "The `" + a.Name + "` flag of " + owner + "."
}
