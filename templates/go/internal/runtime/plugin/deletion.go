package plugin

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/value"
)

const deletionPolicyName = "deletion_policy"

var errPrevented = errors.New(`the object's deletion_policy is "prevent". To destroy or replace it, first apply deletion_policy = "delete"`)

// policyOf gives delete, prevent or abandon. It is the state that counts, so a new policy has to be applied first.
func policyOf(r *api.Resource, state value.Object) string {
	if r.DeletionPolicy == "" || state == nil {
		return "delete"
	}
	return cmp.Or(value.Text(state[deletionPolicyName]), r.DeletionPolicy)
}

func (s *step) deletionPolicy(_ context.Context, shared *hook.Step, next func() error) error {
	switch policy := policyOf(s.declared, shared.Prior); {
	case s.verb == "delete" && policy == "abandon":
		return nil
	case s.verb == "delete" && policy == "prevent":
		return errPrevented
	case s.verb == "plan" && policy == "prevent":
		if err := next(); err != nil || len(shared.Replace) == 0 {
			return err
		}
		return errPrevented
	}
	return next()
}
