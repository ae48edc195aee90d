package mock

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var placeholder = regexp.MustCompile(`\{\+?([^{}]+)\}`)

// route is an operation with the roles that it has.
type route struct {
	*Operation
	steps []*Step
	lists []*ListStep
	// literal counts the fixed characters of the path. Of the paths that fit a request, the most literal is meant.
	literal int
	pattern func() *regexp.Regexp
}

func newRoute(operation *Operation) *route {
	r := &route{Operation: operation, literal: len(placeholder.ReplaceAllString(operation.Path, ""))}
	r.pattern = sync.OnceValue(func() *regexp.Regexp {
		var pattern strings.Builder
		names := r.names()
		for i, fixed := range placeholder.Split(operation.Path, -1) {
			pattern.WriteString(regexp.QuoteMeta(fixed))
			if i < len(names) {
				pattern.WriteString(r.prefixPattern(names[i]))
			}
			if i < len(names) && r.spans(names[i]) {
				pattern.WriteString("(.+)")
			} else if i < len(names) {
				pattern.WriteString("([^/]+)")
			}
		}
		return regexp.MustCompile("^" + pattern.String() + "$")
	})
	return r
}

func (r *route) names() []string {
	var names []string
	for _, found := range placeholder.FindAllStringSubmatch(r.Path, -1) {
		names = append(names, found[1])
	}
	return names
}

func (r *route) spans(name string) bool {
	return strings.Contains(r.Path, "{+"+name+"}") ||
		slices.ContainsFunc(r.Parameters, func(p Parameter) bool { return p.Name == name && p.Spans })
}

// prefix is what a parameter's style puts before its value.
func (r *route) prefix(name string) string {
	for _, p := range r.Parameters {
		switch {
		case p.In != "path" || p.Name != name:
		case p.Style == "label":
			return "."
		case p.Style == "matrix":
			return ";" + name + "="
		}
	}
	return ""
}

// prefixPattern allows for an exploded object, whose members have their own names.
func (r *route) prefixPattern(name string) string {
	if prefix := r.prefix(name); len(prefix) > 1 {
		return "(?:" + regexp.QuoteMeta(prefix) + "|;)"
	}
	return regexp.QuoteMeta(r.prefix(name))
}

// styled gives the path, or the start of it, the prefixes of its parameters.
func (r *route) styled(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(found string) string { return r.prefix(strings.Trim(found, "{+}")) + found })
}

// match reads the path parameters out of an escaped path. It returns nil if the path is another.
func (r *route) match(path string) map[string]string {
	if fixed, _, _ := strings.Cut(r.Path, "{"); !strings.HasPrefix(path, fixed) {
		return nil
	}
	found := r.pattern().FindStringSubmatch(path)
	if found == nil {
		return nil
	}
	values := map[string]string{}
	for i, name := range r.names() {
		values[name], _ = url.PathUnescape(found[i+1])
		// OData puts a text in quotes, and doubles those inside it.
		if text := values[name]; strings.Contains(r.Path, "({"+name+"})") && len(text) > 1 && strings.HasPrefix(text, "'") {
			values[name] = strings.ReplaceAll(text[1:len(text)-1], "''", "'")
		} else if strings.Contains(r.Path, "'{"+name+"}'") {
			values[name] = strings.ReplaceAll(text, "''", "'")
		}
	}
	return values
}

// expand fills in a path template.
func expand(template string, valueOf func(name string) string) string {
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		text := url.PathEscape(valueOf(strings.Trim(found, "{+}")))
		if strings.Contains(template, "'"+found+"'") {
			return strings.ReplaceAll(text, "%27", "%27%27")
		}
		if strings.HasPrefix(found, "{+") {
			return strings.ReplaceAll(text, "%2F", "/")
		}
		return text
	})
}

// stem is a path without what differs between an item's own path and the start of its children's.
func stem(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, ".json"), "/")
}

func shapeOf(template string) string {
	return stem(placeholder.ReplaceAllString(template, "{}"))
}
