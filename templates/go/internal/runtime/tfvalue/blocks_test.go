package tfvalue

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestBlocksGoToTerraformAndBack(t *testing.T) {
	word := api.Attribute{Name: "word", Is: api.Optional}
	one := func(name string, is api.Trait) api.Attribute {
		return api.Attribute{Name: name, Type: api.Object, Is: is, Attributes: []api.Attribute{word}}
	}
	declared := []api.Attribute{
		one("single", api.Optional|api.Block),
		one("status", api.Output|api.SetOfOne),
		{Name: "rows", Type: api.List, Is: api.Optional | api.Block, Elem: &api.Attribute{
			Type: api.Object, Attributes: []api.Attribute{one("box", api.Optional|api.Block|api.ListOfOne)},
		}},
	}
	attributes, blocks := Body[schema.Attribute, schema.Block](declared, "it")
	objectType := schema.Schema{Attributes: attributes, Blocks: blocks}.Type().TerraformType(t.Context())

	for plain, stored := range map[string]string{
		`{"single": null, "status": null, "rows": null}`:                                                      `{"single": null, "status": [], "rows": []}`,
		`{"single": {"word": "a"}, "status": {"word": "b"}, "rows": [{"box": null}, {"box": {"word": "c"}}]}`: `{"single": {"word": "a"}, "status": [{"word": "b"}], "rows": [{"box": []}, {"box": [{"word": "c"}]}]}`,
	} {
		raw := Raw(declared, objectType, stub.Object(plain))
		stub.ExpectJSON(t, Object(raw), stored)
		stub.ExpectJSON(t, Values(declared, raw), plain)
	}

	unknown := Values(declared, Raw(declared, objectType, value.Object{"rows": value.Unknown, "status": value.Unknown}))
	if !value.IsUnknown(unknown["rows"]) || !value.IsUnknown(unknown["status"]) {
		t.Errorf("what was unknown came back as %v", unknown)
	}
}
