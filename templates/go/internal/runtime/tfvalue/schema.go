package tfvalue

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-template/internal/runtime/api"
)

// Attributes builds a schema of any kind, since the framework takes any kind's attributes in any kind's schema.
// It has no plan modifiers or validators: a resource plans and validates as a whole.
// The owner, such as "the widget", is for the descriptions that the declaration lacks.
func Attributes[Kind any](attributes []api.Attribute, owner string) map[string]Kind {
	return as[Kind](fields(attributes, false, owner))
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

func fields(attributes []api.Attribute, inOutput bool, owner string) map[string]schema.Attribute {
	built := make(map[string]schema.Attribute, len(attributes))
	for _, a := range api.InSchema(attributes) {
		built[a.Name] = inLinearTime(attribute(a, inOutput || a.Has(api.Output) || a.GivenAt != "", owner))
	}
	return built
}

func attribute(a *api.Attribute, output bool, owner string) schema.Attribute {
	// These are named as briefly as they are often repeated.
	req, opt, comp := a.Has(api.Required) && !output, a.Has(api.Optional) && !output, a.IsComputed() || a.Has(api.Mirrored) || output
	secret, doc, old := a.Has(api.Sensitive) || a.Elem != nil && !a.HoldsObjects() && a.HoldsSecret(), a.Description(owner), a.Deprecated
	twin := a.TwinOf != ""

	if a.HoldsObjects() {
		secret = secret || a.Elem.Has(api.Sensitive)
		object := schema.NestedAttributeObject{Attributes: fields(a.Elem.Attributes, output, a.AsOwner())}
		switch a.Type {
		case api.Set:
			return schema.SetNestedAttribute{NestedObject: object, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
		case api.Map:
			return schema.MapNestedAttribute{NestedObject: object, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
		}
		return schema.ListNestedAttribute{NestedObject: object, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	}
	switch a.Type {
	case api.Object:
		return schema.SingleNestedAttribute{Attributes: fields(a.Attributes, output, a.AsOwner()), Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case api.List:
		return schema.ListAttribute{WriteOnly: twin, ElementType: typeOf(a.Elem), Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case api.Set:
		return schema.SetAttribute{ElementType: typeOf(a.Elem), Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case api.Map:
		return schema.MapAttribute{WriteOnly: twin, ElementType: typeOf(a.Elem), Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case api.Integer, api.Number:
		// Int64Attribute would refuse a large id, and Float64Attribute would round it.
		return schema.NumberAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case api.Bool:
		return schema.BoolAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	case api.Dynamic:
		return schema.DynamicAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
	}
	return schema.StringAttribute{WriteOnly: twin, Required: req, Optional: opt, Computed: comp, Sensitive: secret, MarkdownDescription: doc, DeprecationMessage: old}
}

func typeOf(a *api.Attribute) attr.Type {
	switch a.Type {
	case api.Integer, api.Number:
		return types.NumberType
	case api.Bool:
		return types.BoolType
	case api.List:
		return types.ListType{ElemType: typeOf(a.Elem)}
	case api.Set:
		return types.SetType{ElemType: typeOf(a.Elem)}
	case api.Map:
		return types.MapType{ElemType: typeOf(a.Elem)}
	case api.Object:
		object := types.ObjectType{AttrTypes: map[string]attr.Type{}}
		for _, field := range api.InSchema(a.Attributes) {
			object.AttrTypes[field.Name] = typeOf(field)
		}
		return object
	}
	return types.StringType
}
