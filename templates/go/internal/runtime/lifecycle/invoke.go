package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// Invoke sends the create call, and returns the configuration with what the answer told.
// With an error, the result is nil unless it leads to something that was made.
func (o *Object) Invoke(ctx context.Context, config value.Object) (value.Object, error) {
	r := o.Resource
	config, err := o.WithShared(r.Attributes, reconcile.WithGiven(r.Attributes, config), nil)
	if err != nil {
		return nil, err
	}
	o.Engine.Hide(r.Attributes, config)
	plan := reconcile.Plan(r, o.Memory, config, nil).Values
	told, err := o.Send(ctx, config, plan)
	if told == nil {
		return nil, err
	}
	if o.isEarlier {
		return nil, fmt.Errorf("%w, which must not be revoked", errOldKey)
	}
	result := o.complete(plan, told)
	if missing := engine.MissingKeys(r, result); len(missing) > 0 && r.Delete != nil {
		return nil, fmt.Errorf("the response did not give the %s, so what it created cannot be revoked", strings.Join(missing, " and "))
	}
	return result, err
}

// Send makes the create call alone and waits for its work. What the answer told is nil only if the call failed.
func (o *Object) Send(ctx context.Context, config, plan value.Object) (value.Object, error) {
	files, err := o.settleFiles(plan)
	if err != nil {
		return nil, err
	}
	defer o.markFiles(files)()
	config, plan = files.in(config), files.in(plan)
	c := &change{chosen: reconcile.Chosen(o.Resource.Attributes, config, plan), plan: plan}
	call, err := o.chooseCreate(plan, c.chosen)
	if err != nil {
		return nil, err
	}
	search, unlock, err := o.startKeySearch(ctx, call, c)
	if err != nil {
		return nil, err
	}
	defer unlock()
	receipt, err := o.send(ctx, call, c)
	if err != nil {
		return nil, err
	}
	err = o.Engine.Await(ctx, receipt)
	// The callers see for themselves that a key is missing.
	if search != nil && receipt.Redirect == "" {
		o.isEarlier = errors.Is(search.finish(ctx, call, receipt, err == nil), errOldKey)
	}
	return receipt.Values, err
}
