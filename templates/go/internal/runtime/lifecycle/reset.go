package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// reset updates the object as if every attribute that can be undone had been removed.
func (o *Object) reset(ctx context.Context, state value.Object) error {
	config := value.Object{}
	for _, a := range api.InSchema(o.Resource.Attributes) {
		if a.Replaces() || a.IsInput() && (o.Resource.IsKey(a.Name) || a.Has(api.Variant)) {
			config[a.Name] = state[a.Name]
		}
	}
	proposal := reconcile.Plan(o.Resource, o.Memory, config, state)
	for _, path := range slices.Concat(proposal.Stuck, proposal.Generated) {
		o.warn("", "An attribute keeps its value", "%s of %s is not reset, because its earlier value is not known.", path, o.TypeName())
	}
	_, err := o.Update(ctx, config, proposal.Values, state)
	if errors.Is(err, engine.ErrGone) {
		return o.confirmGone(ctx, state)
	}
	if err != nil {
		return fmt.Errorf("resetting the object: %w", err)
	}
	return nil
}
