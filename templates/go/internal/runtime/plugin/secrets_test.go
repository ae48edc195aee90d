package plugin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

// expectNotStored looks for a text in the state and in private state.
func (b *block) expectNotStored(text string) {
	b.t.Helper()
	var private map[string][]byte
	stub.ExpectError(b.t, json.Unmarshal(b.private, &private), "")
	if stored := value.JSON(b.state) + string(private[memoryKey]); strings.Contains(stored, text) {
		b.t.Errorf("%s is in %s", text, stored)
	}
}

func motorShed(t *testing.T, is api.Trait) *shed {
	return newShed(t, toolName, stringMap("motor", api.Optional|is), secretsAttribute)
}

func TestSecretValuesAreKeysOfTheirMap(t *testing.T) {
	s := motorShed(t, 0)
	const config = `{"motor": {"host": "h"}, "secret_values": {"motor.password": "quince-7"}}`
	tool := s.made(config)
	s.expectStored(`{"motor": {"host": "h", "password": "quince-7"}}`)
	tool.expectState(config)

	value.Fields(s.stored["motor"])["password"] = "changed by hand"
	stub.ExpectError(t, tool.refresh(), "")
	tool.expectState(`{"motor": {"host": "h"}, "secret_values": {"motor.password": "changed by hand"}}`)

	tool.settle(`{"motor": {"host": "h"}, "secret_values": {"motor.password": "fig-52"}}`)
	s.expectStored(`{"motor": {"host": "h", "password": "fig-52"}}`)
	tool.settle(`{"motor": {"host": "h"}}`)
	s.expectStored(`{"motor": {"host": "h"}}`)
}

func TestAMaskedSecretCausesNoDiffAndIsNotWrittenBack(t *testing.T) {
	s := motorShed(t, 0)
	s.show = func(stored value.Object) value.Object { return put(stored, "motor/password", "******") }
	tool := s.made(`{"motor": {"host": "h"}, "secret_values": {"motor.password": "quince-7"}}`)
	tool.settle(`{"motor": {"host": "other"}, "secret_values": {"motor.password": "quince-7"}}`)
	s.expectStored(`{"motor": {"host": "other", "password": "quince-7"}}`)
}

func TestASecretThatTheServerAddsIsHiddenAndCausesNoDiff(t *testing.T) {
	for _, config := range []string{`{"motor": {"host": "h"}}`, `{}`} {
		s := motorShed(t, 0)
		s.show = func(value.Object) value.Object { return stub.Object(`{"motor": {"host": "h", "api_token": "fig-52"}}`) }
		s.made(config).expectState(`{"motor": {"host": "h"}, "secret_values": {"motor.api_token": "fig-52"}}`)
	}
}

func TestAMapThatHasOnlyItsSecretConfiguredKeepsItsOtherKeys(t *testing.T) {
	s := motorShed(t, 0)
	s.stored = stub.Object(`{"motor": {"host": "theirs"}}`)
	tool := s.start(`{}`)
	stub.ExpectError(t, tool.adopt("t1"), "")
	tool.settle(`{"secret_values": {"motor.password": "quince-7"}}`)
	s.expectStored(`{"motor": {"host": "theirs", "password": "quince-7"}}`)
}

func TestASecretReplacesOnlyAsItsMapDoes(t *testing.T) {
	with := func(secret string) string {
		return `{"motor": {"host": "h"}, "secret_values": {"motor.serial": "` + secret + `"}}`
	}
	s := motorShed(t, api.CreateOnly)
	if replaces := s.made(with("quince-7")).mustPlan(with("fig-52")).replaces; !slices.Equal(replaces, []string{"secret_values"}) {
		t.Errorf("the plan replaces for %v", replaces)
	}

	// The server does not show the secret, so it may have been made with this one.
	s.stored = stub.Object(`{"motor": {"host": "h"}}`)
	imported := s.start(`{}`)
	stub.ExpectError(t, imported.adopt("t1"), "")
	if replaces := imported.mustPlan(with("fig-52")).replaces; replaces != nil {
		t.Errorf("after an import the plan replaces for %v", replaces)
	}

	if replaces := motorShed(t, 0).made(with("quince-7")).mustPlan(`{"motor": {"host": "h"}, "secret_values": "?"}`).replaces; replaces != nil {
		t.Errorf("unknown secrets replace for %v", replaces)
	}
}

func TestASecretKeepsItsKeyUnderAMapsFormerName(t *testing.T) {
	former := stringMap("engine", api.Optional)
	former.AliasOf = "motor"
	s := newShed(t, stringMap("motor", api.Optional), former, secretsAttribute)
	const config = `{"engine": {"host": "h"}, "secret_values": {"engine.password": "quince-7"}}`
	s.made(config).expectState(config)
	s.expectStored(`{"motor": {"host": "h", "password": "quince-7"}}`)
}

// lockedShed has a password with a write-only twin, which the server builds into an output.
func lockedShed(t *testing.T) *shed {
	s := newShed(t, toolName,
		api.Attribute{Name: "password", Is: api.Optional | api.Sensitive},
		api.Attribute{Name: "password_wo", Is: api.Local | api.Managing | api.Sensitive, TwinOf: "password"},
		api.Attribute{Name: "password_wo_version", Type: api.Integer, Is: api.Local | api.Managing},
		api.Attribute{Name: "uri", Is: api.Output},
	)
	s.show = func(stored value.Object) value.Object {
		return value.Object{"uri": fmt.Sprintf("db://app:%s@h", stored["password"])}
	}
	return s
}

func TestAWriteOnlyValueIsSentWithItsVersionAndNeverStored(t *testing.T) {
	s := lockedShed(t)
	tool := s.made(`{"name": "saw", "password_wo": "quince-7", "password_wo_version": 1}`)
	s.expectStored(`{"name": "saw", "password": "quince-7"}`)
	tool.expectState(`{"password": null, "uri": "db://app:(write-only)@h"}`)
	tool.expectNotStored("quince-7")

	tool.expectNoChange(`{"name": "saw", "password_wo": "fig-52", "password_wo_version": 1}`)
	tool.settle(`{"name": "axe", "password_wo": "fig-52", "password_wo_version": 1}`)
	s.expectStored(`{"name": "axe", "password": "quince-7"}`)
	tool.expectNotStored("quince-7")

	tool.settle(`{"name": "axe", "password_wo": "fig-52", "password_wo_version": 2}`)
	s.expectStored(`{"name": "axe", "password": "fig-52"}`)
	tool.expectNotStored("fig-52")
}

func TestASecretThatBecomesWriteOnlyLeavesTheState(t *testing.T) {
	s := lockedShed(t)
	tool := s.made(`{"password": "quince-7"}`)
	tool.expectState(`{"password": "quince-7", "uri": "db://app:***@h"}`)
	tool.settle(`{"password_wo": "fig-52"}`)
	s.expectStored(`{"password": "fig-52"}`)
	tool.expectNotStored("quince-7")
	tool.expectNotStored("fig-52")
}

func TestNoErrorShowsASecret(t *testing.T) {
	for _, config := range []string{`{"password": "quince-7"}`, `{"password_wo": "quince-7"}`, `{"secret_values": {"motor.pin": "quince-7"}}`} {
		s := lockedShed(t)
		s.tool.Attributes = append(s.tool.Attributes, stringMap("motor", api.Optional), secretsAttribute)
		s.refuse("POST", 400, `{"message": "quince-7 is weak", "field": "password"}`)
		err := s.start(`{}`).apply(config)
		stub.ExpectError(t, err, "is weak")
		if text := err.Error(); strings.Contains(text, "quince-7") || strings.Contains(text, "[at ") {
			t.Errorf("%s gives %s", config, text)
		}
	}
}

func TestAConnectionStringIsMaskedOnlyWhereNothingIsLost(t *testing.T) {
	const uri = "db://app:fig-52@h"
	s := newShed(t,
		api.Attribute{Name: "replicas", Type: api.List, Is: api.Output, Elem: &api.Attribute{}},
		api.Attribute{Name: "hidden", Is: api.Output | api.Sensitive},
		api.Attribute{Name: "told_once", Is: api.Output | api.NeverRead},
		api.Attribute{Name: "input", Is: api.Optional},
	)
	s.show = func(value.Object) value.Object {
		return value.Object{"replicas": []any{uri}, "hidden": uri, "told_once": uri}
	}
	s.made(`{"input": "` + uri + `"}`).expectState(fmt.Sprintf(`{"replicas": ["db://app:***@h"], "hidden": %q, "told_once": %[1]q, "input": %[1]q}`, uri))
}

func TestAKeyThatIsASecretGivesNoIdentity(t *testing.T) {
	s := newShed(t)
	s.tool.Attributes[0].Is |= api.Sensitive
	if tool := s.made(`{}`); tool.identity != nil || len(tool.schemas.ListResourceSchemas) > 0 {
		t.Error("the CLI would show the key in clear")
	}
}

func TestAWriteOnlyValueStaysCutBesideAnotherPassword(t *testing.T) {
	s := lockedShed(t)
	s.show = func(stored value.Object) value.Object {
		return value.Object{"uri": fmt.Sprintf("connect db://reader:fig-52@h --key %s", stored["password"])}
	}
	s.made(`{"password_wo": "quince-7"}`).expectState(`{"uri": "connect db://reader:***@h --key (write-only)"}`)
}
