package plugin

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

func TestTheFirstHookIsTheOutermost(t *testing.T) {
	s := newShed(t, toolName)
	var seen []string
	for _, name := range []string{"first", "second"} {
		note := func(event, method string) {
			if method == "POST" {
				seen = append(seen, name+" "+event)
			}
		}
		s.hooks.On("tool", hook.Resource{
			Create: func(_ context.Context, _ *hook.Step, next func() error) error {
				note("before", "POST")
				defer note("after", "POST")
				return next()
			},
			Request: func(_ context.Context, r *transport.Request) error {
				note("request", r.Method)
				return nil
			},
			Response: func(_ context.Context, r *transport.Request, _ *transport.Response) error {
				note("response", r.Method)
				return nil
			},
		})
	}
	s.made(`{"name": "saw"}`)
	const want = "first before, second before, first request, second request, second response, first response, second after, first after"
	if got := strings.Join(seen, ", "); got != want {
		t.Error(got)
	}
}

func TestHooksChangeWhatIsSentAndRead(t *testing.T) {
	s := newShed(t, toolName)
	s.hooks.On("tool", hook.Resource{
		Request: func(_ context.Context, r *transport.Request) error {
			r.Body = []byte(strings.ReplaceAll(string(r.Body), `"name"`, `"nom"`))
			return nil
		},
		Response: func(_ context.Context, _ *transport.Request, r *transport.Response) error {
			r.Body = []byte(strings.ReplaceAll(string(r.Body), `"nom"`, `"name"`))
			return nil
		},
	})
	tool := s.made(`{"name": "saw"}`)
	s.expectStored(`{"nom": "saw"}`)
	found, err := tool.data("shed_tool", `{"id": "t1"}`)
	stub.ExpectError(t, err, "")
	expectValues(t, found, `{"name": "saw"}`)
}

func TestAHooksOwnAttributeStaysOutOfRequests(t *testing.T) {
	s := newShed(t, toolName)
	s.hooks.On("tool", hook.Resource{
		Attributes: []api.Attribute{{Name: "locked", Type: api.Bool, Is: api.Local}},
		Validate: func(config value.Object) error {
			if config["locked"] == true && config["name"] == nil {
				return errors.New("the lock needs a name")
			}
			return nil
		},
		Delete: func(_ context.Context, step *hook.Step, next func() error) error {
			if step.Prior["locked"] == true {
				return errors.New("the tool is locked")
			}
			return next()
		},
	})
	tool := s.made(`{"name": "saw", "locked": true}`)
	_, err := tool.plan(`{"locked": true}`)
	stub.ExpectError(t, err, "Invalid configuration: The lock needs a name.")
	stub.ExpectError(t, tool.destroy(), "The tool is locked.")
	s.expectStored(`{"name": "saw"}`)

	tool.settle(`{"name": "saw", "locked": false}`)
	stub.ExpectError(t, tool.destroy(), "")
	s.expectStored(`null`)
}

func TestAHookMayReplaceAndDeleteWhatTheDeclarationCannot(t *testing.T) {
	s := newShed(t, toolName)
	s.tool.Delete = nil
	s.hooks.On("tool", hook.Resource{
		Plan: func(_ context.Context, step *hook.Step, next func() error) error {
			err := next()
			step.Replace = append(step.Replace, "name")
			return err
		},
		Delete: func(ctx context.Context, step *hook.Step, _ func() error) error {
			_, err := step.Client.Do(ctx, transport.Request{Method: "DELETE", Path: "/tools/" + value.Text(step.Prior["id"])})
			return err
		},
	})
	tool := s.start(`{}`)
	stub.ExpectError(t, tool.carryOut(tool.mustPlan(`{"name": "saw"}`)), "")
	if replaces := tool.mustPlan(`{"name": "axe"}`).replaces; !slices.Equal(replaces, []string{"name"}) {
		t.Errorf("the plan replaces for %v", replaces)
	}
	stub.ExpectError(t, tool.destroy(), "")
	s.expectStored(`null`)
}

func TestAHookCannotPrintASecret(t *testing.T) {
	s := newShed(t, api.Attribute{Name: "pin", Is: api.Optional | api.Sensitive})
	s.hooks.On("tool", hook.Resource{Create: func(_ context.Context, step *hook.Step, _ func() error) error {
		step.Warn("Careful", "it has "+value.Text(step.Config["pin"]))
		return errors.New("no use for " + value.Text(step.Config["pin"]))
	}})
	tool := s.start(`{}`)
	stub.ExpectError(t, tool.apply(`{"pin": "quince"}`), "No use for ***")
	tool.expectWarning("it has ***")
}

func TestAHookForNoCallStopsTheProvider(t *testing.T) {
	s := newShed(t, toolName)
	s.hooks.On("tool", hook.Resource{Calls: map[string]hook.Around{"POST /tools/{id}/sharpen": nil}})
	_, err := load(t, s.provider, &s.hooks)
	stub.ExpectError(t, err, "which is no call that updates tool")
}

func TestHooksThatWouldDoNothingStopTheProvider(t *testing.T) {
	for name, want := range map[string]string{"bench": `"bench", which is not a generated resource`, "tool": `"name" to tool, which already has one`} {
		s := newShed(t, toolName)
		s.hooks.On(name, hook.Resource{Attributes: []api.Attribute{toolName}})
		_, err := load(t, s.provider, &s.hooks)
		stub.ExpectError(t, err, want)
	}
}
