// Package plugin serves a declared provider to Terraform and OpenTofu.
// It only translates: package lifecycle does the work.
package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/settings"
)

// New returns the constructor that providerserver.Serve takes.
func New(declared *api.Provider, hooks *hook.Provider, version string) func() provider.Provider {
	return func() provider.Provider { return &declaredProvider{declared, hooks, version} }
}

type declaredProvider struct {
	declared *api.Provider
	hooks    *hook.Provider
	version  string
}

func (p *declaredProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = p.declared.Name, p.version
}

func (p *declaredProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = settings.Schema(p.declared)
	if err := checkHooks(p.declared, p.hooks); err != nil {
		resp.Diagnostics.AddError("The provider's hooks do not fit it", sentence(err.Error()))
	}
}

func (p *declaredProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	session, diags := p.connect(ctx, req.Config)
	if resp.Diagnostics.Append(diags...); diags.HasError() {
		return
	}
	resp.ResourceData, resp.DataSourceData = session, session
}

func (p *declaredProvider) Resources(context.Context) []func() resource.Resource {
	constructors := make([]func() resource.Resource, len(p.declared.Resources))
	for i, declared := range p.declared.Resources {
		constructors[i] = func() resource.Resource { return newResource(declared, p.hooks.ByResource[declared.Name]) }
	}
	return append(constructors, p.hooks.Resources...)
}

func (p *declaredProvider) DataSources(context.Context) []func() datasource.DataSource {
	var constructors []func() datasource.DataSource
	for _, declared := range p.declared.Resources {
		if declared.Read != nil {
			constructors = append(constructors, func() datasource.DataSource {
				return &objectSource{declared: declared, hooks: p.hooks.ByResource[declared.Name]}
			})
		}
	}
	for _, declared := range p.declared.DataSources {
		constructors = append(constructors, func() datasource.DataSource { return &querySource{declared: declared} })
	}
	return append(constructors, p.hooks.DataSources...)
}

func (p *declaredProvider) Functions(context.Context) []func() function.Function {
	return p.hooks.Functions
}
