package lifecycle

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// Invoke makes the create call alone, waits for its work, and returns the configuration with what the answer told.
// With an error, the result is nil unless it leads to something that was made.
func (o *Object) Invoke(ctx context.Context, config value.Object) (value.Object, error) {
	r := o.Resource
	config, err := o.WithShared(r.Attributes, config, nil)
	if err != nil {
		return nil, err
	}
	o.Engine.Hide(r.Attributes, config)
	plan := reconcile.Plan(r, o.Memory, config, nil).Values
	c := &change{chosen: reconcile.Chosen(r.Attributes, config, plan), plan: plan}
	call, err := o.chooseCreate(plan, c.chosen)
	if err != nil {
		return nil, err
	}
	receipt, err := o.send(ctx, call, c)
	if err != nil {
		return nil, err
	}
	err = o.Engine.Await(ctx, receipt)
	result := o.complete(plan, receipt.Values)
	if missing := engine.MissingKeys(r, result); len(missing) > 0 && r.Delete != nil {
		return nil, fmt.Errorf("the answer did not give the %s, so what it made cannot be revoked", strings.Join(missing, " and "))
	}
	return result, err
}
