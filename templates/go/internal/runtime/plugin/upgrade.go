package plugin

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/upgrade"
	"terraform-provider-template/internal/runtime/value"
)

var (
	_ resource.ResourceWithUpgradeState    = (*declaredResource)(nil)
	_ resource.ResourceWithMoveState       = (*declaredResource)(nil)
	_ resource.ResourceWithUpgradeIdentity = identifiedResource{}
)

// upgraded reads what was stored under a version. It returns nil after reporting a failure.
func (r *declaredResource) upgraded(raw *tfprotov6.RawState, version int64, diags *diag.Diagnostics) value.Object {
	var hooks []upgrade.Hook
	for _, one := range r.hooks {
		if one.Upgrade != nil {
			hooks = append(hooks, one.Upgrade)
		}
	}
	var stored, state value.Object
	err := value.Unmarshal(raw.JSON, &stored)
	// The earlier provider's own upgrades are not known, so only a hook can make them.
	if err == nil && version < r.declared.FirstVersion() {
		for from := version; from < r.declared.FirstVersion() && err == nil; from++ {
			for _, hook := range hooks {
				err = errors.Join(err, hook(from, stored))
			}
		}
		err, version = cmp.Or(err, r.oldState.Check(r.declared, version, stored)), r.declared.FirstVersion()
	}
	if err == nil {
		state, err = upgrade.State(r.declared, version, stored, hooks)
	}
	if err != nil {
		diags.AddError("Cannot upgrade the state of "+r.declared.Name, sentence(err.Error()))
		return nil
	}
	return value.Merge(mirrored(r.declared.Attributes, folded(r.declared.Attributes, state)), value.Object{timeoutsName: stored[timeoutsName]})
}

func (r *declaredResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := map[int64]resource.StateUpgrader{}
	for version := range r.declared.Version() {
		upgraders[version] = resource.StateUpgrader{
			StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
				if state := r.upgraded(req.RawState, version, &resp.Diagnostics); state != nil {
					resp.State.Raw = tfvalue.Raw(r.declared.Attributes, resp.State.Schema.Type().TerraformType(ctx), state)
				}
			},
		}
	}
	return upgraders
}

func (r identifiedResource) UpgradeIdentity(context.Context) map[int64]resource.IdentityUpgrader {
	upgraders := map[int64]resource.IdentityUpgrader{}
	for version := range firstIdentityVersion(r.declared) + int64(len(r.declared.Upgrades)) {
		upgraders[version] = resource.IdentityUpgrader{
			IdentityUpgrader: func(ctx context.Context, req resource.UpgradeIdentityRequest, resp *resource.UpgradeIdentityResponse) {
				// A hook may need more than the keys. Then the read that follows sets the identity from the state.
				from := r.declared.FirstVersion() + max(version-firstIdentityVersion(r.declared), 0)
				setIdentity(ctx, resp.Identity, r.upgraded(req.RawIdentity, from, &diag.Diagnostics{}))
			},
		}
	}
	return upgraders
}

// MoveState takes a moved block from one of the resource's former or other names, and from the types that it names.
func (r *declaredResource) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: r.moveForeign}, {
		StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
			name, isOurs := strings.CutPrefix(req.SourceTypeName, r.provider+"_")
			if !isOurs || !slices.Contains(slices.Concat(r.declared.Formerly, r.declared.OtherNames), name) || req.SourceSchemaVersion > r.declared.Version() {
				return
			}
			if state := r.upgraded(req.SourceRawState, req.SourceSchemaVersion, &resp.Diagnostics); state != nil {
				resp.TargetState.Raw = tfvalue.Raw(r.declared.Attributes, resp.TargetState.Schema.Type().TerraformType(ctx), state)
				setIdentity(ctx, resp.TargetIdentity, state)
				data, _ := req.SourcePrivate.GetKey(ctx, memoryKey)
				resp.Diagnostics.Append(resp.TargetPrivate.SetKey(ctx, memoryKey, data)...)
			}
		},
	}}
}
