package mock

// Spec is the part of the API's description that the provider uses, in one dialect.
type Spec struct {
	Version    int
	Operations []*Operation
	Schemas    map[string]*Schema
}

// Operation is one method on one path.
type Operation struct {
	ID, Method, Path string
	Parameters       []Parameter
	// Credentials lists the alternatives, each of which is all that a request needs.
	Credentials [][]Credential
	// Bodies holds the schema of the request under each media type.
	Bodies       map[string]*Schema
	BodyRequired bool
	// Envelope is the field of the body that holds the call's arguments, unless they are at the top.
	Envelope string
	// Files names the parts of a multipart body that are files. The empty name is a body that is one file.
	Files []string
	// Encodings holds the fields of a form for which the spec states a style or a media type.
	Encodings map[string]Spelling
	// Produces lists the media types of the response, when plain JSON is not among them.
	Produces []string
	Status   int
	Response *Schema
	// Location is set when the response declares that header.
	Location bool
}

// Parameter is a value in the path, the query, a header or a cookie.
type Parameter struct {
	Name, In string
	Required bool
	Schema   *Schema
	// Spans is set for a path parameter whose value holds slashes.
	Spans bool
	Spelling
}

// Spelling says how a value is written, in OpenAPI's words.
type Spelling struct {
	// Style is empty for the location's default, and "json" for a value that is JSON content.
	Style string
	// Separator stands between the parts of a value that is not exploded.
	Separator string
	// Whole marks a value that is the entire query string.
	Whole bool
}

// Credential is a secret that starts with Prefix, in a header, a query or a cookie.
type Credential struct {
	In, Name, Prefix string
}

// Schema describes a JSON value. The nil Schema allows any.
type Schema struct {
	// Ref names an entry of Spec.Schemas, which has all but the marks below.
	Ref                           string
	Nullable, ReadOnly, WriteOnly bool
	Default                       any

	Type, Format, Pattern string
	Enum                  []any
	// Limits holds minimum, maxLength and the like, under their names in JSON Schema.
	Limits     map[string]any
	Properties map[string]*Schema
	Required   []string
	Values     *Schema
	Items      *Schema
	AnyOf      []*Schema
}

func (s *Spec) resolve(schema *Schema) *Schema {
	if schema != nil && schema.Ref != "" {
		return s.Schemas[schema.Ref]
	}
	return schema
}

// properties returns every property that an object may have, whichever alternative it is.
func (s *Spec) properties(schema *Schema) map[string]*Schema {
	schema = s.resolve(schema)
	if schema == nil {
		return nil
	}
	if len(schema.AnyOf) == 0 {
		return schema.Properties
	}
	all := map[string]*Schema{}
	for _, alternative := range schema.AnyOf {
		for name, property := range s.resolve(alternative).Properties {
			switch known, seen := all[name]; {
			case !seen:
				all[name] = property
			case known == nil || property == nil:
				all[name] = nil
			case known.Ref == "" || known.Ref != property.Ref:
				all[name] = s.either(known, property)
			}
		}
	}
	return all
}

func (s *Spec) either(a, b *Schema) *Schema {
	union := &Schema{ReadOnly: a.ReadOnly && b.ReadOnly, WriteOnly: a.WriteOnly && b.WriteOnly}
	for _, one := range []*Schema{a, b} {
		if inner := s.resolve(one).AnyOf; len(inner) > 0 {
			union.AnyOf = append(union.AnyOf, inner...)
		} else {
			union.AnyOf = append(union.AnyOf, one)
		}
	}
	return union
}

// elements returns the schema of a list's elements.
func (s *Spec) elements(schema *Schema) *Schema {
	schema = s.resolve(schema)
	if schema == nil {
		return nil
	}
	items := schema.Items
	for _, alternative := range schema.AnyOf {
		if next := s.resolve(alternative).Items; items == nil {
			items = next
		} else if next != nil {
			items = s.either(items, next)
		}
	}
	return items
}

// at returns the schema of what lies at a place.
func (s *Spec) at(schema *Schema, place Place) *Schema {
	for _, segment := range place {
		if isIndex(segment) {
			schema = s.elements(schema)
		} else {
			schema = s.properties(schema)[segment]
		}
	}
	return schema
}
