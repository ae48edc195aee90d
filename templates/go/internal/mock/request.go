package mock

import (
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// request is one that fits a route.
type request struct {
	*http.Request
	route *route
	path  map[string]string
	// body is decoded by schema, which is that of mediaType.
	body      any
	schema    *Schema
	mediaType string
}

// refusal is an answer outside 2xx.
type refusal struct {
	status  int
	message string
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// arguments are the fields of the body that a call takes as it would parameters.
func (r *request) arguments() value.Object {
	if r.route.Envelope != "" {
		return value.Fields(value.Fields(r.body)[r.route.Envelope])
	}
	return value.Fields(r.body)
}

func (r *request) parameter(in, name string) (string, bool) {
	switch in {
	case "path":
		text, ok := r.path[name]
		return text, ok
	case "query":
		return r.URL.Query().Get(name), r.URL.Query().Has(name)
	case "cookie":
		if cookie, err := r.Cookie(name); err == nil {
			return cookie.Value, true
		}
		return "", false
	}
	return r.Header.Get(name), r.Header.Get(name) != ""
}

// admit refuses a request that breaks the spec, and decodes the body of any other.
func (s *Server) admit(r *request, body []byte) *refusal {
	lacks := func(c Credential) bool {
		text, _ := r.parameter(c.In, c.Name)
		return len(text) <= len(c.Prefix) || !strings.EqualFold(text[:len(c.Prefix)], c.Prefix)
	}
	if ways := r.route.Credentials; len(ways) > 0 &&
		!slices.ContainsFunc(ways, func(way []Credential) bool { return !slices.ContainsFunc(way, lacks) }) {
		return refuse(http.StatusUnauthorized, "the request needs credentials, such as the %s %s", ways[0][0].In, ways[0][0].Name)
	}
	for _, p := range r.route.Parameters {
		if refused := s.admitParameter(r, p); refused != nil {
			return refused
		}
	}
	// Any other type than the usual one was chosen by someone who knows the API.
	if len(r.route.Produces) > 0 && r.Header.Get("Accept") == "application/json" {
		return refuse(http.StatusNotAcceptable, "the answer can only be %s", strings.Join(r.route.Produces, " or "))
	}
	return s.admitBody(r, body)
}

func (s *Server) admitParameter(r *request, p Parameter) *refusal {
	// OpenAPI says to ignore parameters with these names.
	if p.In == "header" && slices.Contains([]string{"accept", "content-type", "authorization"}, strings.ToLower(p.Name)) {
		return nil
	}
	v, given, err := s.spec.decodeParameter(r, p)
	if !given && p.Required {
		return refuse(http.StatusBadRequest, "the %s parameter %s is required", p.In, p.Name)
	}
	if given && err == nil && s.spec.isDefined(p) {
		err = s.validator.check(p.Schema, v, false)
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "the %s parameter %s is not valid: %s", p.In, p.Name, err)
	}
	return nil
}

func (s *Server) admitBody(r *request, body []byte) *refusal {
	if len(body) == 0 || len(r.route.Bodies) == 0 {
		if r.route.BodyRequired && len(body) == 0 {
			return refuse(http.StatusBadRequest, "the request needs a body")
		}
		// The spec may have left out a body that the provider sends.
		if sent, err := value.Parse(string(body)); err == nil {
			r.body = sent
		}
		return nil
	}
	r.mediaType, _, _ = mime.ParseMediaType(r.Header.Get("Content-Type"))
	isFile := slices.Contains(r.route.Files, "")
	isAnyFile := isFile && r.route.Bodies["application/octet-stream"] != nil
	var offered bool
	if r.schema, offered = r.route.Bodies[r.mediaType]; !offered {
		kind, _, _ := strings.Cut(r.mediaType, "/")
		if r.schema = cmp.Or(r.route.Bodies[kind+"/*"], r.route.Bodies["*/*"]); r.schema == nil && !isAnyFile {
			return refuse(http.StatusUnsupportedMediaType, "the body cannot be %s", cmp.Or(r.mediaType, "untyped"))
		}
	}
	var err error
	switch {
	case isFile:
		return nil
	case r.mediaType == "application/x-www-form-urlencoded":
		if _, err = url.ParseQuery(string(body)); err == nil {
			r.body, err = s.spec.decodeForm(parseForm(string(body), "&"), r.route.Encodings, r.schema)
		}
	case strings.HasPrefix(r.mediaType, "multipart/"):
		r.body, err = s.decodeParts(r, body)
	default:
		r.body, err = value.Parse(string(body))
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "the body cannot be read: %s", err)
	}
	if err := s.validator.check(r.schema, r.body, strings.Contains(r.mediaType, "merge-patch")); err != nil {
		return refuse(http.StatusUnprocessableEntity, "the body breaks the spec: %s", err)
	}
	return nil
}

func setIn(document any, names []string, v any) any {
	if len(names) == 0 {
		return v
	}
	return value.Merge(value.Fields(document), value.Object{names[0]: setIn(value.Fields(document)[names[0]], names[1:], v)})
}

// typed gives the text of a form or a parameter the types of its schema, where it spells them.
func (s *Spec) typed(v any, schema *Schema) any {
	resolved := s.resolve(schema)
	if resolved == nil {
		return v
	}
	allows := func(kinds ...string) bool {
		return slices.Contains(kinds, resolved.Type) ||
			slices.ContainsFunc(resolved.AnyOf, func(one *Schema) bool { return slices.Contains(kinds, s.resolve(one).Type) })
	}
	fields, isObject := v.(value.Object)
	text := value.Text(v)
	_, isNumber := value.Number(text)
	switch {
	case !isObject && strings.HasPrefix(text, "{") && s.takesDocument(schema):
		if document, err := value.Parse(text); err == nil {
			return document
		}
	case v == "" && s.elements(schema) != nil && !allows("string"):
		return []any{}
	case resolved.Type == "array" || s.elements(schema) != nil && (value.Elements(v) != nil || fields["0"] != nil):
		elements := value.Elements(v)
		for i := range len(fields) {
			elements = append(elements, fields[strconv.Itoa(i)])
		}
		if elements == nil {
			elements = []any{v}
		}
		return eachElement(elements, func(element any) any { return s.typed(element, s.elements(schema)) })
	case isObject:
		typed := value.Object{}
		for name, field := range fields {
			typed[name] = s.typed(field, cmp.Or(s.properties(schema)[name], s.valuesOf(schema)))
		}
		return typed
	case isNumber && allows("integer", "number"):
		return json.Number(text)
	case (text == "true" || text == "false") && allows("boolean"):
		return text == "true"
	}
	return v
}

// takesDocument reports whether a schema leaves an object's members open, so that a form has it as JSON.
func (s *Spec) takesDocument(schema *Schema) bool {
	resolved := s.resolve(schema)
	return (resolved.Type == "" || resolved.Type == "object") && len(resolved.AnyOf) == 0 && len(resolved.Properties) == 0
}
