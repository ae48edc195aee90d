package recording

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// bindings go from a stand-in to the secret that the provider has sent in its place, which it has to send from then on.
// A secret that the API made is never bound: the provider knows it only by its stand-in.
type bindings map[string]string

func (b bindings) fill(text string) string {
	return standIn.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(b[name], name) })
}

func (b bindings) hide(text string) string {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		if len(b[name]) >= shortest {
			text = strings.ReplaceAll(text, b[name], name)
		}
	}
	return text
}

// match says how a request differs from a recorded one, as the end of a sentence about it.
func (b bindings) match(d *declared, recorded, sent Request) error {
	if recorded.Method != sent.Method || !b.bind(recorded.URL, sent.URL) {
		return fmt.Errorf("is sent where it has %s", recorded)
	}
	c := comparison{b, newSecrets(d)}
	return cmp.Or(
		c.documents("the header ", place{}, recorded.Headers, sent.Headers),
		c.documents("body/", place{}, recorded.Body, sent.Body),
		c.documents("body/", place{}, recorded.Text, sent.Text),
	)
}

// bind reports whether a text is the recorded one, with anything in the place of each stand-in that is still free.
func (b bindings) bind(recorded, sent string) bool {
	if recorded == sent || b.fill(recorded) == sent {
		return true
	}
	names := standIn.FindAllString(recorded, -1)
	if len(names) == 0 {
		return false
	}
	var source strings.Builder
	for i, literal := range standIn.Split(recorded, -1) {
		source.WriteString(regexp.QuoteMeta(literal))
		if i < len(names) && b[names[i]] != "" {
			source.WriteString("(" + regexp.QuoteMeta(b[names[i]]) + ")")
		} else if i < len(names) {
			source.WriteString("(.+?)")
		}
	}
	pattern, err := regexp.Compile("(?s)^" + source.String() + "$")
	if err != nil {
		return false
	}
	found := pattern.FindStringSubmatch(sent)
	for i := 1; i < len(found); i++ {
		switch name := names[i-1]; {
		case found[i] == name:
		case standIn.MatchString(found[i]):
			return false
		default:
			b[name] = found[i]
		}
	}
	return found != nil
}

type comparison struct {
	bindings
	*secrets
}

// documents names the first place at which two differ.
func (c comparison) documents(at string, under place, recorded, sent any) error {
	name := strings.TrimRight(at, "/ ")
	if fields, others := value.Fields(recorded), value.Fields(sent); len(fields)+len(others) > 0 && isObject(recorded) && isObject(sent) {
		for _, key := range value.Names(value.Merge(fields, others)) {
			_, wasThere := fields[key]
			if _, isThere := others[key]; wasThere != isThere {
				return fmt.Errorf("%s %s%s", map[bool]string{true: "lacks", false: "adds"}[wasThere], at, key)
			}
			if err := c.documents(at+key+"/", under.below(fields, key), fields[key], others[key]); err != nil {
				return err
			}
		}
		return nil
	}
	if elements, others := value.Elements(recorded), value.Elements(sent); len(elements) > 0 && len(elements) == len(others) {
		for i := range elements {
			if err := c.documents(fmt.Sprintf("%s%d/", at, i), under, elements[i], others[i]); err != nil {
				return err
			}
		}
		return nil
	}
	isLeaf := func(v any) bool { return v != nil && !isObject(v) && value.Elements(v) == nil }
	switch {
	case value.JSON(recorded) == value.JSON(sent), isObject(recorded) && isObject(sent):
		return nil
	case !isLeaf(recorded) || !isLeaf(sent):
		return fmt.Errorf("has another shape at %s", name)
	case standIn.MatchString(value.Text(recorded)) && c.bind(value.Text(recorded), value.Text(sent)):
		return nil
	case standIn.MatchString(value.Text(recorded)) || len(c.foundIn(under, sent)) > 0:
		return fmt.Errorf("has another secret at %s", name)
	}
	return fmt.Errorf("has %.200s at %s, and not %.200s", c.hide(value.JSON(sent)), name, value.JSON(recorded))
}

func isObject(v any) bool {
	_, is := v.(value.Object)
	return is
}
