package plugin

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	ephemeralschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/freeform"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

var (
	_ action.ActionWithConfigure               = (*declaredAction)(nil)
	_ ephemeral.EphemeralResourceWithConfigure = (*declaredEphemeral)(nil)
	_ ephemeral.EphemeralResourceWithClose     = (*declaredEphemeral)(nil)
)

var errNotConfigured = errors.New("the provider is not configured")

// operation is a call that leaves no state: an action, or an ephemeral resource.
type operation struct {
	declared *api.Resource
	hooks    hooks
	session  *lifecycle.Session
}

// do runs some work on an object that is not stored anywhere, and reports its outcome.
func (o *operation) do(ctx context.Context, verb string, diags *diag.Diagnostics, work func(context.Context, *lifecycle.Object) error) {
	if o.session == nil {
		diags.AddError("Cannot "+verb+" "+o.declared.Name, sentence(errNotConfigured.Error()))
		return
	}
	ctx, cancel := context.WithTimeout(o.hooks.intercept(ctx), timeoutOf(o.declared, "create", nil))
	defer cancel()
	object := &lifecycle.Object{Session: o.session, Resource: o.declared, Memory: &reconcile.Memory{}}
	if err := work(ctx, object); err != nil {
		diags.AddError("Cannot "+verb+" "+object.TypeName(), sentence(o.session.Engine.Client.RedactDistinct(err.Error())))
	}
}

// attributes are the declared ones, but for those that make sense only with a state.
func (o *operation) attributes() []api.Attribute {
	return slices.DeleteFunc(slices.Clone(o.declared.Attributes), func(a api.Attribute) bool { return a.Has(api.UpdateOnly | api.Managing) })
}

type declaredAction struct{ operation }

// arguments include secret_values, since a plan prints an action's configuration.
func (a *declaredAction) arguments() []api.Attribute {
	arguments := a.attributes()
	return withSecretValues(arguments, arguments, api.Optional, "Secrets to put into the maps and free-form values, by dotted path.")
}

func (a *declaredAction) Metadata(_ context.Context, req action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + a.declared.Name
}

func (a *declaredAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = actionschema.Schema{
		MarkdownDescription: a.declared.Doc,
		DeprecationMessage:  a.declared.Deprecated,
		Attributes:          tfvalue.Arguments[actionschema.Attribute](a.arguments(), "the request"),
	}
}

func (a *declaredAction) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.session, _ = req.ProviderData.(*lifecycle.Session)
}

func (a *declaredAction) ValidateConfig(_ context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	checkConfig(&resp.Diagnostics, a.arguments(), tfvalue.Object(req.Config.Raw))
}

func (a *declaredAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	a.do(ctx, "invoke", &resp.Diagnostics, func(ctx context.Context, object *lifecycle.Object) error {
		config := tfvalue.Object(req.Config.Raw)
		if secrets := freeform.SecretValues(a.arguments()); secrets != nil {
			object.Engine.Hide(a.arguments(), config)
			config = freeform.Merge(a.declared.Attributes, config, value.Fields(config[secrets.Name])).Values
		}
		_, err := object.Invoke(ctx, config)
		return err
	})
}

type declaredEphemeral struct{ operation }

func (e *declaredEphemeral) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + e.declared.Name
}

func (e *declaredEphemeral) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = ephemeralschema.Schema{
		MarkdownDescription: e.declared.Doc,
		DeprecationMessage:  e.declared.Deprecated,
		Attributes:          tfvalue.Attributes[ephemeralschema.Attribute](e.attributes(), ownerOf(e.declared)),
	}
}

func (e *declaredEphemeral) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	e.session, _ = req.ProviderData.(*lifecycle.Session)
}

func (e *declaredEphemeral) ValidateConfig(_ context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	checkConfig(&resp.Diagnostics, e.attributes(), tfvalue.Object(req.Config.Raw))
}

func (e *declaredEphemeral) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	e.do(ctx, "open", &resp.Diagnostics, func(ctx context.Context, object *lifecycle.Object) error {
		result, err := object.Invoke(ctx, tfvalue.Object(req.Config.Raw))
		if err != nil {
			// Terraform closes only what has opened.
			if result != nil && e.declared.Delete != nil {
				err = errors.Join(err, object.Delete(ctx, result))
			}
			return err
		}
		resp.Result.Raw = tfvalue.Typed(req.Config.Raw.Type(), result, req.Config.Raw)
		// An ephemeral resource's private data stays in Terraform's memory.
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, memoryKey, []byte(value.JSON(result)))...)
		return nil
	})
}

func (e *declaredEphemeral) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	data, _ := req.Private.GetKey(ctx, memoryKey)
	var result value.Object
	if e.declared.Delete != nil && value.Unmarshal(data, &result) == nil {
		e.do(ctx, "revoke", &resp.Diagnostics, func(ctx context.Context, object *lifecycle.Object) error { return object.Delete(ctx, result) })
	}
}
