package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// hooks are those of one resource, the outermost first.
type hooks []hook.Resource

// extend returns the declaration with the attributes that the hooks add.
func (h hooks) extend(declared *api.Resource) *api.Resource {
	if len(h) == 0 {
		return declared
	}
	extended := *declared
	for _, one := range h {
		extended.Attributes = slices.Concat(extended.Attributes, one.Attributes)
	}
	return &extended
}

// intercept returns a context whose requests and responses go through the hooks.
func (h hooks) intercept(ctx context.Context) context.Context {
	if len(h) == 0 {
		return ctx
	}
	return transport.Intercept(ctx, func(ctx context.Context, request transport.Request, next func(transport.Request) (*transport.Response, error)) (*transport.Response, error) {
		// A request that another hook makes may have no header yet.
		if request.Header == nil {
			request.Header = http.Header{}
		}
		for _, one := range h {
			if one.Request != nil {
				if err := one.Request(ctx, &request); err != nil {
					return nil, err
				}
			}
		}
		response, err := next(request)
		for _, one := range slices.Backward(h) {
			if one.Response != nil && err == nil {
				err = one.Response(ctx, &request, response)
			}
		}
		return response, err
	})
}

// WithHooks returns a context whose requests and responses go through the hooks of one resource.
func WithHooks(ctx context.Context, all *hook.Provider, name string) context.Context {
	return hooks(all.ByResource[name]).intercept(ctx)
}

func (h hooks) validate(diags *diag.Diagnostics, config value.Object) {
	for _, one := range h {
		if one.Validate != nil && config != nil {
			if err := one.Validate(config); err != nil {
				diags.AddError("Invalid configuration", sentence(err.Error()))
			}
		}
	}
}

// run does the step's own work inside its hooks, and reports the outcome.
func (s *step) run(shared *hook.Step, own func() error) error {
	shared.Config = reconcile.WithGiven(s.declared.Attributes, shared.Config)
	shared.Client = s.Engine.Client
	shared.Warn = func(summary, detail string) {
		s.Warnings = append(s.Warnings, lifecycle.Warning{Summary: summary, Detail: shared.Client.Redact(detail)})
	}
	s.Engine.Hide(s.Resource.Attributes, shared.Config, shared.Prior)
	arounds := []hook.Around{s.arrival, s.fallbacks}
	if s.oldState != nil {
		arounds = slices.Insert(arounds, 0, s.oldState.Around(s.Object, s.verb))
	}
	for _, one := range s.hooks {
		byVerb := map[string]hook.Around{"plan": one.Plan, "create": one.Create, "read": one.Read, "update": one.Update, "delete": one.Delete}
		arounds = append(arounds, redacting(byVerb[s.verb]))
	}
	arounds = append(arounds, s.hookCalls, s.deletionPolicy, s.aliases, s.passwords, s.secretValues, s.labels, s.importedLabels, s.writeOnly, s.unseen)
	err := nested(s.ctx, shared, arounds, own)
	s.report(err)
	return err
}

// hookCalls gives each call of an update its hooks. They see the step's values as the resource's other hooks do.
func (s *step) hookCalls(ctx context.Context, shared *hook.Step, next func() error) error {
	outer := *shared
	s.Arounds = map[string]lifecycle.Around{}
	for _, call := range s.Resource.UpdateCalls() {
		if arounds := s.hooks.of(call); len(arounds) > 0 {
			s.Arounds[call.ID()] = func(now value.Object, own func() error) error {
				shared := outer
				shared.State = now
				return nested(ctx, &shared, arounds, own)
			}
		}
	}
	return next()
}

func (h hooks) of(call *api.Call) []hook.Around {
	var arounds []hook.Around
	for _, one := range h {
		for _, operation := range slices.Sorted(maps.Keys(one.Calls)) {
			if call.Is(operation) {
				arounds = append(arounds, redacting(one.Calls[operation]))
			}
		}
	}
	return arounds
}

// nested runs own inside the arounds, the first of them outermost.
func nested(ctx context.Context, shared *hook.Step, arounds []hook.Around, own func() error) error {
	next := own
	for _, around := range slices.Backward(arounds) {
		if inner := next; around != nil {
			next = func() error { return around(ctx, shared, inner) }
		}
	}
	return next()
}

// redacting hides every secret in an error of the hook's own, which may quote the server.
func redacting(around hook.Around) hook.Around {
	if around == nil {
		return nil
	}
	return func(ctx context.Context, shared *hook.Step, next func() error) error {
		var inner error
		err := around(ctx, shared, func() error {
			inner = next()
			return inner
		})
		if err == nil || inner != nil && errors.Is(err, inner) {
			return err
		}
		return shared.Client.RedactError(err)
	}
}

// checkHooks fails for hooks that would silently do nothing, as after a resource or an attribute has come or gone.
func checkHooks(declared *api.Provider, all *hook.Provider) error {
	for _, name := range slices.Sorted(maps.Keys(all.ByResource)) {
		r := declared.Resource(name)
		if r == nil {
			return fmt.Errorf("there are hooks for %q, which is not a generated resource", name)
		}
		for _, one := range all.ByResource[name] {
			for _, operation := range slices.Sorted(maps.Keys(one.Calls)) {
				if !slices.ContainsFunc(r.UpdateCalls(), func(call *api.Call) bool { return call.Is(operation) }) {
					return fmt.Errorf("there is a hook for %q, which is no call that updates %s", operation, name)
				}
			}
			for _, added := range one.Attributes {
				if api.Find(r.Attributes, added.Name) != nil {
					return fmt.Errorf("a hook adds the attribute %q to %s, which already has one", added.Name, name)
				}
			}
		}
	}
	return nil
}
