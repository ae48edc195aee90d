package plugin

import (
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// maxCuts bounds the earlier cuts that are tried on each string, so that a long list never takes quadratic time.
const maxCuts = 16

// cutter takes write-only values out of what the server chose. A refresh has no such value, and none is
// stored, so there each is found by what stood around it in the prior state, or as a connection's password.
type cutter struct {
	given secret.Set
	// isCurrent holds if the given values have just been sent, and so are those that the server has.
	isCurrent bool
	// earlier has the prior state's strings by path, and cuts those with a cut by root attribute.
	earlier map[string]string
	cuts    map[string][]string
}

func (s *step) withoutWriteOnly(state, prior, secrets value.Object, isCurrent bool) value.Object {
	c := &cutter{isCurrent: isCurrent, earlier: map[string]string{}, cuts: map[string][]string{}}
	c.given.Add(textsOf(secrets)...)
	outputs{configured: s.Memory.Configured, change: c.note}.of(s.Resource, prior)
	return outputs{configured: s.Memory.Configured, change: c.cut}.of(s.Resource, state)
}

func (c *cutter) note(at output, text string) string {
	if c.earlier[at.path] = text; holdsCut(text) && text != secret.Cut && len(c.cuts[at.root]) < maxCuts {
		c.cuts[at.root] = append(c.cuts[at.root], text)
	}
	return text
}

func (c *cutter) cut(at output, text string) string {
	if text == "" || holdsCut(text) {
		return text
	}
	earlier, withoutPassword := c.earlier[at.path], secret.CutPasswords(text, secret.Cut)
	if cut := c.given.Replace(text, secret.Cut); cut != text {
		// A password that is an ordinary word may be the name of the user or the database too.
		if withoutPassword != text && secret.CutPasswords(cut, secret.Cut) == cut {
			return c.given.ReplaceDistinct(withoutPassword, secret.Cut)
		}
		return cut
	}
	if holdsCut(earlier) {
		return secret.Recut(earlier, text)
	}
	// A connection string may have another password, such as one that the server made for a reader.
	if text == earlier || withoutPassword != text && (secret.IsIn(earlier) || earlier == secret.CutPasswords(text, secret.Mask)) {
		return text
	}
	// An element of a list may have moved.
	for _, earlier := range c.cuts[at.root] {
		if secret.Recut(earlier, text) == earlier {
			return earlier
		}
	}
	if c.isCurrent {
		return text
	}
	return withoutPassword
}

// textsOf lists what to look for in outputs. A map has ordinary values too, and of those only the distinct ones count.
func textsOf(secrets value.Object) []string {
	var texts []string
	for _, v := range secrets {
		_, isText := v.(string)
		value.Leaves(v, func(leaf any) {
			if text := value.Text(leaf); isText || !secret.IsCommon(text) {
				texts = append(texts, text)
			}
		})
	}
	return texts
}

func holdsCut(v any) bool {
	found := false
	value.Leaves(v, func(leaf any) {
		text, _ := leaf.(string)
		found = found || strings.Contains(text, secret.Cut)
	})
	return found
}

// withCutsUnknown leaves open each output that may have a secret in it which is about to be sent as write-only, so that
// the apply can cut it out. The value itself may be another by then, so only the earlier one is looked for.
func (s *step) withCutsUnknown(plan value.Object, earlier any) value.Object {
	known := &secret.Set{}
	known.Add(textsOf(value.Object{"": earlier})...)
	plan = value.Merge(plan)
	outputs{configured: s.Memory.Configured, change: func(at output, text string) string {
		if a := api.Find(s.Resource.Attributes, at.root); a.Has(api.Output) && !a.Has(api.NeverRead) && (secret.IsIn(text) || known.Redact(text) != text) {
			plan[at.root] = value.Unknown
		}
		return text
	}}.of(s.Resource, value.Merge(plan))
	return plan
}
