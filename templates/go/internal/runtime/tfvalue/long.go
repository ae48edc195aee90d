package tfvalue

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The framework looks through each collection for plan modifiers and semantic equality, of which these schemas have
// none. It copies the collection once for every element, and compares the elements of a set in pairs. It passes over
// a value that calls itself unknown, so a long collection does. What goes to Terraform, and what is validated, is the
// value as it is.

// shortLength is the length up to which the framework's own work does not matter.
const shortLength = 64

type (
	listNested struct{ schema.ListNestedAttribute }
	mapNested  struct{ schema.MapNestedAttribute }
	setNested  struct{ schema.SetNestedAttribute }
	setPlain   struct{ schema.SetAttribute }

	listType struct{ types.ListType }
	mapType  struct{ types.MapType }
	setType  struct{ types.SetType }

	longList struct{ types.List }
	longMap  struct{ types.Map }
	longSet  struct{ types.Set }
)

// inLinearTime gives a collection the type that spares a long one the framework's quadratic work.
func inLinearTime(attribute schema.Attribute) schema.Attribute {
	switch attribute := attribute.(type) {
	case schema.ListNestedAttribute:
		return listNested{attribute}
	case schema.MapNestedAttribute:
		return mapNested{attribute}
	case schema.SetNestedAttribute:
		return setNested{attribute}
	case schema.SetAttribute:
		return setPlain{attribute}
	}
	return attribute
}

func (a listNested) GetType() attr.Type {
	return listType{a.ListNestedAttribute.GetType().(types.ListType)}
}
func (a mapNested) GetType() attr.Type {
	return mapType{a.MapNestedAttribute.GetType().(types.MapType)}
}
func (a setNested) GetType() attr.Type {
	return setType{a.SetNestedAttribute.GetType().(types.SetType)}
}
func (a setPlain) GetType() attr.Type { return setType{a.SetAttribute.GetType().(types.SetType)} }

func (t listType) Equal(other attr.Type) bool { return t.ListType.Equal(plainType(other)) }
func (t mapType) Equal(other attr.Type) bool  { return t.MapType.Equal(plainType(other)) }
func (t setType) Equal(other attr.Type) bool  { return t.SetType.Equal(plainType(other)) }

func plainType(t attr.Type) attr.Type {
	switch t := t.(type) {
	case listType:
		return t.ListType
	case mapType:
		return t.MapType
	case setType:
		return t.SetType
	}
	return t
}

func (t listType) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	v, err := t.ListType.ValueFromTerraform(ctx, raw)
	if list, ok := v.(types.List); ok && len(list.Elements()) > shortLength {
		return longList{list}, err
	}
	return v, err
}

func (t mapType) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	v, err := t.MapType.ValueFromTerraform(ctx, raw)
	if entries, ok := v.(types.Map); ok && len(entries.Elements()) > shortLength {
		return longMap{entries}, err
	}
	return v, err
}

func (t setType) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	v, err := t.SetType.ValueFromTerraform(ctx, raw)
	if set, ok := v.(types.Set); ok && len(set.Elements()) > shortLength {
		return longSet{set}, err
	}
	return v, err
}

// Validate leaves out the search for repeats. Terraform makes none, and a decoded answer has none.
func (setType) Validate(context.Context, tftypes.Value, path.Path) diag.Diagnostics { return nil }

func (longList) IsUnknown() bool { return true }
func (longMap) IsUnknown() bool  { return true }
func (longSet) IsUnknown() bool  { return true }

func (v longList) Equal(other attr.Value) bool {
	long, ok := other.(longList)
	return ok && v.List.Equal(long.List)
}

func (v longMap) Equal(other attr.Value) bool {
	long, ok := other.(longMap)
	return ok && v.Map.Equal(long.Map)
}

// Equal goes by position: Terraform gives a set's elements in one order, and the framework only logs a difference.
func (v longSet) Equal(other attr.Value) bool {
	long, ok := other.(longSet)
	return ok && slices.EqualFunc(v.Elements(), long.Elements(), attr.Value.Equal)
}
