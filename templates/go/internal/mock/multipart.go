package mock

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// decodeParts reads a multipart body as the object that its schema describes. A file stands there as its name.
func (s *Server) decodeParts(r *request, body []byte) (any, error) {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	parts := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	var document any = value.Object{}
	styled := form{}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			fields, err := s.spec.decodeForm(styled, r.route.Encodings, r.schema)
			return value.Merge(value.Fields(document), fields), err
		} else if err != nil {
			return nil, err
		}
		name := part.FormName()
		if part.FileName() == "" && s.isStyled(r, name) {
			content, _ := io.ReadAll(part)
			styled[name] = append(styled[name], strings.ReplaceAll(url.QueryEscape(string(content)), "%2C", ","))
			continue
		}
		place := Place{name}
		if _, declared := s.spec.properties(r.schema)[name]; !declared {
			place = strings.Split(strings.ReplaceAll(name, "]", ""), "[")
		}
		schema := s.spec.at(r.schema, place)
		isList := s.spec.elements(schema) != nil
		if isList {
			schema = s.spec.elements(schema)
		}
		v, err := s.decodePart(part, schema, slices.Contains(r.route.Files, name))
		if err != nil {
			return nil, fmt.Errorf("the part %s %w", name, err)
		}
		earlier, isRepeated := place.in(document)
		if _, isWhole := v.([]any); !isWhole && (isList || isRepeated) {
			if _, wasList := earlier.([]any); isRepeated && !wasList {
				earlier = []any{earlier}
			}
			v = append(value.Elements(earlier), v)
		}
		document = setIn(document, place, v)
	}
}

// isStyled reports whether a part belongs to a field that has a style: by its name, or as a member of an exploded object.
func (s *Server) isStyled(r *request, name string) bool {
	head, _, _ := strings.Cut(name, "[")
	_, isField := s.spec.properties(r.schema)[head]
	for field, how := range r.route.Encodings {
		if field == name || field == head || !isField && how == (Spelling{}) && s.spec.isObject(s.spec.properties(r.schema)[field]) {
			return !slices.Contains(r.route.Files, name)
		}
	}
	return false
}

func (s *Server) decodePart(part *multipart.Part, schema *Schema, isFile bool) (any, error) {
	content, err := io.ReadAll(part)
	switch {
	case err != nil:
		return nil, fmt.Errorf("is cut off: %w", err)
	// An empty field in the place of a file clears it.
	case isFile && part.FileName() == "" && len(content) > 0:
		return nil, errors.New("must be a file, with a name")
	case isFile:
		return part.FileName(), nil
	case part.FileName() != "":
		return nil, errors.New("is a file, and the spec has none there")
	case strings.Contains(part.Header.Get("Content-Type"), "json"):
		if v, err := value.Parse(string(content)); err == nil && (value.Fields(v) != nil || value.Elements(v) != nil) {
			return v, nil
		}
	// Unlike a form's field, a part says when it is JSON.
	case bytes.HasPrefix(content, []byte("{")):
		return string(content), nil
	}
	return s.spec.typed(string(content), schema), nil
}
