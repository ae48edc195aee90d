package plugin

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
)

func TestUnknownSettingsDefer(t *testing.T) {
	declared := &api.Provider{Name: "depot", DataSources: []*api.DataSource{{
		Name: "banner", Read: api.Call{Method: "GET", Path: "/banner"}, Attributes: []api.Attribute{{Name: "text", Type: api.String, Is: api.Output}},
	}}}
	objectOf := func(schema *tfprotov6.Schema, given map[string]any) *tfprotov6.DynamicValue {
		attributes := map[string]tftypes.Value{}
		for name, kind := range schema.ValueType().(tftypes.Object).AttributeTypes {
			attributes[name] = tftypes.NewValue(kind, given[name])
		}
		object, _ := tfprotov6.NewDynamicValue(schema.ValueType(), tftypes.NewValue(schema.ValueType(), attributes))
		return &object
	}
	for _, test := range []struct {
		version           string
		allowed, deferred bool
	}{{"1.15.0", true, true}, {"1.15.0", false, false}, {"1.11.2", true, false}} {
		server := NewServer(declared, &hook.Provider{}, "test")
		schemas, _ := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
		configured, _ := server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{
			TerraformVersion: test.version, Config: objectOf(schemas.Provider, map[string]any{"endpoint": tftypes.UnknownValue}),
			ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{DeferralAllowed: test.allowed},
		})
		read, _ := server.ReadDataSource(t.Context(), &tfprotov6.ReadDataSourceRequest{
			TypeName: "depot_banner", Config: objectOf(schemas.DataSourceSchemas["depot_banner"], nil),
			ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{DeferralAllowed: test.allowed},
		})
		if len(configured.Diagnostics) > 0 || (read.Deferred != nil) != test.deferred || (len(read.Diagnostics) > 0) == test.deferred {
			t.Errorf("%+v: deferred is %v, with %d and %d errors", test, read.Deferred, len(configured.Diagnostics), len(read.Diagnostics))
		}
	}
}
