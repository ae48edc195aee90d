// Package acctest takes a resource through its life with the real Terraform or OpenTofu.
// It runs on the mock or, with TF_ACC=1, on the API that the environment names.
package acctest

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Suite is what all of a provider's tests share.
type Suite struct {
	Provider *api.Provider
	Hooks    *hook.Provider
	// Settings are the provider's arguments on the mock.
	Settings map[string]string
}

// Case is the life of one object, which the configurations call "test". They may use local.prefix, which is random.
type Case struct {
	// Resource is its name, without the provider's.
	Resource string
	// Skip is why it cannot be tested. SkipLive is why it cannot on the real API.
	Skip, SkipLive string
	// Settings take the place of the suite's.
	Settings map[string]string

	// Parents configures the objects that it needs.
	Parents string
	// Create sets what is required, Update all that can be set, and Replace changes an attribute that needs a new object.
	Create, Update, Replace string
	// DataSources reads it, and lists it.
	DataSources string
	// ImportID is a template, in which {name} is an attribute.
	ImportID string
}

// Run tests a case.
func (s Suite) Run(t *testing.T, c Case) {
	t.Helper()
	if reason := cmp.Or(c.Skip, map[bool]string{true: c.SkipLive}[isLive()]); reason != "" {
		t.Skip("skipped: " + reason)
	}
	t.Parallel()
	r := s.start(t, c)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("step: %s\nrequest: %s", r.failedStep(), r.lastRequest())
		}
	})
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: r.factories(),
		Steps:                    r.steps(),
		CheckDestroy:             func(*terraform.State) error { return r.expectGone() },
		ErrorCheck: func(err error) error {
			r.failed = cmp.Or(r.failed, r.step)
			return err
		},
	})
}

func (r *run) steps() []resource.TestStep {
	config := cmp.Or(r.Update, r.Create)
	steps := []resource.TestStep{r.apply("create", r.Create, plancheck.ResourceActionCreate)}
	if r.Update != "" {
		steps = append(steps, r.apply("update", r.Update+r.DataSources, plancheck.ResourceActionUpdate))
	} else {
		steps[0] = r.apply("create", r.Create+r.DataSources, plancheck.ResourceActionCreate)
	}

	if r.ImportID != "" {
		steps = append(steps, resource.TestStep{
			PreConfig:          func() { r.step = "import" },
			Config:             r.config(config),
			ResourceName:       r.address(),
			ImportState:        true,
			ImportStateKind:    resource.ImportBlockWithID,
			ImportStateIdFunc:  func(*terraform.State) (string, error) { return wire.Fill(r.ImportID, escaped(r.state)), nil },
			ImportPlanChecks:   resource.ImportPlanChecks{PreApply: []plancheck.PlanCheck{importCheck{r}}},
			ExpectNonEmptyPlan: true,
		})
	}
	if r.Replace != "" {
		config = r.Replace
		steps = append(steps, r.apply("replace", config, plancheck.ResourceActionReplace))
	}
	if r.canVanish() {
		step := r.apply("recreate after a deletion behind Terraform's back", config, plancheck.ResourceActionCreate)
		announce := step.PreConfig
		step.PreConfig = func() {
			announce()
			if err := r.object().Delete(r.t.Context(), r.state); err != nil {
				r.t.Fatalf("the object cannot be deleted: %s", err)
			}
		}
		steps = append(steps, step)
	}
	// The framework has no word for the start of its destroy, so a step that is never run marks it.
	return append(steps, resource.TestStep{Config: r.config(config), SkipFunc: func() (bool, error) {
		r.step = "destroy"
		return true, nil
	}})
}

// apply is a step that plans the action, applies it, and then plans nothing.
func (r *run) apply(name, config string, action plancheck.ResourceActionType) resource.TestStep {
	return resource.TestStep{
		PreConfig:         func() { r.step = name },
		Config:            r.config(config),
		ConfigPlanChecks:  resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(r.address(), action)}},
		ConfigStateChecks: []statecheck.StateCheck{stateCheck{r}},
	}
}

func (r *run) address() string {
	return fmt.Sprintf("%s_%s.test", r.provider.Name, r.Resource)
}

func (r *run) canVanish() bool {
	return r.resource.Read != nil && r.resource.Delete != nil && r.resource.Kind != api.Singleton
}

func escaped(state value.Object) value.Object {
	texts := value.Object{}
	for name, v := range state {
		texts[name] = escapeID.Replace(value.Text(v))
	}
	return texts
}
