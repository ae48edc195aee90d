package mock

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-template/internal/runtime/value"
)

// assertedFormats are those on whose meaning specs agree.
var assertedFormats = []string{"date-time", "date", "email", "uuid", "ipv4", "ipv6"}

// validator checks what requests hold. It compiles each schema when that is first used.
type validator struct {
	spec     *Spec
	compiled map[compiledKey]*jsonschema.Schema
}

type compiledKey struct {
	schema  *Schema
	partial bool
}

// check validates a value. One that is partial, as a patch is, may lack or null any property.
func (v *validator) check(schema *Schema, document any, partial bool) error {
	key := compiledKey{schema, partial}
	if v.compiled[key] == nil {
		t := &translation{spec: v.spec, partial: partial, definitions: value.Object{}}
		root := value.Object{"allOf": []any{t.schema(schema)}, "$defs": t.definitions}
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		err := compiler.AddResource("mock:///request.json", root)
		if err == nil {
			v.compiled[key], err = compiler.Compile("mock:///request.json")
		}
		if err != nil {
			return fmt.Errorf("the spec's schema is not valid: %w", err)
		}
	}
	var invalid *jsonschema.ValidationError
	if !errors.As(v.compiled[key].Validate(document), &invalid) {
		return nil
	}
	complaints := complaintsOf(invalid)
	return errors.New(strings.Join(complaints[:min(len(complaints), 6)], "; "))
}

func complaintsOf(invalid *jsonschema.ValidationError) []string {
	if len(invalid.Causes) == 0 {
		return []string{invalid.Error()}
	}
	var complaints []string
	for _, cause := range invalid.Causes {
		complaints = append(complaints, complaintsOf(cause)...)
	}
	return slices.Compact(complaints)
}

// translation writes a request's schema as JSON Schema.
type translation struct {
	spec        *Spec
	partial     bool
	definitions value.Object
}

func (t *translation) schema(schema *Schema) any {
	// A server ignores what is read-only.
	if schema == nil || schema.ReadOnly {
		return true
	}
	plain := t.keywords(schema)
	if schema.Nullable || t.partial {
		return value.Object{"if": value.Object{"type": "null"}, "else": plain}
	}
	return plain
}

func (t *translation) keywords(schema *Schema) value.Object {
	if schema.Ref != "" {
		if _, known := t.definitions[schema.Ref]; !known {
			t.definitions[schema.Ref] = true
			t.definitions[schema.Ref] = t.keywords(t.spec.resolve(schema))
		}
		return value.Object{"$ref": "#/$defs/" + schema.Ref}
	}
	keywords := value.Object{}
	maps.Copy(keywords, schema.Limits)
	set := func(name string, v any) {
		if !value.IsEmpty(v) {
			keywords[name] = v
		}
	}
	set("type", schema.Type)
	set("enum", schema.Enum)
	if slices.Contains(assertedFormats, schema.Format) {
		set("format", schema.Format)
	}
	if _, err := regexp.Compile(schema.Pattern); err == nil {
		set("pattern", schema.Pattern)
	}
	properties := value.Object{}
	for name, property := range schema.Properties {
		properties[name] = t.schema(property)
	}
	var required, alternatives []any
	for _, name := range schema.Required {
		if property := schema.Properties[name]; !t.partial && (property == nil || !property.ReadOnly) {
			required = append(required, name)
		}
	}
	for _, alternative := range schema.AnyOf {
		alternatives = append(alternatives, t.schema(alternative))
	}
	set("properties", properties)
	set("required", required)
	set("anyOf", alternatives)
	keywords["items"], keywords["additionalProperties"] = t.schema(schema.Items), t.schema(schema.Values)
	return keywords
}
