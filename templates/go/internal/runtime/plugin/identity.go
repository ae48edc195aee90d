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
	var earlier []api.Attribute
	if r.declared.Predecessor != nil {
		earlier = r.declared.Predecessor.Identity
	}
	for _, a := range earlier {
		attributes[a.Name] = identityAttribute(&a, true, "A part of the identity that earlier releases had.")
	}
	for _, key := range r.declared.ImportKeys() {
		a := api.Find(r.declared.Attributes, key)
		// An import may give the earlier identity alone.
		optional := a.Has(api.Shared|api.Fallback) || isOptionalEnd(r.declared, key) || earlier != nil && api.Find(earlier, key) == nil
		attributes[key] = identityAttribute(a, optional, a.Description(ownerOf(r.declared)))
	}
	resp.IdentitySchema = identityschema.Schema{Version: firstIdentityVersion(r.declared) + int64(len(r.declared.Upgrades)), Attributes: attributes}
}

func identityAttribute(a *api.Attribute, optional bool, doc string) identityschema.Attribute {
	switch a.Type {
	case api.Integer, api.Number:
		return identityschema.NumberAttribute{RequiredForImport: !optional, OptionalForImport: optional, Description: doc}
	case api.Bool:
		return identityschema.BoolAttribute{RequiredForImport: !optional, OptionalForImport: optional, Description: doc}
	}
	return identityschema.StringAttribute{RequiredForImport: !optional, OptionalForImport: optional, Description: doc}
}

func firstIdentityVersion(r *api.Resource) int64 {
	if r.Predecessor == nil {
		return 0
	}
	return r.Predecessor.IdentityVersion
}

// keysIn returns the keys of the object that an import names by its identity. An earlier identity may be just the import ID.
func (s *step) keysIn(identity value.Object) (value.Object, error) {
	keys := s.declared.ImportKeys()
	if id, isText := identity["id"].(string); isText && !slices.Contains(keys, "id") {
		return s.KeysFor(s.ctx, id)
	}
	return withFallbacks(s.declared.Attributes, only(identity, func(name string) bool { return slices.Contains(keys, name) }), nil)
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
