package tfvalue

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
)

// The framework's schemas are made from the descriptions, so the two cannot disagree. They are of any kind, since the
// framework takes any kind's attributes in any kind's schema. They have no plan modifiers or validators: a resource
// plans and validates as a whole.

// Body builds the framework's schema for what Describe gives.
func Body[Attribute, Block any](declared []api.Attribute, owner string) (map[string]Attribute, map[string]Block) {
	body := blockObject(Describe(declared, owner))
	return as[Attribute](body.Attributes), as[Block](body.Blocks)
}

// Attributes builds a schema that has no nested blocks.
func Attributes[Kind any](declared []api.Attribute, owner string) map[string]Kind {
	return as[Kind](attributes(describeAttributes(declared, false, owner)))
}

// Arguments builds the schema of a block that has only inputs.
func Arguments[Kind any](attributes []api.Attribute, owner string) map[string]Kind {
	return Attributes[Kind](inputs(attributes), owner)
}

func inputs(attributes []api.Attribute) []api.Attribute {
	var kept []api.Attribute
	for _, a := range attributes {
		if a.Has(api.Output) || a.GivenAt != "" {
			continue
		}
		a.Is, a.Attributes = a.Is&^(api.Shared|api.Mirrored)|api.NeverRead, inputs(a.Attributes)
		if a.Elem != nil {
			a.Elem = &inputs([]api.Attribute{*a.Elem})[0]
		}
		kept = append(kept, a)
	}
	return kept
}

func as[Kind, Built any](built map[string]Built) map[string]Kind {
	converted := make(map[string]Kind, len(built))
	for name, one := range built {
		converted[name] = any(one).(Kind)
	}
	return converted
}

// blockObject, like attribute, gives each object its own type as the custom one. The framework would work
// that out again from all that is below, for each step of the path to each value that it looks at.
func blockObject(described *tfprotov6.SchemaBlock) schema.NestedBlockObject {
	object := schema.NestedBlockObject{Attributes: attributes(described.Attributes), Blocks: map[string]schema.Block{}}
	for _, nested := range described.BlockTypes {
		object.Blocks[nested.TypeName] = block(nested)
	}
	object.CustomType = object.Type()
	return object
}

func block(described *tfprotov6.SchemaNestedBlock) schema.Block {
	body := described.Block
	doc, old := body.Description, body.DeprecationMessage
	switch described.Nesting {
	case tfprotov6.SchemaNestedBlockNestingModeSet:
		return schema.SetNestedBlock{NestedObject: blockObject(body), MarkdownDescription: doc, DeprecationMessage: old}
	case tfprotov6.SchemaNestedBlockNestingModeList:
		return schema.ListNestedBlock{NestedObject: blockObject(body), MarkdownDescription: doc, DeprecationMessage: old}
	}
	// The framework would ask for the required fields of a single block that is absent. Terraform does require them.
	for _, field := range body.Attributes {
		field.Required, field.Optional = false, field.Optional || field.Required
	}
	object := blockObject(body)
	return schema.SingleNestedBlock{Attributes: object.Attributes, Blocks: object.Blocks, CustomType: object.CustomType, MarkdownDescription: doc, DeprecationMessage: old}
}

func attributes(described []*tfprotov6.SchemaAttribute) map[string]schema.Attribute {
	built := make(map[string]schema.Attribute, len(described))
	for _, a := range described {
		built[a.Name] = inLinearTime(attribute(a))
	}
	return built
}

func attribute(a *tfprotov6.SchemaAttribute) schema.Attribute {
	// These are named as briefly as they are often repeated.
	req, opt, comp, secret, twin := a.Required, a.Optional, a.Computed, a.Sensitive, a.WriteOnly
	doc, old := a.Description, a.DeprecationMessage

	if a.NestedType != nil {
		object := schema.NestedAttributeObject{Attributes: attributes(a.NestedType.Attributes)}
		object.CustomType = object.Type()
		switch a.NestedType.Nesting {
		case tfprotov6.SchemaObjectNestingModeList:
			return schema.ListNestedAttribute{NestedObject: object, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
		case tfprotov6.SchemaObjectNestingModeSet:
			return schema.SetNestedAttribute{NestedObject: object, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
		case tfprotov6.SchemaObjectNestingModeMap:
			return schema.MapNestedAttribute{NestedObject: object, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
		}
		return schema.SingleNestedAttribute{Attributes: object.Attributes, CustomType: object.CustomType, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	}
	switch t := frameworkType(a.Type).(type) {
	case basetypes.ListType:
		return schema.ListAttribute{WriteOnly: twin, ElementType: t.ElemType, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case basetypes.SetType:
		return schema.SetAttribute{ElementType: t.ElemType, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case basetypes.MapType:
		return schema.MapAttribute{WriteOnly: twin, ElementType: t.ElemType, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case basetypes.NumberType:
		// Int64Attribute would refuse a large id, and Float64Attribute would round it.
		return schema.NumberAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case basetypes.BoolType:
		return schema.BoolAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case basetypes.DynamicType:
		return schema.DynamicAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	}
	return schema.StringAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
}

func frameworkType(t tftypes.Type) attr.Type {
	switch t := t.(type) {
	case tftypes.List:
		return basetypes.ListType{ElemType: frameworkType(t.ElementType)}
	case tftypes.Set:
		return basetypes.SetType{ElemType: frameworkType(t.ElementType)}
	case tftypes.Map:
		return basetypes.MapType{ElemType: frameworkType(t.ElementType)}
	case tftypes.Object:
		object := basetypes.ObjectType{AttrTypes: map[string]attr.Type{}}
		for name, field := range t.AttributeTypes {
			object.AttrTypes[name] = frameworkType(field)
		}
		return object
	}
	switch {
	case t.Is(tftypes.Number):
		return basetypes.NumberType{}
	case t.Is(tftypes.Bool):
		return basetypes.BoolType{}
	case t.Is(tftypes.DynamicPseudoType):
		return basetypes.DynamicType{}
	}
	return basetypes.StringType{}
}
