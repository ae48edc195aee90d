// Package plugin serves a declared provider to Terraform and OpenTofu.
// It only translates: package lifecycle does the work.
package plugin

import (
	"context"
	"fmt"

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

// served yields each resource under each of its names, with its hooks.
func (p *declaredProvider) served(yield func(*api.Resource, hooks) bool) {
	for _, declared := range p.declared.Resources {
		for _, name := range append([]string{declared.Name}, declared.Aliases...) {
			named := declared
			if name != declared.Name {
				alias := *declared
				alias.Name, alias.Deprecated = name, fmt.Sprintf("Use %s_%s, with a moved block. This name will be removed in the next major version.", p.declared.Name, declared.Name)
				named = &alias
			}
			if !yield(named, p.hooks.ByResource[declared.Name]) {
				return
			}
		}
	}
}

func (p *declaredProvider) Resources(context.Context) []func() resource.Resource {
	var constructors []func() resource.Resource
	for declared, hooks := range p.served {
		constructors = append(constructors, func() resource.Resource { return newResource(p.declared.Name, declared, hooks) })
	}
	return append(constructors, p.hooks.Resources...)
}

func (p *declaredProvider) DataSources(context.Context) []func() datasource.DataSource {
	var constructors []func() datasource.DataSource
	for declared, hooks := range p.served {
		if declared.Read != nil {
			constructors = append(constructors, func() datasource.DataSource {
				return &objectSource{declared: declared, hooks: hooks}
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
