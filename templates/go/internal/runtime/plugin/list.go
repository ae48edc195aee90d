package plugin

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/inventory"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

var _ list.ListResourceWithConfigure = (*declaredList)(nil)

// declaredList finds a resource's objects for `terraform query`.
type declaredList struct{ operation }

func (l *declaredList) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + l.declared.Name
}

func (l *declaredList) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	l.session, _ = req.ProviderData.(*lifecycle.Session)
}

func (l *declaredList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	var parents []api.Attribute
	for _, name := range inventory.Arguments(l.declared) {
		a := api.Find(l.declared.Attributes, name)
		parents = append(parents, api.Attribute{Name: name, Type: a.Type, Is: api.Optional, Doc: cmp.Or(a.Doc, "The "+api.Words(name)+" to look in.")})
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the objects that exist. A parent that is left out is listed too.",
		Attributes:          tfvalue.Arguments[schema.Attribute](parents, "the objects"),
	}
}

func (l *declaredList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	var results []list.ListResult
	l.do(ctx, "list", &diags, func(ctx context.Context, _ *lifecycle.Object) error {
		walk := &inventory.Inventory{Session: l.session, Given: tfvalue.Object(req.Config.Raw), KeepsToGiven: true}
		objects, err := walk.Objects(ctx, l.declared)
		if len(objects) == 0 && len(walk.Skipped) > 0 {
			diags.AddWarning("A list was not read", l.session.Engine.Client.RedactDistinct(walk.Skipped[0]))
		} else if len(objects) == 0 && err == nil {
			diags.AddWarning("There is nothing to list", sentence(walk.WhyNone(l.declared)))
		}
		for _, found := range objects {
			if err != nil || req.Limit > 0 && int64(len(results)) >= req.Limit {
				break
			}
			result := req.NewListResult(ctx)
			result.DisplayName = strings.Join(walk.Names(l.declared, found), "/")
			setIdentity(ctx, result.Identity, found)
			if req.IncludeResource {
				if found, err = l.imported(ctx, lifecycle.ImportID(l.declared, found)); found == nil {
					continue
				}
				result.Resource.Raw = tfvalue.Raw(l.declared.Attributes, result.Resource.Schema.Type().TerraformType(ctx), found)
			}
			results = append(results, result)
		}
		return err
	})
	if len(diags) > 0 {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	stream.Results = func(yield func(list.ListResult) bool) {
		for _, result := range results {
			if !yield(result) {
				return
			}
		}
	}
}

// imported gives the state that an import would, since a list often shows less than a read.
func (l *declaredList) imported(ctx context.Context, id string) (value.Object, error) {
	object := &lifecycle.Object{Session: l.session, Resource: l.declared, Memory: &reconcile.Memory{}}
	state, err := object.Import(id)
	if err != nil {
		return nil, err
	}
	if state, err = object.Refresh(ctx, state); state == nil {
		return nil, err
	}
	return shown(l.declared, state), err
}
