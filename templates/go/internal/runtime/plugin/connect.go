package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/settings"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

// Connect configures a provider without Terraform, from some of its string arguments and the environment.
func Connect(ctx context.Context, declared *api.Provider, hooks *hook.Provider, arguments map[string]string) (*lifecycle.Session, error) {
	block := value.Object{}
	for name, text := range arguments {
		block[name] = text
	}
	schema := settings.Schema(declared)
	config := tfsdk.Config{Schema: schema, Raw: tfvalue.Typed(schema.Type().TerraformType(ctx), block)}
	session, diags := (&declaredProvider{declared: declared, hooks: hooks, version: "dev"}).connect(ctx, config)
	var err error
	for _, problem := range diags.Errors() {
		err = errors.Join(err, fmt.Errorf("%s: %s", problem.Summary(), problem.Detail()))
	}
	return session, err
}

func (p *declaredProvider) connect(ctx context.Context, config tfsdk.Config) (*lifecycle.Session, diag.Diagnostics) {
	var diags diag.Diagnostics
	block := tfvalue.Values(p.declared.Locals, config.Raw)
	if p.hooks.Configure == nil {
		warnUnserved(&diags, p.declared.Locals, block, nil)
	} else if block != nil && value.IsKnown(block) {
		if err := p.hooks.Configure(ctx, block); err != nil {
			diags.AddError("Invalid provider configuration", sentence(err.Error()))
			return nil, diags
		}
		config.Raw = tfvalue.Raw(p.declared.Locals, config.Raw.Type(), block)
	}
	configured, problems := settings.Configure(ctx, p.declared, p.version, config, p.hooks.Transport)
	if diags.Append(problems...); diags.HasError() {
		return nil, diags
	}
	for _, r := range slices.Concat(p.declared.Resources, p.declared.Ephemerals, p.declared.Actions) {
		for _, call := range slices.Concat(r.Create, r.Update, r.Lists) {
			configured.Client.AddPath(call.Path)
		}
	}
	for _, source := range p.declared.DataSources {
		configured.Client.AddPath(source.Read.Path)
	}
	return &lifecycle.Session{
		Engine:  engine.New(p.declared, configured.Client),
		Shared:  configured.Shared,
		Unknown: configured.Unknown,
		Labels:  configured.Labels,
	}, diags
}
