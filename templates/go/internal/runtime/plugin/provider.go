// Package plugin serves a declared provider to Terraform and OpenTofu.
// It only translates: package lifecycle does the work.
package plugin

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/settings"
)

// feignsDeferral matches the versions of OpenTofu that allow a deferral, and then fail on it or take it for a plan.
var feignsDeferral = lazy.Regexp(`^1\.11\.[0-4]$`)

type declaredProvider struct {
	declared *api.Provider
	hooks    *hook.Provider
	version  string
	// inOutline leaves the declared attributes out of the schemas of resources and data sources.
	inOutline bool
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
	// The framework makes much garbage of each large value, so from here on memory is traded for time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	session, diags := p.connect(ctx, req.Config)
	if resp.Diagnostics.Append(diags...); diags.HasError() {
		return
	}
	if session.Unknown && req.ClientCapabilities.DeferralAllowed && !feignsDeferral().MatchString(req.TerraformVersion) {
		resp.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
	}
	resp.ResourceData, resp.DataSourceData = session, session
	resp.EphemeralResourceData, resp.ActionData, resp.ListResourceData = session, session, session
}

// served yields each resource under each of its names, with its hooks.
func (p *declaredProvider) served(yield func(*api.Resource, hooks) bool) {
	for _, declared := range p.declared.Resources {
		for _, name := range slices.Concat([]string{declared.Name}, declared.OtherNames, declared.Aliases) {
			named := declared
			if name != declared.Name {
				alias := *declared
				alias.Name, alias.SourceName, named = name, "", &alias
			}
			if slices.Contains(declared.Aliases, name) {
				named.Deprecated = fmt.Sprintf("Use %s_%s, with a moved block. This name will be removed in the next major version.", p.declared.Name, declared.Name)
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
		constructors = append(constructors, func() resource.Resource { return p.newResource(declared, hooks) })
	}
	return append(constructors, p.hooks.Resources...)
}

// sources yields each data source under each of its names.
func (p *declaredProvider) sources(yield func(string, declaredSource) bool) {
	for declared, hooks := range p.served {
		name := cmp.Or(declared.SourceName, declared.Name)
		if declared.Read != nil && !yield(name, objectSource{declared, hooks}) {
			return
		}
	}
	for _, declared := range p.declared.DataSources {
		for _, name := range append([]string{declared.Name}, declared.OtherNames...) {
			if !yield(name, querySource{declared}) {
				return
			}
		}
	}
}

func (p *declaredProvider) DataSources(context.Context) []func() datasource.DataSource {
	var constructors []func() datasource.DataSource
	for name, declared := range p.sources {
		constructors = append(constructors, func() datasource.DataSource { return &source{name: name, declared: declared, inOutline: p.inOutline} })
	}
	return append(constructors, p.hooks.DataSources...)
}

func (p *declaredProvider) Functions(context.Context) []func() function.Function {
	constructors := slices.Clone(p.hooks.Functions)
	for declared := range p.served {
		constructors = append(constructors, functionsOf(declared)...)
	}
	return constructors
}

func (p *declaredProvider) operation(declared *api.Resource) operation {
	return operation{declared: declared, hooks: p.hooks.ByResource[declared.Name]}
}

func (p *declaredProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	var constructors []func() ephemeral.EphemeralResource
	for _, declared := range p.declared.Ephemerals {
		constructors = append(constructors, func() ephemeral.EphemeralResource { return &declaredEphemeral{p.operation(declared)} })
	}
	return constructors
}

func (p *declaredProvider) Actions(context.Context) []func() action.Action {
	var constructors []func() action.Action
	for _, declared := range p.declared.Actions {
		constructors = append(constructors, func() action.Action { return &declaredAction{p.operation(declared)} })
	}
	return constructors
}

func (p *declaredProvider) ListResources(context.Context) []func() list.ListResource {
	var constructors []func() list.ListResource
	for declared := range p.served {
		if isListable(declared) {
			constructors = append(constructors, func() list.ListResource { return &declaredList{p.operation(declared)} })
		}
	}
	return constructors
}
