package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	var arounds []hook.Around
	for _, one := range s.hooks {
		byVerb := map[string]hook.Around{"plan": one.Plan, "create": one.Create, "read": one.Read, "update": one.Update, "delete": one.Delete}
		arounds = append(arounds, redacting(byVerb[s.verb]))
	}
	next := own
	for _, around := range slices.Backward(append(arounds, s.deletionPolicy, s.aliases, s.passwords, s.secretValues, s.labels, s.importedLabels, s.writeOnly)) {
		if inner := next; around != nil {
			next = func() error { return around(s.ctx, shared, inner) }
		}
	}
	err := next()
	s.report(err)
	return err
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
			for _, added := range one.Attributes {
				if api.Find(r.Attributes, added.Name) != nil {
					return fmt.Errorf("a hook adds the attribute %q to %s, which already has one", added.Name, name)
				}
			}
		}
	}
	return nil
}
