package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

var (
	_ resource.ResourceWithConfigure      = (*declaredResource)(nil)
	_ resource.ResourceWithValidateConfig = (*declaredResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*declaredResource)(nil)
	_ resource.ResourceWithImportState    = (*declaredResource)(nil)
)

type declaredResource struct {
	// provider is the name that its type starts with.
	provider  string
	declared  *api.Resource
	hooks     hooks
	oldState  hook.OldState
	session   *lifecycle.Session
	inOutline bool
}

func (p *declaredProvider) newResource(declared *api.Resource, hooks hooks) resource.Resource {
	r := &declaredResource{provider: p.declared.Name, declared: hooks.extend(declared), hooks: hooks, inOutline: p.inOutline}
	if declared.Predecessor != nil {
		r.oldState = p.hooks.OldState
	}
	if hasIdentity(declared) {
		return identifiedResource{r}
	}
	return r
}

func (r *declaredResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.declared.Name
	// Any key can change in place, if only through the rename of a parent.
	resp.ResourceBehavior.MutableIdentity = true
}

func (r *declaredResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	var declared []api.Attribute
	if !r.inOutline {
		declared = r.declared.Attributes
	}
	attributes, blocks := tfvalue.Body[schema.Attribute, schema.Block](declared, ownerOf(r.declared))
	resp.Schema = schema.Schema{
		Version:             r.declared.Version(),
		MarkdownDescription: r.declared.Doc,
		DeprecationMessage:  r.declared.Deprecated,
		Attributes:          attributes,
		Blocks:              blocks,
	}
	resp.Diagnostics = resp.Schema.ValidateImplementation(ctx)
	addTimeouts(&resp.Schema, r.declared)
}

func (r *declaredResource) values(raw tftypes.Value) value.Object {
	return tfvalue.Values(r.declared.Attributes, raw)
}

func (r *declaredResource) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.session, _ = req.ProviderData.(*lifecycle.Session)
}

func (r *declaredResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := r.values(req.Config.Raw)
	checkConfig(&resp.Diagnostics, r.declared.Attributes, config)
	checkTimeouts(&resp.Diagnostics, config)
	r.hooks.validate(&resp.Diagnostics, config)
}

func (r *declaredResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if r.session == nil {
		return
	}
	config, prior := r.values(req.Config.Raw), r.values(req.State.Raw)
	step := r.begin(ctx, "plan", req.Private, config, &resp.Diagnostics)
	if step == nil {
		return
	}
	defer step.cancel()
	if req.Plan.Raw.IsNull() {
		step.report(step.mayDestroy(prior))
		return
	}

	if err := step.mayReplace(prior, resp.Private); err != nil {
		step.report(err)
		return
	}

	shared := &hook.Step{Config: config, Prior: prior}
	err := step.run(shared, func() error {
		if err := step.MayCreate(shared.Config); err != nil && prior == nil {
			return err
		}
		proposal, err := step.Plan(step.ctx, shared.Config, shared.Prior)
		shared.Plan, shared.Replace = value.Merge(proposal.Values), proposal.Replace
		return err
	})
	if err != nil || shared.Plan == nil {
		return
	}
	if prior != nil {
		step.refuseReplace(step.Irreplaceable, resp.Private)
	}
	if len(step.Memory.Repeats) > 0 {
		// Only the delete of a replacement is given this.
		data, _ := step.Memory.Marshal()
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, memoryKey, data)...)
	}
	if len(r.hooks) == 0 {
		warnUnserved(&resp.Diagnostics, r.declared.Attributes, config, prior)
	}
	step.noteDeparture(config, shared.Plan)
	planned := value.Merge(shared.Plan, value.Object{timeoutsName: config[timeoutsName]})
	if !value.Equal(value.Merge(prior, shared.Plan), prior) {
		resp.Plan.Raw = tfvalue.Raw(r.declared.Attributes, req.Plan.Raw.Type(), planned, req.Config.Raw, req.State.Raw)
	} else {
		resp.Plan.Raw = tfvalue.Raw(r.declared.Attributes, req.Plan.Raw.Type(), planned, req.State.Raw)
	}
	for _, name := range shared.Replace {
		resp.RequiresReplace.Append(path.Root(name))
	}
}

func (r *declaredResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan := r.values(req.Plan.Raw)
	step := r.begin(ctx, "create", resp.Private, plan, &resp.Diagnostics)
	if step == nil {
		return
	}
	defer step.cancel()
	shared := &hook.Step{Config: r.values(req.Config.Raw), Plan: plan}
	_ = step.run(shared, func() (err error) {
		shared.State, err = step.Create(step.ctx, shared.Config, shared.Plan)
		return err
	})
	if shared.State != nil {
		step.save(shared.State, &resp.State, resp.Identity, resp.Private, req.Plan.Raw)
	}
}

func (r *declaredResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := r.values(req.State.Raw)
	step := r.begin(ctx, "read", req.Private, prior, &resp.Diagnostics)
	if step == nil {
		return
	}
	defer step.cancel()
	shared := &hook.Step{Prior: prior, State: prior}
	err := step.run(shared, func() (err error) {
		shared.State, err = step.Refresh(step.ctx, shared.Prior)
		return err
	})
	switch {
	case err != nil:
	case shared.State == nil:
		resp.State.RemoveResource(ctx)
		setIdentity(ctx, resp.Identity, withBlankKeys(r.declared, prior))
	default:
		step.save(shared.State, &resp.State, resp.Identity, resp.Private, req.State.Raw)
	}
}

func (r *declaredResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan := r.values(req.Plan.Raw)
	step := r.begin(ctx, "update", req.Private, plan, &resp.Diagnostics)
	if step == nil {
		return
	}
	defer step.cancel()
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, refusalKey, nil)...)
	prior := r.values(req.State.Raw)
	shared := &hook.Step{Config: r.values(req.Config.Raw), Prior: prior, Plan: plan, State: prior}
	_ = step.run(shared, func() (err error) {
		shared.State, err = step.Update(step.ctx, shared.Config, shared.Plan, shared.Prior)
		return err
	})
	step.save(shared.State, &resp.State, resp.Identity, resp.Private, req.Plan.Raw, req.State.Raw)
}

func (r *declaredResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := r.values(req.State.Raw)
	if step := r.begin(ctx, "delete", req.Private, state, &resp.Diagnostics); step != nil {
		defer step.cancel()
		shared := &hook.Step{Prior: state}
		_ = step.run(shared, func() error { return step.Delete(step.ctx, shared.Prior) })
	}
}

func (r *declaredResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	step := r.begin(ctx, "import", resp.Private, nil, &resp.Diagnostics)
	if step == nil {
		return
	}
	defer step.cancel()
	var keys, state value.Object
	var err error
	if req.ID == "" && req.Identity != nil {
		keys, err = step.keysIn(tfvalue.Object(req.Identity.Raw))
	} else {
		keys, err = step.KeysFor(step.ctx, req.ID)
	}
	if err == nil {
		state, err = step.ImportKeys(keys)
	}
	if step.report(err); err == nil {
		step.save(state, &resp.State, resp.Identity, resp.Private)
	}
}
