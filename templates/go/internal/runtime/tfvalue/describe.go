package tfvalue

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
)

// Describe gives the attributes and the nested blocks of a declaration as Terraform is told of them.
// The owner, such as "the widget", is for the descriptions that the declaration lacks.
func Describe(declared []api.Attribute, owner string) *tfprotov6.SchemaBlock {
	if isReshaped(declared) {
		declared = api.Changed(declared, reshape)
	}
	return describeBody(declared, owner)
}

func describeBody(declared []api.Attribute, owner string) *tfprotov6.SchemaBlock {
	body := &tfprotov6.SchemaBlock{}
	for _, a := range api.InSchema(declared) {
		if a.Has(api.Block) && a.IsInput() {
			body.BlockTypes = append(body.BlockTypes, describeBlock(a, owner))
		} else {
			body.Attributes = append(body.Attributes, describeAttribute(a, false, owner))
		}
	}
	return body
}

var (
	blockNestings = map[api.Type]tfprotov6.SchemaNestedBlockNestingMode{
		api.Object: tfprotov6.SchemaNestedBlockNestingModeSingle,
		api.List:   tfprotov6.SchemaNestedBlockNestingModeList,
		api.Set:    tfprotov6.SchemaNestedBlockNestingModeSet,
	}
	objectNestings = map[api.Type]tfprotov6.SchemaObjectNestingMode{
		api.Object: tfprotov6.SchemaObjectNestingModeSingle,
		api.List:   tfprotov6.SchemaObjectNestingModeList,
		api.Set:    tfprotov6.SchemaObjectNestingModeSet,
		api.Map:    tfprotov6.SchemaObjectNestingModeMap,
	}
)

func describeBlock(a *api.Attribute, owner string) *tfprotov6.SchemaNestedBlock {
	fields := a.Fields()
	if a.Has(api.Sensitive) {
		// A block cannot be sensitive, so its fields are.
		fields = slices.Clone(fields)
		for i := range fields {
			fields[i].Is |= api.Sensitive
		}
	}
	body := describeBody(fields, a.AsOwner())
	body.Description, body.DescriptionKind = a.Description(owner), tfprotov6.StringKindMarkdown
	body.Deprecated, body.DeprecationMessage = a.Deprecated != "", a.Deprecated

	block := &tfprotov6.SchemaNestedBlock{TypeName: a.Name, Block: body, Nesting: blockNestings[a.Type]}
	if a.Has(api.Required) {
		block.MinItems = 1
	}
	if a.Has(ofOne) || a.Type == api.Object && a.Has(api.Required) {
		block.MaxItems = 1
	}
	return block
}

func describeAttributes(declared []api.Attribute, inOutput bool, owner string) []*tfprotov6.SchemaAttribute {
	described := make([]*tfprotov6.SchemaAttribute, 0, len(declared))
	for _, a := range api.InSchema(declared) {
		described = append(described, describeAttribute(a, inOutput, owner))
	}
	return described
}

func describeAttribute(a *api.Attribute, inOutput bool, owner string) *tfprotov6.SchemaAttribute {
	isOutput := inOutput || a.Has(api.Output) || a.GivenAt != ""
	described := &tfprotov6.SchemaAttribute{
		Name:               a.Name,
		Description:        a.Description(owner),
		DescriptionKind:    tfprotov6.StringKindMarkdown,
		Deprecated:         a.Deprecated != "",
		DeprecationMessage: a.Deprecated,
		Required:           a.Has(api.Required) && !isOutput,
		Optional:           a.Has(api.Optional) && !isOutput,
		Computed:           a.IsComputed() || a.Has(api.Mirrored) || isOutput,
	}
	if a.Type == api.Object || a.HoldsObjects() {
		described.Sensitive = a.Has(api.Sensitive) || a.Elem != nil && a.Elem.Has(api.Sensitive)
		described.NestedType = &tfprotov6.SchemaObject{Nesting: objectNestings[a.Type], Attributes: describeAttributes(a.Fields(), isOutput, a.AsOwner())}
		return described
	}
	described.Type, described.Sensitive, described.WriteOnly = typeOf(a), a.HoldsSecret(), a.TwinOf != "" && a.Type != api.Set
	if a.Type == api.Dynamic {
		described.Type = tftypes.DynamicPseudoType
	}
	return described
}

// typeOf takes a free-form value for a string, which it is inside a collection.
func typeOf(a *api.Attribute) tftypes.Type {
	switch a.Type {
	case api.Integer, api.Number:
		return tftypes.Number
	case api.Bool:
		return tftypes.Bool
	case api.List:
		return tftypes.List{ElementType: typeOf(a.Elem)}
	case api.Set:
		return tftypes.Set{ElementType: typeOf(a.Elem)}
	case api.Map:
		return tftypes.Map{ElementType: typeOf(a.Elem)}
	case api.Object:
		object := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
		for _, field := range api.InSchema(a.Attributes) {
			object.AttributeTypes[field.Name] = typeOf(field)
		}
		return object
	}
	return tftypes.String
}
