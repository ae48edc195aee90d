package plugin

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// identifiedResource is a type of its own because the framework detects identity by interface.
type identifiedResource struct {
	*declaredResource
}

var _ resource.ResourceWithIdentity = identifiedResource{}

// hasIdentity is false where a key is a secret, since an identity is shown in clear.
func hasIdentity(r *api.Resource) bool {
	return len(r.Keys) > 0 && !slices.ContainsFunc(r.ImportKeys(), func(key string) bool {
		a := api.Find(r.Attributes, key)
		return a.Has(api.Sensitive) || a.Type > api.Bool
	})
}

func (r identifiedResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	attributes := map[string]identityschema.Attribute{}
	for _, key := range r.declared.ImportKeys() {
		a := api.Find(r.declared.Attributes, key)
		optional := a.Has(api.Shared) || isOptionalEnd(r.declared, key)
		doc := a.Description("the " + api.Words(r.declared.Name))
		switch a.Type {
		case api.Integer, api.Number:
			attributes[key] = identityschema.NumberAttribute{RequiredForImport: !optional, OptionalForImport: optional, Description: doc}
		case api.Bool:
			attributes[key] = identityschema.BoolAttribute{RequiredForImport: !optional, OptionalForImport: optional, Description: doc}
		default:
			attributes[key] = identityschema.StringAttribute{RequiredForImport: !optional, OptionalForImport: optional, Description: doc}
		}
	}
	resp.IdentitySchema = identityschema.Schema{Version: int64(len(r.declared.Upgrades)), Attributes: attributes}
}

// isOptionalEnd reports whether a key is one of several ways to name a link's other end.
func isOptionalEnd(r *api.Resource, key string) bool {
	return r.Kind == api.Association && engine.IsOptionalKey(r, key)
}

// withBlankKeys gives an identity to an object that is gone. The framework demands one, older CLIs
// do not send it, and the marker of a create that made nothing has no key.
func withBlankKeys(r *api.Resource, state value.Object) value.Object {
	state = value.Merge(state)
	for _, key := range r.Keys {
		if state[key] == nil {
			state[key], _ = wire.FromText(api.Find(r.Attributes, key), "0")
		}
	}
	return state
}

func setIdentity(ctx context.Context, identity *tfsdk.ResourceIdentity, state value.Object) {
	if identity != nil {
		identity.Raw = tfvalue.Typed(identity.Schema.Type().TerraformType(ctx), state)
	}
}
