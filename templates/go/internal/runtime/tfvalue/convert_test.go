package tfvalue

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

func TestValuesSurviveTheProtocol(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := r.Attributes(3)
		declared := schema.Schema{Attributes: Attributes[schema.Attribute](attributes, "the thing")}
		declared.Attributes["free"] = schema.DynamicAttribute{Optional: true}
		values := value.Merge(r.Values(attributes), value.Object{"free": r.Document(3)})

		kind := declared.Type().TerraformType(t.Context())
		packed, err := tfprotov6.NewDynamicValue(kind, Typed(kind, values))
		var unpacked tftypes.Value
		if err == nil {
			unpacked, err = packed.Unmarshal(kind)
		}
		if err != nil || !value.Equal(Plain(unpacked), values) {
			r.Fatalf("%s came back as %s (%v)", value.JSON(values), value.JSON(Plain(unpacked)), err)
		}
	})
}
