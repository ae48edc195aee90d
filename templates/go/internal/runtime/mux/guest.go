package mux

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/settings"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

// guest is the generated side. It has no provider block of its own, and takes its arguments from the old code's by their names.
type guest struct {
	server
	old              []tfprotov6.ProviderServer
	oldType, ownType tftypes.Object
	// problems are those of its configuration. They wait until one of its types is used, since a
	// configuration of old types alone may connect in a way that only the old code knows.
	problems []*tfprotov6.Diagnostic
}

func newGuest(ctx context.Context, declared *api.Provider, generated server, block *tfprotov6.Schema, old []tfprotov6.ProviderServer) (*guest, error) {
	g := &guest{server: generated, old: old}
	g.oldType = block.ValueType().(tftypes.Object)
	g.ownType = settings.Schema(declared).Type().TerraformType(ctx).(tftypes.Object)

	// An argument that is not found would leave a default in force, and that may be another server.
	for _, own := range slices.Sorted(maps.Keys(declared.Arguments)) {
		if name := declared.Arguments[own].Name; name != "" && g.oldType.AttributeTypes[name] == nil {
			return nil, fmt.Errorf("provider.arguments.%s in tfsmith.yaml names %s, and the old code's provider block has no such argument", own, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.oldType.AttributeTypes)) {
		theirs, ours := g.oldType.AttributeTypes[name], g.ownType.AttributeTypes[name]
		if ours != nil && api.Find(declared.Locals, name) == nil && !fits(theirs, ours) {
			return nil, fmt.Errorf("%s has another type in the old code's provider block than in the generated one. "+
				"Declare it under provider.local_arguments in tfsmith.yaml", name)
		}
	}
	return g, nil
}

func fits(theirs, ours tftypes.Type) bool {
	if set, isSet := theirs.(tftypes.Set); isSet {
		theirs = tftypes.List{ElementType: set.ElementType}
	}
	return theirs.Equal(ours) || theirs.Is(tftypes.Number) && ours.Is(tftypes.String)
}

func (g *guest) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := g.server.GetProviderSchema(ctx, req)
	if err == nil {
		resp.Provider = nil
	}
	return resp, err
}

func (*guest) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (g *guest) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	block, err := g.blockOf(ctx, req.Config)
	if err != nil {
		return nil, err
	}
	config, err := tfprotov6.NewDynamicValue(g.ownType, tfvalue.Typed(g.ownType, block))
	if err != nil {
		return nil, err
	}
	own := *req
	own.Config = &config
	resp, err := g.server.ConfigureProvider(ctx, &own)
	if err != nil || plugin.ErrorIn(resp.Diagnostics) == nil {
		return resp, err
	}
	for _, problem := range resp.Diagnostics {
		// Its path is one in the provider block, and would be taken for one in a resource.
		problem.Attribute = nil
	}
	g.problems = resp.Diagnostics
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

// blockOf reads the provider block as the old code does. SDKv2 tells its defaults, among them
// those from the environment, so that both sides go to the same server as the same user.
func (g *guest) blockOf(ctx context.Context, config *tfprotov6.DynamicValue) (any, error) {
	given, err := config.Unmarshal(g.oldType)
	if err != nil || !given.IsKnown() {
		return value.Unknown, err
	}
	block := value.Merge(tfvalue.Object(given))
	for _, old := range g.old {
		resp, err := old.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: config})
		if err != nil {
			return nil, err
		}
		if resp == nil || resp.PreparedConfig == nil {
			continue
		}
		prepared, err := resp.PreparedConfig.Unmarshal(g.oldType)
		if err != nil {
			return nil, err
		}
		for name, fallback := range tfvalue.Object(prepared) {
			if block[name] == nil && !value.IsZero(fallback) {
				block[name] = fallback
			}
		}
	}
	return block, nil
}

func (g *guest) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if g.problems != nil {
		return &tfprotov6.ReadResourceResponse{Diagnostics: g.problems}, nil
	}
	return g.server.ReadResource(ctx, req)
}

func (g *guest) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if g.problems != nil {
		return &tfprotov6.PlanResourceChangeResponse{Diagnostics: g.problems}, nil
	}
	return g.server.PlanResourceChange(ctx, req)
}

func (g *guest) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	if g.problems != nil {
		return &tfprotov6.ImportResourceStateResponse{Diagnostics: g.problems}, nil
	}
	return g.server.ImportResourceState(ctx, req)
}

func (g *guest) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	if g.problems != nil {
		return &tfprotov6.ReadDataSourceResponse{Diagnostics: g.problems}, nil
	}
	return g.server.ReadDataSource(ctx, req)
}

func (g *guest) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	if g.problems != nil {
		return &tfprotov6.OpenEphemeralResourceResponse{Diagnostics: g.problems}, nil
	}
	return g.server.OpenEphemeralResource(ctx, req)
}

func (g *guest) PlanAction(ctx context.Context, req *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	if g.problems != nil {
		return &tfprotov6.PlanActionResponse{Diagnostics: g.problems}, nil
	}
	return g.server.PlanAction(ctx, req)
}

func (g *guest) ListResource(ctx context.Context, req *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	if g.problems != nil {
		return &tfprotov6.ListResourceServerStream{Results: slices.Values([]tfprotov6.ListResourceResult{{Diagnostics: g.problems}})}, nil
	}
	return g.server.ListResource(ctx, req)
}
