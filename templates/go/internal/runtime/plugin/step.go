package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/upgrade"
	"terraform-provider-template/internal/runtime/value"
)

// memoryKey is where the runtime keeps its memory in private state.
const memoryKey = "tfsmith"

// privateState is the framework's private state, whose own type is internal to it.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// step is one call from Terraform about one object.
type step struct {
	*lifecycle.Object
	ctx    context.Context
	cancel context.CancelFunc

	// declared is the resource as Terraform sees it. The lifecycle's may lack what the built-in hooks see to.
	declared *api.Resource
	hooks    hooks
	oldState hook.OldState
	verb     string
	limit    time.Duration
	timeouts any
	diags    *diag.Diagnostics
}

// begin starts a step, under the timeout that the values set. It returns nil after reporting a failure.
func (r *declaredResource) begin(ctx context.Context, verb string, private privateState, values value.Object, diags *diag.Diagnostics) *step {
	if r.session == nil {
		diags.AddError("The provider is not configured", "Terraform asked to "+verb+" an object before it configured the provider.")
		return nil
	}
	data, problems := private.GetKey(ctx, memoryKey)
	diags.Append(problems...)
	memory, err := reconcile.ParseMemory(data)
	if err != nil {
		diags.AddError("Cannot "+verb+" "+r.declared.Name, sentence(err.Error()))
		return nil
	}
	if len(data) == 0 {
		memory.Schema = len(r.declared.Upgrades)
	}
	upgrade.Memory(r.declared, memory)
	s := &step{
		Object:   &lifecycle.Object{Session: r.session, Resource: r.declared, Memory: memory},
		declared: r.declared,
		hooks:    r.hooks,
		oldState: r.oldState,
		verb:     verb,
		limit:    timeoutOf(r.declared, verb, values),
		timeouts: values[timeoutsName],
		diags:    diags,
	}
	s.ctx, s.cancel = context.WithTimeout(r.hooks.intercept(ctx), s.limit)
	return s
}

// report hands Terraform the step's warnings and its error, if any, with no secret in them.
// The server's words are redacted where they come in, so here a secret that is an ordinary word is left.
func (s *step) report(err error) {
	redact := s.Engine.Client.RedactDistinct
	for _, warning := range s.Warnings {
		s.diags.Append(onAttribute(s.Resource.Attributes, warning.Path, diag.NewWarningDiagnostic(warning.Summary, redact(warning.Detail))))
	}
	if err == nil {
		return
	}
	detail := sentence(redact(err.Error()))
	if errors.Is(err, context.DeadlineExceeded) && s.ctx.Err() != nil {
		detail += fmt.Sprintf("\n\nThe step ran out of time after %s. To allow more, set %s.", s.limit, timeoutExample(s.declared, s.verb))
	}
	path := engine.Blame(s.Resource.Attributes, err)
	if about := new(lifecycle.AttributeError); errors.As(err, &about) {
		path = about.Path
	}
	s.diags.Append(onAttribute(s.Resource.Attributes, path, diag.NewErrorDiagnostic("Cannot "+s.verb+" "+s.TypeName(), detail)))
}

// save sets the state, the identity and the private state together.
func (s *step) save(values value.Object, state *tfsdk.State, identity *tfsdk.ResourceIdentity, private privateState, earlier ...tftypes.Value) {
	// A hook may have left part of the plan unknown.
	values = value.Merge(reconcile.Fill(s.declared.Attributes, values, nil), value.Object{timeoutsName: s.timeouts})
	state.Raw = tfvalue.Raw(s.declared.Attributes, state.Schema.Type().TerraformType(s.ctx), values, earlier...)
	setIdentity(s.ctx, identity, values)
	data, err := s.Memory.Marshal()
	if err != nil {
		s.diags.AddError("Cannot save the private state of "+s.TypeName(), err.Error())
		return
	}
	s.diags.Append(private.SetKey(s.ctx, memoryKey, data)...)
}
