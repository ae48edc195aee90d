package tfvalue

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func flagsOf(a schema.Attribute) string {
	if a == nil {
		return "absent"
	}
	var flags []string
	for i, holds := range []bool{a.IsRequired(), a.IsOptional(), a.IsComputed(), a.IsSensitive(), a.IsWriteOnly()} {
		if holds {
			flags = append(flags, []string{"required", "optional", "computed", "sensitive", "write-only"}[i])
		}
	}
	return strings.Join(flags, " ")
}

func TestWhatTerraformIsToldOfAnAttribute(t *testing.T) {
	for _, test := range []struct {
		attribute           api.Attribute
		inState, asArgument string
	}{
		{api.Attribute{Is: api.Required}, "required", "required"},
		{api.Attribute{Is: api.Optional}, "optional computed", "optional"},
		{api.Attribute{Is: api.Optional | api.NeverRead}, "optional", "optional"},
		{api.Attribute{Is: api.Output}, "computed", "absent"},
		{api.Attribute{Is: api.Constant}, "absent", "absent"},
		{api.Attribute{Is: api.Required, GivenAt: "spec.v"}, "computed", "absent"},
		{api.Attribute{Is: api.Local | api.Sensitive, TwinOf: "pin"}, "optional sensitive write-only", "optional sensitive write-only"},
		{api.Attribute{Is: api.Required, Type: api.Set, Elem: &api.Attribute{Is: api.Sensitive}}, "required sensitive", "required sensitive"},
	} {
		test.attribute.Name = "v"
		declared := []api.Attribute{test.attribute}
		inState, asArgument := flagsOf(Attributes[schema.Attribute](declared, "it")["v"]), flagsOf(Arguments[schema.Attribute](declared, "it")["v"])
		if inState != test.inState || asArgument != test.asArgument {
			t.Errorf("got %q and %q, and wanted %q and %q", inState, asArgument, test.inState, test.asArgument)
		}
	}
}

func TestALongCollectionPassesThroughTheFrameworkWhole(t *testing.T) {
	element := &api.Attribute{Type: api.Object, Attributes: []api.Attribute{{Name: "name", Is: api.Required}}}
	for _, kind := range []api.Type{api.List, api.Set, api.Map} {
		of := Attributes[schema.Attribute]([]api.Attribute{{Name: "v", Type: kind, Is: api.Optional, Elem: element}}, "it")["v"].GetType()
		read := func(prefix string) (attr.Value, any) {
			elements, entries := []any{}, value.Object{}
			for i := range shortLength + 1 {
				entries[fmt.Sprint(i)] = value.Object{"name": fmt.Sprint(prefix, i)}
				elements = append(elements, entries[fmt.Sprint(i)])
			}
			plain := map[bool]any{true: entries, false: elements}[kind == api.Map]
			v, err := of.ValueFromTerraform(t.Context(), Typed(of.TerraformType(t.Context()), plain))
			if err != nil {
				t.Fatal(err)
			}
			return v, plain
		}
		v, plain := read("a")
		if back, err := v.ToTerraformValue(t.Context()); err != nil || !value.Equal(Plain(back), plain) {
			t.Errorf("%s comes back as %v (%v)", of, back, err)
		}
		same, _ := read("a")
		if other, _ := read("b"); !v.Equal(same) || v.Equal(other) || !of.Equal(v.Type(t.Context())) {
			t.Errorf("%s is not compared by its elements", of)
		}
	}
}
