// Package settings turns the provider block into a client.
package settings

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

// Settings are what a configured provider works with.
type Settings struct {
	Client  *transport.Client
	Shared  map[string]string
	Unknown bool
}

// Schema describes the provider block.
func Schema(decl *api.Provider) schema.Schema {
	return schema.Schema{Attributes: map[string]schema.Attribute{"endpoint": schema.StringAttribute{Optional: true}}}
}

// Configure reads the provider block.
func Configure(ctx context.Context, decl *api.Provider, version string, config tfsdk.Config) (*Settings, diag.Diagnostics) {
	var endpoint string
	diags := config.GetAttribute(ctx, path.Root("endpoint"), &endpoint)
	client, err := transport.New(transport.Options{Endpoint: endpoint})
	if err != nil {
		diags.AddError("Invalid endpoint", err.Error())
	}
	return &Settings{Client: client}, diags
}
