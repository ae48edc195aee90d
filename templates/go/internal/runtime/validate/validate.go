// Package validate checks a configuration against its declaration. Responses are never checked.
//
// The framework's validators are not used, because they quote the value, which
// may be a secret, and because a value outside an enum should only warn.
package validate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Problem is something wrong with one attribute.
type Problem struct {
	// Path leads to it by attribute names, as far as single objects go.
	Path []string
	// Text starts with the attribute's full path, or with "the configuration". It never has a value in it.
	Text    string
	Warning bool
}

// Config returns the problems of a configuration. Unknown values pass, since Terraform asks again once they are known.
func Config(attributes []api.Attribute, config value.Object) []Problem {
	// An attribute that is given elsewhere is checked there.
	attributes = slices.DeleteFunc(slices.Clone(attributes), func(a api.Attribute) bool { return a.GivenAt != "" })
	c := &checker{twins: map[string]twin{}}
	for _, a := range attributes {
		if a.TwinOf != "" {
			c.twins[a.TwinOf] = twin{a.Name, config[a.Name]}
		}
	}
	c.object(attributes, place{}, c.withSecrets(attributes, config))
	return c.problems
}

type checker struct {
	problems []Problem
	// twins holds the write-only twins by the dotted paths of their secrets.
	twins map[string]twin
}

type twin struct {
	name  string
	value any
}

type place struct {
	path         []string
	text         string
	inCollection bool
	sensitive    bool
}

func (p place) field(a *api.Attribute) place {
	if !p.inCollection {
		p.path = append(slices.Clip(p.path), a.Name)
	}
	p.text = strings.TrimPrefix(p.text+"."+a.Name, ".")
	p.sensitive = p.sensitive || a.Has(api.Sensitive)
	return p
}

func (p place) element(index any) place {
	p.inCollection = true
	// Terraform hides the keys of a sensitive map too.
	if _, isKey := index.(string); isKey && p.sensitive {
		p.text += "[…]"
	} else {
		p.text += fmt.Sprintf("[%#v]", index)
	}
	return p
}

func (c *checker) fail(at place, format string, args ...any) {
	c.problems = append(c.problems, Problem{Path: at.path, Text: cmp.Or(at.text, "the configuration") + " " + fmt.Sprintf(format, args...)})
}

func (c *checker) object(attributes []api.Attribute, at place, config value.Object) {
	for _, a := range api.InSchema(attributes) {
		c.value(a, at.field(a), config[a.Name])
	}
	c.relations(attributes, at, config)
}

func (c *checker) value(a *api.Attribute, at place, v any) {
	if v == nil || value.IsUnknown(v) || a.Type == api.Dynamic {
		return
	}
	switch v := v.(type) {
	case value.Object:
		if a.Type == api.Object {
			c.object(a.Attributes, at, v)
			return
		}
		c.bounds(a, at, count(len(v)), "must have %s %s entries")
		for _, key := range value.Names(v) {
			c.value(a.Elem, at.element(key), v[key])
		}
	case []any:
		if a.Type == api.List || value.IsKnown(v) {
			c.bounds(a, at, count(len(v)), "must have %s %s elements")
		}
		for i, element := range v {
			c.value(a.Elem, at.element(i), element)
		}
	case json.Number:
		if a.Type == api.Integer && strings.Contains(value.Text(v), ".") {
			c.fail(at, "must be a whole number")
		}
		c.bounds(a, at, v, "must be %s %s")
		c.enum(a, at, v)
	case string:
		c.text(a, at, v)
		c.enum(a, at, v)
	}
}

func (c *checker) text(a *api.Attribute, at place, text string) {
	switch {
	case a.Type == api.JSON:
		if !json.Valid([]byte(text)) {
			c.fail(at, "must be JSON, such as jsonencode() gives")
		}
	case a.IsTime():
		if _, err := time.Parse(time.RFC3339Nano, text); err != nil {
			c.fail(at, "must be an RFC 3339 time, such as 2030-01-02T15:04:05Z")
		}
	default:
		c.bounds(a, at, count(utf8.RuneCountInString(text)), "must be %s %s characters long")
		if pattern := compile(a.Pattern); pattern != nil && !pattern.MatchString(text) {
			c.fail(at, "must match the pattern %s", a.Pattern)
		}
	}
}

func (c *checker) enum(a *api.Attribute, at place, v any) {
	text := value.Text(v)
	if len(a.Enum) == 0 || slices.ContainsFunc(a.Enum, func(known string) bool {
		return known == text || a.Compare == api.IgnoreCase && strings.EqualFold(known, text)
	}) {
		return
	}
	if a.Has(api.StrictEnum) {
		c.fail(at, "must be one of: %s", strings.Join(a.Enum, ", "))
		return
	}
	c.fail(at, "is not one of the known values: %s. It is sent all the same, since the API may have gained values", strings.Join(a.Enum, ", "))
	c.problems[len(c.problems)-1].Warning = true
}

func (c *checker) bounds(a *api.Attribute, at place, n json.Number, format string) {
	if a.Min == "" && a.Max == "" {
		return
	}
	measured := value.ToFloat(n)
	if least := value.ToFloat(json.Number(a.Min)); least != nil && measured != nil {
		if order := measured.Cmp(least); a.Has(api.AboveMin) && order <= 0 {
			c.fail(at, format, "more than", a.Min)
		} else if order < 0 {
			c.fail(at, format, "at least", a.Min)
		}
	}
	if most := value.ToFloat(json.Number(a.Max)); most != nil && measured != nil {
		if order := measured.Cmp(most); a.Has(api.BelowMax) && order >= 0 {
			c.fail(at, format, "less than", a.Max)
		} else if order > 0 {
			c.fail(at, format, "at most", a.Max)
		}
	}
}

func count(n int) json.Number {
	return json.Number(fmt.Sprint(n))
}

var patterns sync.Map

// compile returns nil for no pattern, and for one that Go cannot compile.
func compile(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	compiled, ok := patterns.Load(pattern)
	if !ok {
		compiled, _ = regexp.Compile(pattern)
		patterns.Store(pattern, compiled)
	}
	return compiled.(*regexp.Regexp)
}
