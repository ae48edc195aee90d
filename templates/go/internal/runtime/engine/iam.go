package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// conditionsVersion is the policy version that has conditions. Asking for a lower one would lose them.
const conditionsVersion = "3"

// policyConflicts bounds the tries of a write that keeps losing to other writers.
const policyConflicts = 40

var errNotGranted = errors.New("the policy does not grant it")

// policy reads the whole policy of the parent at an address.
func (e *Engine) policy(ctx context.Context, r *api.Resource, at value.Object) (value.Object, error) {
	payload := Payload{Repeatable: true}
	if version, _ := value.Number(conditionsVersion); r.IAM.VersionAt != "" {
		payload.Document = value.Put(nil, r.IAM.VersionAt, version)
	}
	request, err := Build(r, r.Read, at, payload)
	if err != nil {
		return nil, err
	}
	response, err := e.Client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	body, err := response.JSON()
	found, _ := value.At(body, r.Read.Unwrap)
	policy, isObject := found.(value.Object)
	// To take anything else for an empty policy would be to wipe the real one with the next write.
	if err != nil || !isObject || len(policy) > 0 && policy["etag"] == nil && policy["bindings"] == nil && policy["version"] == nil {
		return nil, fmt.Errorf("%s %s: the response is not a policy", request.Method, r.Read.Path)
	}
	return policy, nil
}

// readIAM gives the part of a policy that a resource manages.
func (e *Engine) readIAM(ctx context.Context, r *api.Resource, at value.Object) (*Reading, error) {
	policy, err := e.policy(ctx, r, at)
	if err != nil {
		return nil, err
	}
	if r.IAM.Scope == api.WholePolicy {
		return &Reading{Document: value.Merge(value.Object{"bindings": []any{}}, policy)}, nil
	}
	var part value.Object
	for _, binding := range value.Elements(policy["bindings"]) {
		if fields := value.Fields(binding); isBindingOf(fields, at) {
			part = value.Merge(fields, value.Object{"members": slices.Concat(value.Elements(part["members"]), value.Elements(fields["members"]))})
		}
	}
	members := value.Elements(part["members"])
	if len(members) == 0 || r.IAM.Scope == api.OneMember && !slices.ContainsFunc(members, isMember(at["member"])) {
		return nil, fmt.Errorf("%w (%s)", ErrGone, errNotGranted)
	}
	return &Reading{Document: value.Merge(part, value.Object{"member": at["member"]})}, nil
}

// isBindingOf compares the role and the condition. An import knows the condition by its title alone.
func isBindingOf(binding, at value.Object) bool {
	has, wanted := value.Fields(binding["condition"]), value.Fields(at["condition"])
	text := func(v any) string {
		text, _ := v.(string)
		return strings.TrimSpace(text)
	}
	if wanted == nil && text(at["condition_title"]) != "" {
		return binding["role"] == at["role"] && text(has["title"]) == text(at["condition_title"])
	}
	return binding["role"] == at["role"] && text(has["title"]) == text(wanted["title"]) && text(has["expression"]) == text(wanted["expression"])
}

func isMember(member any) func(any) bool {
	return func(other any) bool { return value.SameMember(value.Text(member), value.Text(other)) }
}

// writeIAM reads, changes and writes a policy, alone in this process, and starts over if another writer came between.
func (e *Engine) writeIAM(ctx context.Context, r *api.Resource, call *api.Call, at value.Object, sent value.Object) (*Receipt, error) {
	unlock, err := e.lockNamed(ctx, "policy of "+r.Read.Path, at)
	if err != nil {
		return nil, err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		policy, err := e.policy(ctx, r, at)
		if err != nil {
			return nil, err
		}
		bindings := changedBindings(r.IAM.Scope, value.Elements(policy["bindings"]), at, sent, call == r.Delete)
		if value.Equal(bindings, append([]any{}, value.Elements(policy["bindings"])...)) {
			return &Receipt{Values: value.Object{}, resource: r, call: &api.Call{}, at: at}, nil
		}
		policy["bindings"] = bindings
		if slices.ContainsFunc(bindings, func(binding any) bool { return value.Fields(binding)["condition"] != nil }) {
			policy["version"], _ = value.Number(conditionsVersion)
		}
		receipt, err := e.write(ctx, r, call, at, Payload{Document: policy, Repeatable: true})
		if status := transport.StatusOf(err); status != http.StatusConflict && status != http.StatusPreconditionFailed || attempt == policyConflicts {
			return receipt, err
		}
		select {
		case <-time.After(rand.N(min(25*time.Millisecond<<min(attempt, 8), 5*time.Second))):
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", err, ctx.Err())
		}
	}
}

func changedBindings(scope api.Scope, bindings []any, at, sent value.Object, remove bool) []any {
	if scope == api.WholePolicy {
		return append([]any{}, value.Elements(sent["bindings"])...)
	}
	own := value.Object{"role": at["role"]}
	if sent["condition"] != nil {
		own["condition"] = sent["condition"]
	}
	changed, position := []any{}, -1
	for _, binding := range bindings {
		if fields := value.Fields(binding); !isBindingOf(fields, at) {
			changed = append(changed, binding)
		} else if position < 0 {
			own, position = value.Merge(fields), len(changed)
		} else {
			own["members"] = slices.Concat(value.Elements(own["members"]), value.Elements(fields["members"]))
		}
	}
	switch members := value.Elements(own["members"]); {
	case scope == api.OneRole:
		own["members"] = sent["members"]
	case remove:
		own["members"] = slices.DeleteFunc(slices.Clone(members), isMember(at["member"]))
	case !slices.ContainsFunc(members, isMember(at["member"])):
		own["members"] = append(slices.Clone(members), at["member"])
	}
	switch {
	case value.IsEmpty(own["members"]):
		return changed
	case position < 0:
		return append(changed, own)
	}
	return slices.Insert(changed, position, any(own))
}
