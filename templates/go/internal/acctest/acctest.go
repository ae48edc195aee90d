// Package acctest takes a resource through its life with the real Terraform or OpenTofu.
// It replays the resource's recording or, if there is none, runs on the mock. With TF_ACC=1 it runs on the API that the
// environment names.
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
	"terraform-provider-template/internal/runtime/plugin"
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
	// Borrows is how it would change an object that is not the test's. On the real API it then runs only if it is named.
	Borrows string
	// KeepsName is set if the name of a deleted object stays taken, so that the same one cannot be made again.
	KeepsName bool
	// Fingerprint changes with the case and the declarations that it uses. A recording with another one is stale.
	Fingerprint string

	// Parents configures the objects that it needs.
	Parents string
	// Create sets what is required, Update all that can be set, and Replace changes an attribute that needs a new object.
	Create, Update, Replace string
	// DataSources reads it, and lists it.
	DataSources string
	// LookupBy names its parents and a natural key, by which a data source and an import have to find it.
	LookupBy []string
	// ImportID is a template, in which {name} is an attribute.
	ImportID  string
	Bystander Bystander
}

// Run tests a case.
func (s Suite) Run(t *testing.T, c Case) {
	t.Helper()
	if reason := cmp.Or(c.Skip, map[bool]string{true: c.SkipLive}[isLive()]); reason != "" {
		t.Skip("skipped: " + reason)
	}
	if isLive() && c.Borrows != "" && !isNamed(c.Resource) {
		t.Skip("skipped: " + c.Borrows + "; name it with --only, or in TF_ACC_NAMED, to test it all the same")
	}
	t.Parallel()
	switch {
	case isRecording():
		t.Log("evidence: live")
		s.record(t, c)
	case isLive():
		t.Log("evidence: live")
		s.start(t, c, nil).test()
	default:
		s.start(t, c, recordingFor(t, c)).test()
	}
}

// test takes the object through its life.
func (r *run) test() {
	t, hasPassed := r.t, false
	t.Cleanup(func() {
		t.Log(r.exercise.report(r.resource))
		if t.Failed() && !hasPassed {
			r.blame()
		}
	})
	if r.resource.RefusesDestroy() {
		t.Log("not tested: its destroy, which the provider refuses")
	}
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: r.factories(),
		Steps:                    r.steps(),
		CheckDestroy:             func(*terraform.State) error { return r.expectGone() },
		ErrorCheck: func(err error) error {
			r.failed = cmp.Or(r.failed, r.step)
			if r.obstacle != "" {
				t.Skip("skipped: " + string(r.obstacle))
			}
			return err
		},
	})
	// The provider may have got past a request that the recording lacks, or have left one out.
	if r.player != nil {
		if r.mismatch = cmp.Or(r.player.Fault(), r.player.Unplayed()); r.mismatch != nil {
			t.FailNow()
		}
	}
	// This comes last, so that a test with no update still tries all its other steps.
	if err := r.exercise.checkUpdate(r.resource); err != nil {
		r.failed, r.request = "update", "none"
		t.Fatal(err)
	}
	hasPassed = !t.Failed()
}

// blame says where a test has failed. In a replay, whatever follows a mismatch is only its consequence.
func (r *run) blame() {
	if r.player != nil {
		if m := cmp.Or(r.mismatch, r.player.Fault()); m != nil {
			r.t.Log(m)
			r.failed, r.request = m.Step, m.Request
		}
	}
	r.t.Logf("step: %s\nrequest: %s", r.failedStep(), cmp.Or(r.request, r.lastRequest()))
}

func (r *run) steps() []resource.TestStep {
	config := cmp.Or(r.Update, r.Create)
	steps := []resource.TestStep{r.apply("create", r.Create, plancheck.ResourceActionCreate)}
	if r.Update != "" {
		steps = append(steps, r.apply("update", r.Update+r.dataSources(), plancheck.ResourceActionUpdate))
	} else {
		steps[0] = r.apply("create", r.Create+r.dataSources(), plancheck.ResourceActionCreate)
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
	// Without a delete, a replacement is refused, or leaves the old object in the new one's way.
	if r.Replace != "" && (r.resource.Delete != nil || r.resource.Kind == api.Singleton) {
		config = r.Replace
		steps = append(steps, r.apply("replace", config, plancheck.ResourceActionReplace))
	}
	if r.canVanish() {
		step := r.apply("recreate after a deletion behind Terraform's back", config, plancheck.ResourceActionCreate)
		if r.KeepsName {
			r.t.Log("not tested: a second create with one name, which stays taken after a delete")
			step.PlanOnly, step.ExpectNonEmptyPlan, step.ConfigStateChecks = true, true, nil
			step.ConfigPlanChecks = resource.ConfigPlanChecks{PostApplyPostRefresh: step.ConfigPlanChecks.PreApply}
		}
		announce := step.PreConfig
		step.PreConfig = func() {
			announce()
			ctx := plugin.WithHooks(r.t.Context(), r.hooks, r.Resource)
			err := r.object().Delete(ctx, r.state)
			if object := r.objectOf(r.Resource); err == nil && object != nil && object.entry != nil {
				object.entry.close()
			}
			if err = cmp.Or(err, r.checkBystander(ctx)); err != nil {
				r.failed = "delete"
				r.request = r.lastRequest()
				r.t.Fatalf("the object's delete went wrong: %s", err)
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
