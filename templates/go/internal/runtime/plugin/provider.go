// Package plugin serves a declared provider to Terraform and OpenTofu.
// It only translates: package lifecycle does the work.
package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/settings"
)

// New returns the constructor that providerserver.Serve takes.
func New(declared *api.Provider, version string) func() provider.Provider {
	return func() provider.Provider { return &declaredProvider{declared, version} }
}

type declaredProvider struct {
	declared *api.Provider
	version  string
}

func (p *declaredProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = p.declared.Name, p.version
}

func (p *declaredProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = settings.Schema(p.declared)
}

func (p *declaredProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	configured, diags := settings.Configure(ctx, p.declared, p.version, req.Config)
	if resp.Diagnostics.Append(diags...); diags.HasError() {
		return
	}
	session := &lifecycle.Session{
		Engine:  engine.New(p.declared, configured.Client),
		Shared:  configured.Shared,
		Unknown: configured.Unknown,
	}
	resp.ResourceData, resp.DataSourceData = session, session
}

func (p *declaredProvider) Resources(context.Context) []func() resource.Resource {
	constructors := make([]func() resource.Resource, len(p.declared.Resources))
	for i, declared := range p.declared.Resources {
		constructors[i] = func() resource.Resource { return newResource(declared) }
	}
	return constructors
}

func (p *declaredProvider) DataSources(context.Context) []func() datasource.DataSource {
	var constructors []func() datasource.DataSource
	for _, declared := range p.declared.Resources {
		if declared.Read != nil {
			constructors = append(constructors, func() datasource.DataSource { return &objectSource{declared: declared} })
		}
	}
	for _, declared := range p.declared.DataSources {
		constructors = append(constructors, func() datasource.DataSource { return &querySource{declared: declared} })
	}
	return constructors
}
