package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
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

// mayDestroy says why an object can be neither destroyed nor replaced, if that is so.
func (s *step) mayDestroy(state value.Object) error {
	// A hook may delete what the declaration cannot.
	isHooked := slices.ContainsFunc(s.hooks, func(one hook.Resource) bool { return one.Delete != nil })
	switch policy := policyOf(s.declared, state); {
	case policy == "prevent":
		return errPrevented
	case policy != "abandon" && s.declared.RefusesDestroy() && !isHooked:
		return lifecycle.NoDelete(s.declared)
	}
	return nil
}

// refusalKey holds, in a plan's private state alone, why the object may not be destroyed.
const refusalKey = "destroy_refusal"

// mayReplace refuses a replacement that -replace or replace_triggered_by asks for. Terraform does not tell the provider of
// one, but plans the object again as a new one, with the private state that the first plan gave.
func (s *step) mayReplace(prior value.Object, planned privateState) error {
	if prior != nil {
		s.refuseReplace(s.mayDestroy(prior), planned)
		return nil
	}
	var reason string
	if data, _ := planned.GetKey(s.ctx, refusalKey); json.Unmarshal(data, &reason) == nil {
		return errors.New(reason)
	}
	return nil
}

func (s *step) refuseReplace(why error, planned privateState) {
	if why != nil {
		reason, _ := json.Marshal(why.Error())
		planned.SetKey(s.ctx, refusalKey, reason)
	}
}

func (s *step) deletionPolicy(_ context.Context, shared *hook.Step, next func() error) error {
	switch policy := policyOf(s.declared, shared.Prior); {
	case s.verb == "delete" && policy == "abandon":
		return nil
	case s.verb == "delete" && policy == "prevent":
		return errPrevented
	}
	if err := next(); err != nil || s.verb != "plan" || len(shared.Replace) == 0 {
		return err
	}
	if err := s.mayDestroy(shared.Prior); err != nil {
		return fmt.Errorf("the change to %s would replace the object. %s", strings.Join(shared.Replace, " and "), sentence(err.Error()))
	}
	return nil
}
