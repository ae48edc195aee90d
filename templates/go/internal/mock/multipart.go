package mock

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// decodeParts reads a multipart body as the object that its schema describes. A file stands there as its name.
func (s *Server) decodeParts(r *request, body []byte) (any, error) {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	parts := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	var document any = value.Object{}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return document, nil
		} else if err != nil {
			return nil, err
		}
		name := part.FormName()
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
	}
	return s.spec.typed(string(content), schema), nil
}
