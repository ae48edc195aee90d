package plugin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestAnObjectLivesItsLife(t *testing.T) {
	s := newShed(t, toolName, api.Attribute{Name: "metal", Is: api.Optional | api.CreateOnly})
	tool := s.start(`{}`)
	expectValues(t, tool.mustPlan(`{"name": "saw"}`).values, `{"id": "?", "name": "saw"}`)
	tool.settle(`{"name": "saw", "metal": "iron"}`)
	tool.expectIdentity(`{"id": "t1"}`)

	s.stored["name"] = "changed by hand"
	stub.ExpectError(t, tool.refresh(), "")
	tool.expectState(`{"name": "changed by hand"}`)
	expectValues(t, tool.mustPlan(`{"name": "axe", "metal": "iron"}`).values, `{"id": "t1", "name": "axe"}`)
	tool.settle(`{"name": "axe", "metal": "iron"}`)
	s.expectStored(`{"name": "axe", "metal": "iron"}`)

	if replaces := tool.mustPlan(`{"name": "adze", "metal": "bronze"}`).replaces; !slices.Equal(replaces, []string{"metal"}) {
		t.Errorf("the plan replaces for %v", replaces)
	}
	stub.ExpectError(t, tool.destroy(), "")
	s.expectStored(`null`)
}

func TestAnyConfigurationSettlesAndCanBeImported(t *testing.T) {
	random.Some(t, 60, func(r *random.Source) {
		attributes := r.Attributes(2)
		first, second := value.JSON(r.Values(attributes)), value.JSON(r.Values(attributes))
		stub.Run(t, "", func(t *testing.T) {
			s := newShed(t, attributes...)
			s.tool.Update[0].Method = "PUT"
			s.made(first).settle(second)

			imported := s.start(`{}`)
			stub.ExpectError(t, imported.adopt("t1"), "")
			imported.expectNoChange(second)
		})
	})
}

func TestOnlyAnObjectThatIsSeenToBeGoneLeavesState(t *testing.T) {
	s := newShed(t, toolName)
	tool := s.made(`{"name": "saw"}`)

	s.refuse("GET", 404, `{}`)
	stub.ExpectError(t, tool.refresh(), "so it stays in state")

	s.instead["GET"], s.stored = nil, nil
	// Older CLIs send no identity, and the framework wants one back all the same.
	tool.identity = nil
	stub.ExpectError(t, tool.refresh(), "")
	stub.ExpectJSON(t, tool.state, `null`)
}

func TestAnObjectIsInStateEvenIfItsCreateFailsLater(t *testing.T) {
	s := newShed(t, toolName, api.Attribute{Name: "phase", Is: api.Output})
	s.tool.Status = &api.Status{At: "phase", Failed: []string{"broken"}}
	s.show = func(value.Object) value.Object { return value.Object{"phase": "broken"} }
	tool := s.start(`{}`)
	stub.ExpectError(t, tool.apply(`{"name": "saw"}`), `phase is "broken"`)
	tool.expectState(`{"id": "t1", "name": "saw"}`)
}

func TestARefusedWriteChangesNoStateAndPointsAtItsAttribute(t *testing.T) {
	s := newShed(t, api.Attribute{Name: "blade", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{{Name: "teeth", Type: api.Integer, Is: api.Optional}}})
	const refusal = `{"message": "too many", "field": "blade.teeth"}`
	tool := s.start(`{}`)
	s.refuse("POST", 422, refusal)
	stub.ExpectError(t, tool.apply(`{"blade": {"teeth": 900}}`), "[at blade.teeth]")
	stub.ExpectJSON(t, tool.state, `null`)

	s.instead["POST"] = nil
	tool.settle(`{"blade": {"teeth": 9}}`)
	s.refuse("PATCH", 422, refusal)
	stub.ExpectError(t, tool.apply(`{"blade": {"teeth": 900}}`), "Cannot update shed_tool")
	tool.expectState(`{"id": "t1", "blade": {"teeth": 9}}`)
}

func TestAConfigurationIsCheckedBeforeThePlan(t *testing.T) {
	tool := newShed(t,
		api.Attribute{Name: "name", Is: api.Optional, Max: "3"},
		api.Attribute{Name: "pin", Is: api.Optional | api.Sensitive, Min: "4"},
		api.Attribute{Name: "grip", Is: api.Optional, Enum: []string{"wood"}},
	).start(`{}`)
	for config, want := range map[string]string{
		`{"name": "hammer"}`: "name must be at most 3 characters long. [at name]",
		// The CLI would quote the line that a diagnostic points at.
		`{"pin": "12"}`:                    "pin must be at least 4 characters long.",
		`{"timeouts": {"create": "soon"}}`: "timeouts.create must be a duration such as 30s or 1h30m. [at timeouts.create]",
		`{"timeouts": {"delete": "0s"}}`:   "timeouts.delete must be a duration such as 30s or 1h30m. [at timeouts.delete]",
	} {
		if _, err := tool.plan(config); fmt.Sprint(err) != "Invalid configuration: "+want {
			t.Errorf("%s gives %v", config, err)
		}
	}
	tool.mustPlan(`{"name": "?", "grip": "bone", "timeouts": {"create": "?"}}`)
	tool.expectWarning("grip is not one of the known values")
}

func TestAStepEndsAtItsTimeout(t *testing.T) {
	for name, test := range map[string]struct {
		declared, want time.Duration
		config         string
	}{
		"the usual one":       {0, 20 * time.Minute, `{}`},
		"the resource's":      {time.Hour, time.Hour, `{"timeouts": {"read": "5s"}}`},
		"the configuration's": {time.Hour, 90 * time.Second, `{"timeouts": {"create": "90s"}}`},
	} {
		stub.Run(t, name, func(t *testing.T) {
			s := newShed(t, api.Attribute{Name: "phase", Is: api.Output})
			s.tool.Status, s.tool.Timeouts.Create = &api.Status{At: "phase", Pending: []string{"forging"}}, test.declared
			s.show = func(value.Object) value.Object { return value.Object{"phase": "forging"} }
			start := time.Now()
			stub.ExpectError(t, s.start(`{}`).apply(test.config), fmt.Sprintf("after %s. To allow more, set timeouts = { create = ", test.want))
			if waited := time.Since(start); waited != test.want {
				t.Errorf("it waited for %s", waited)
			}
		})
	}
}

func TestANewTimeoutSendsNothingAndBoundsTheNextRefresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShed(t, toolName)
		tool := s.made(`{"name": "saw"}`)
		s.refuse("PATCH", 500, `{}`)
		tool.settle(`{"name": "saw", "timeouts": {"read": "7s"}}`)

		s.instead["GET"] = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
		stub.ExpectError(t, tool.refresh(), "after 7s. To allow more, set timeouts = { read = ")
	})
}

func TestImport(t *testing.T) {
	for _, id := range []string{"t1", `{"id": "t1"}`} {
		s := newShed(t, toolName, api.Attribute{Name: "mould", Is: api.Optional | api.CreateOnly | api.NeverRead})
		s.stored = stub.Object(`{"name": "saw"}`)
		tool := s.start(`{}`)
		stub.ExpectError(t, tool.adopt(id), "")
		tool.expectIdentity(`{"id": "t1"}`)
		tool.expectNoChange(`{"name": "saw"}`)
		// No read can show what it was made with, so that is no reason for a new one.
		tool.settle(`{"name": "saw", "mould": "m4"}`)
	}

	s := newShed(t)
	s.tool.Attributes[0].Type = api.Integer
	stub.ExpectError(t, s.start(`{}`).adopt("saw"), "id is a whole number")
}

func TestPrivateStateOfALaterReleaseIsNotGuessedAt(t *testing.T) {
	tool := newShed(t, toolName).made(`{"name": "saw"}`)
	tool.private = must(json.Marshal(map[string][]byte{memoryKey: []byte(`{"version": 99}`)}))
	stub.ExpectError(t, tool.refresh(), "Cannot read tool")
}

func TestAProviderThatIsNotConfiguredCallsNothing(t *testing.T) {
	s := newShed(t, toolName)
	tf := must(load(t, s.provider, &s.hooks))
	stub.ExpectError(t, tf.resource("shed_tool").adopt("t1"), "The provider is not configured")
	_, err := tf.data("shed_tool", `{"id": "t1"}`)
	stub.ExpectError(t, err, "The provider is not configured")
}

func TestDeletionPolicy(t *testing.T) {
	guarded := func(t *testing.T, policy string) *shed {
		s := newShed(t, api.Attribute{Name: "deletion_policy", Is: api.Local | api.Managing}, api.Attribute{Name: "metal", Is: api.Optional | api.CreateOnly})
		s.tool.DeletionPolicy = policy
		return s
	}
	t.Run("prevent refuses every way of destroying", func(t *testing.T) {
		const refusal = `deletion_policy is "prevent"`
		s := guarded(t, "prevent")
		tool := s.made(`{"metal": "iron"}`)
		_, err := tool.planFrom(tool.state, tool.private, nil)
		stub.ExpectError(t, err, refusal)
		stub.ExpectError(t, tool.carryOut(&change{private: tool.private}), refusal)
		_, err = tool.planReplacement(tool.mustPlan(`{"metal": "iron"}`))
		stub.ExpectError(t, err, refusal)
		_, err = tool.plan(`{"metal": "tin", "deletion_policy": "delete"}`)
		stub.ExpectError(t, err, "The change to metal would replace the object")
		s.expectStored(`{"metal": "iron"}`)
	})
	t.Run("another policy counts once it is applied", func(t *testing.T) {
		s := guarded(t, "prevent")
		tool := s.made(`{}`)
		tool.settle(`{"deletion_policy": "delete"}`)
		_, err := tool.planReplacement(tool.mustPlan(`{"deletion_policy": "delete"}`))
		stub.ExpectError(t, err, "")
		stub.ExpectError(t, tool.destroy(), "")
		s.expectStored(`null`)
	})
	t.Run("abandon leaves the object", func(t *testing.T) {
		s := guarded(t, "delete")
		tool := s.made(`{"metal": "iron", "deletion_policy": "abandon"}`)
		stub.ExpectError(t, tool.destroy(), "")
		stub.ExpectJSON(t, tool.state, `null`)
		s.expectStored(`{"metal": "iron"}`)
	})
	t.Run("what the API cannot delete has to be abandoned", func(t *testing.T) {
		s := guarded(t, "delete")
		s.tool.Delete = nil
		tool := s.made(`{}`)
		_, err := tool.planFrom(tool.state, tool.private, nil)
		stub.ExpectError(t, err, "The API cannot delete this object")
		tool.settle(`{"deletion_policy": "abandon"}`)
		stub.ExpectError(t, tool.destroy(), "")
	})
}

func TestDefaultLabelsGoUnderTheResourcesOwn(t *testing.T) {
	s := newShed(t, stringMap("labels", api.Optional|api.Additive),
		api.Attribute{Name: "effective_labels", Wire: "labels", Type: api.Map, Is: api.Output, Elem: &api.Attribute{}, ChangesWith: []string{"labels"}})
	s.provider.DefaultLabels = true
	const config = `{"labels": {"use": "wood"}}`
	tool := s.start(`{"default_labels": {"team": "red", "use": "any"}}`)
	tool.settle(config)
	tool.expectState(`{"labels": {"use": "wood"}, "effective_labels": {"team": "red", "use": "wood"}}`)

	value.Fields(s.stored["labels"])["audit"] = "theirs"
	tool.expectNoChange(config)

	tool = s.rerun(tool, `{"default_labels": {"site": "north"}}`)
	tool.settle(config)
	s.expectStored(`{"labels": {"audit": "theirs", "site": "north", "use": "wood"}}`)

	tool = s.rerun(tool, `{}`)
	tool.settle(`{}`)
	s.expectStored(`{"labels": {"audit": "theirs"}}`)
}

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{
		"the tool is blunt":        "The tool is blunt.",
		"blade_size must be small": "blade_size must be small.",
		"nothing was sent":         "Nothing was sent.",
		"cannot read it. Run:\n  terraform state rm shed_tool.saw": "Cannot read it. Run:\n  terraform state rm shed_tool.saw",
		"": "",
	} {
		if got := sentence(text); got != want {
			t.Errorf("%q becomes %q", text, got)
		}
	}
}
