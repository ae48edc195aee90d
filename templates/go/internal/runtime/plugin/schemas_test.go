package plugin

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func objects(name string, kind api.Type, is api.Trait, fields ...api.Attribute) api.Attribute {
	if kind == api.Object {
		return api.Attribute{Name: name, Type: kind, Is: is, Attributes: fields}
	}
	return api.Attribute{Name: name, Type: kind, Is: is, Elem: &api.Attribute{Type: api.Object, Attributes: fields}}
}

func numbered(count int) []api.Attribute {
	var attributes []api.Attribute
	for i := range count {
		attributes = append(attributes, api.Attribute{Name: fmt.Sprint("field_", i), Is: api.Optional})
	}
	return attributes
}

func sortAttributes(attributes []*tfprotov6.SchemaAttribute) {
	slices.SortFunc(attributes, func(a, b *tfprotov6.SchemaAttribute) int { return cmp.Compare(a.Name, b.Name) })
	for _, a := range attributes {
		if a.NestedType != nil {
			sortAttributes(a.NestedType.Attributes)
		}
	}
}

func sorted(block *tfprotov6.SchemaBlock) *tfprotov6.SchemaBlock {
	sortAttributes(block.Attributes)
	slices.SortFunc(block.BlockTypes, func(a, b *tfprotov6.SchemaNestedBlock) int { return cmp.Compare(a.TypeName, b.TypeName) })
	for _, nested := range block.BlockTypes {
		sorted(nested.Block)
	}
	return block
}

func TestTerraformIsToldOfTheSchemaThatTheFrameworkWorksWith(t *testing.T) {
	attributes := []api.Attribute{
		{Name: "old", Is: api.Optional, Deprecated: "Use name."},
		{Name: "pin_wo", Is: api.Local | api.Sensitive, TwinOf: "pin"},
		{Name: "grid", Type: api.List, Is: api.Required, Elem: &api.Attribute{Type: api.Set, Elem: &api.Attribute{Type: api.Object, Attributes: numbered(2)}}},
	}
	for _, kind := range []api.Type{api.String, api.Integer, api.Number, api.Bool, api.Dynamic, api.JSON} {
		attributes = append(attributes, api.Attribute{Name: fmt.Sprint("plain_", kind), Type: kind, Is: api.Optional})
	}
	for _, kind := range []api.Type{api.Object, api.List, api.Set, api.Map} {
		attributes = append(attributes, objects(fmt.Sprint("nested_", kind), kind, api.Optional|api.Sensitive, toolName))
	}
	for _, kind := range []api.Type{api.Object, api.List, api.Set} {
		attributes = append(attributes, objects(fmt.Sprint("block_", kind), kind, api.Optional|api.Block, objects("inner", kind, api.Optional|api.Block, toolName)))
	}
	s := newShed(t, attributes...)
	s.hooks.On("tool", hook.Resource{Attributes: []api.Attribute{{Name: "locked", Type: api.Bool, Is: api.Local}}})
	tf, err := load(t, s.provider, &s.hooks)
	stub.ExpectError(t, err, "")

	built := must(tf.server.frameworkServer.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{}))
	for _, pair := range [][2]map[string]*tfprotov6.Schema{
		{tf.schemas.ResourceSchemas, built.ResourceSchemas},
		{tf.schemas.DataSourceSchemas, built.DataSourceSchemas},
	} {
		if told, used := sorted(pair[0]["shed_tool"].Block), sorted(pair[1]["shed_tool"].Block); !reflect.DeepEqual(told, used) {
			t.Errorf("Terraform is told of\n%s\nand the framework has\n%s", value.JSON(told), value.JSON(used))
		}
	}
}

func TestTheFrameworkSeesASchemaOnlyWhenItsTypeIsUsed(t *testing.T) {
	s := newShed(t, toolName)
	// The framework refuses this name wherever it sees it.
	s.provider.Resources = append(s.provider.Resources, newShed(t, api.Attribute{Name: "count", Is: api.Optional}).tool)
	s.provider.Resources[1].Name = "faulty"
	tool := s.made(`{"name": "saw"}`)

	_, err := tool.resource("shed_faulty").plan(`{}`)
	stub.ExpectError(t, err, `"count" is a reserved`)
	_, err = tool.data("shed_faulty", `{"id": "1"}`)
	stub.ExpectError(t, err, `"count" is a reserved`)
	stub.ExpectError(t, CheckSchemas(t.Context(), s.provider, &s.hooks), `"count" is a reserved`)
}

func TestBlocksThatAreNotConfiguredAddLittleToAPlan(t *testing.T) {
	work := func(unused int) float64 {
		inner := objects("unused", api.List, api.Optional|api.Block, numbered(unused)...)
		config := `{}`
		for range 5 {
			inner, config = objects("level", api.List, api.Optional|api.Block, append(numbered(30), inner)...), `{"level": [`+config+`]}`
		}
		tool := newShed(t, inner).start(`{}`)
		// The first plan builds the schema.
		tool.mustPlan(config)
		return allocatedBy(func() { tool.mustPlan(config) })
	}
	if few, many := work(1), work(1000); many > 3.5*few {
		t.Errorf("a large block that is not there takes %.1f times the work", many/few)
	}
}
