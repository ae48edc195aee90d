package plugin

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

// terraform makes the CLI's calls to a provider, and holds it to the CLI's rules for plans and applies.
// Values are written as JSON, in which "?" is an unknown.
type terraform struct {
	t        *testing.T
	server   server
	schemas  *tfprotov6.GetProviderSchemaResponse
	warnings []string
}

// load starts a provider, and does not configure it.
func load(t *testing.T, declared *api.Provider, hooks *hook.Provider) (*terraform, error) {
	tf := &terraform{t: t, server: newServer(declared, hooks, "test")}
	tf.schemas = must(tf.server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{}))
	return tf, tf.outcome(tf.schemas.Diagnostics)
}

// connected starts a provider whose requests go to a handler.
func connected(t *testing.T, declared *api.Provider, hooks *hook.Provider, handler http.Handler, settings string) *terraform {
	t.Helper()
	backend := stub.Listen(t, handler)
	hooks.Transport = backend.Wrap
	tf, err := load(t, declared, hooks)
	stub.ExpectError(t, err, "")
	block := value.Merge(value.Object{"endpoint": backend.Endpoint, "max_retries": "0"}, valuesIn(settings))
	configured := must(tf.server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: encode(tf.schemas.Provider.ValueType(), block)}))
	stub.ExpectError(t, tf.outcome(configured.Diagnostics), "")
	return tf
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func valuesIn(text string) value.Object {
	return value.Fields(replacing(stub.Object(text), "?", value.Unknown))
}

func replacing(v, old, with any) any {
	switch v := v.(type) {
	case value.Object:
		fields := value.Object{}
		for name, field := range v {
			fields[name] = replacing(field, old, with)
		}
		return fields
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = replacing(element, old, with)
		}
		return elements
	}
	if v == old {
		return with
	}
	return v
}

// expectValues checks the root attributes that want names.
func expectValues(t *testing.T, got value.Object, want string) {
	t.Helper()
	named := stub.Object(want)
	stub.ExpectJSON(t, replacing(only(got, func(name string) bool { _, isNamed := named[name]; return isNamed }), value.Unknown, "?"), want)
}

func encode(of tftypes.Type, v any) *tfprotov6.DynamicValue {
	if values, isObject := v.(value.Object); isObject && values == nil {
		v = nil
	}
	encoded := must(tfprotov6.NewDynamicValue(of, tfvalue.Typed(of, v)))
	return &encoded
}

func decode(of tftypes.Type, encoded *tfprotov6.DynamicValue) value.Object {
	if encoded == nil {
		return nil
	}
	return tfvalue.Object(must(encoded.Unmarshal(of)))
}

// outcome notes the warnings and returns the errors. Each ends in the attribute that it points at, as in "[at size]".
func (tf *terraform) outcome(diagnostics []*tfprotov6.Diagnostic) (err error) {
	for _, one := range diagnostics {
		text := one.Summary + ": " + one.Detail
		if one.Attribute != nil {
			var names []string
			for _, step := range one.Attribute.Steps() {
				names = append(names, fmt.Sprint(step))
			}
			text += " [at " + strings.Join(names, ".") + "]"
		}
		if one.Severity == tfprotov6.DiagnosticSeverityWarning {
			tf.warnings = append(tf.warnings, text)
		} else {
			err = errors.Join(err, errors.New(text))
		}
	}
	return err
}

// expectWarning checks that a warning has these words or, with none, that there is no warning.
func (tf *terraform) expectWarning(words string) {
	tf.t.Helper()
	if all := strings.Join(tf.warnings, "\n"); !strings.Contains(all, words) || words == "" && all != "" {
		tf.t.Errorf("got the warnings %q, and wanted %q", tf.warnings, words)
	}
}

func (tf *terraform) identityType(typeName string) tftypes.Type {
	return must(tf.server.GetResourceIdentitySchemas(tf.t.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{})).IdentitySchemas[typeName].ValueType()
}

// block is one resource block, and what the CLI has stored for it.
type block struct {
	*terraform
	typeName string
	of       tftypes.Type

	state    value.Object
	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

func (tf *terraform) resource(typeName string) *block {
	return &block{terraform: tf, typeName: typeName, of: tf.schemas.ResourceSchemas[typeName].ValueType()}
}

// change is a plan for one block.
type change struct {
	config, values value.Object
	replaces       []string
	private        []byte
	identity       *tfprotov6.ResourceIdentityData
}

func (b *block) plan(config string) (*change, error) {
	b.t.Helper()
	values := valuesIn(config)
	valid := must(b.server.ValidateResourceConfig(b.t.Context(), &tfprotov6.ValidateResourceConfigRequest{
		TypeName: b.typeName, Config: encode(b.of, values),
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	}))
	if err := b.outcome(valid.Diagnostics); err != nil {
		return nil, err
	}
	return b.planFrom(b.state, b.private, values)
}

func (b *block) mustPlan(config string) *change {
	b.t.Helper()
	planned, err := b.plan(config)
	stub.ExpectError(b.t, err, "")
	return planned
}

// planFrom plans a destroy if the configuration is nil.
func (b *block) planFrom(prior value.Object, private []byte, config value.Object) (*change, error) {
	b.t.Helper()
	attributes := b.schemas.ResourceSchemas[b.typeName].Block.Attributes
	var proposed value.Object
	if config != nil {
		proposed = value.Merge(config)
		for _, a := range attributes {
			if a.WriteOnly || a.Computed && config[a.Name] == nil {
				proposed[a.Name] = prior[a.Name]
			}
		}
	}
	resp := must(b.server.PlanResourceChange(b.t.Context(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: b.typeName, Config: encode(b.of, config), ProposedNewState: encode(b.of, proposed),
		PriorState: encode(b.of, prior), PriorPrivate: private, PriorIdentity: b.identity,
	}))
	if err := b.outcome(resp.Diagnostics); err != nil {
		return nil, err
	}
	planned := &change{config: config, values: decode(b.of, resp.PlannedState), private: resp.PlannedPrivate, identity: resp.PlannedIdentity}
	for _, path := range resp.RequiresReplace {
		if name := fmt.Sprint(path.Steps()[0]); !value.Equal(planned.values[name], prior[name]) {
			planned.replaces = append(planned.replaces, name)
		}
	}
	for _, a := range attributes {
		given, got := config[a.Name], planned.values[a.Name]
		isFree := a.WriteOnly || a.NestedType != nil || a.Computed && given == nil
		if !isFree && !value.Identical(got, given) && (given == nil || prior[a.Name] == nil || !value.Equal(got, prior[a.Name])) {
			b.t.Fatalf("invalid plan: %s is configured as %v, and planned as %v", a.Name, given, got)
		}
	}
	return planned, nil
}

// planReplacement is the second plan of an object that is to be replaced.
func (b *block) planReplacement(first *change) (*change, error) {
	return b.planFrom(nil, first.private, first.config)
}

// apply creates or updates.
func (b *block) apply(config string) error {
	b.t.Helper()
	planned, err := b.plan(config)
	if err != nil || value.Equal(planned.values, b.state) {
		return err
	}
	if len(planned.replaces) > 0 {
		b.t.Fatalf("%s replaces the object, for %v", config, planned.replaces)
	}
	return b.carryOut(planned)
}

// settle applies a configuration, and checks that nothing is left to do.
func (b *block) settle(config string) {
	b.t.Helper()
	stub.ExpectError(b.t, b.apply(config), "")
	b.expectNoChange(config)
}

func (b *block) expectNoChange(config string) {
	b.t.Helper()
	stub.ExpectError(b.t, b.refresh(), "")
	if planned := b.mustPlan(config); !value.Equal(planned.values, b.state) {
		b.t.Fatalf("%s plans\n%s\nover\n%s", config, value.JSON(planned.values), value.JSON(b.state))
	}
}

func (b *block) destroy() error {
	b.t.Helper()
	planned, err := b.planFrom(b.state, b.private, nil)
	if err != nil {
		return err
	}
	return b.carryOut(planned)
}

func (b *block) carryOut(planned *change) error {
	b.t.Helper()
	resp := must(b.server.ApplyResourceChange(b.t.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: b.typeName, Config: encode(b.of, planned.config), PriorState: encode(b.of, b.state),
		PlannedState: encode(b.of, planned.values), PlannedPrivate: planned.private, PlannedIdentity: planned.identity,
	}))
	b.state, b.private, b.identity = decode(b.of, resp.NewState), resp.Private, resp.NewIdentity
	err := b.outcome(resp.Diagnostics)
	if !value.IsKnown(b.state) || err == nil && !fulfils(b.state, planned.values) {
		b.t.Fatalf("inconsistent result: planned\n%s\nand got\n%s", value.JSON(planned.values), value.JSON(b.state))
	}
	return err
}

// fulfils reports whether a result has all that was known of it in the plan.
func fulfils(result, plan any) bool {
	switch plan := plan.(type) {
	case value.Object:
		return !slices.ContainsFunc(value.Names(value.Merge(plan, value.Fields(result))), func(name string) bool {
			return !fulfils(value.Fields(result)[name], plan[name])
		})
	case []any:
		return result != nil && slices.EqualFunc(value.Elements(result), plan, fulfils)
	}
	return value.IsUnknown(plan) || value.Equal(result, plan)
}

func (b *block) refresh() error {
	resp := must(b.server.ReadResource(b.t.Context(), &tfprotov6.ReadResourceRequest{
		TypeName: b.typeName, CurrentState: encode(b.of, b.state), Private: b.private, CurrentIdentity: b.identity,
	}))
	err := b.outcome(resp.Diagnostics)
	if err == nil {
		b.state, b.private, b.identity = decode(b.of, resp.NewState), resp.Private, resp.NewIdentity
	}
	return err
}

// adopt imports an object by its ID or, if that is a JSON object, by its identity.
func (b *block) adopt(id string) error {
	request := &tfprotov6.ImportResourceStateRequest{TypeName: b.typeName, ID: id}
	if strings.HasPrefix(id, "{") {
		request.ID, request.Identity = "", &tfprotov6.ResourceIdentityData{IdentityData: encode(b.identityType(b.typeName), valuesIn(id))}
	}
	resp := must(b.server.ImportResourceState(b.t.Context(), request))
	if err := b.outcome(resp.Diagnostics); err != nil {
		return err
	}
	imported := resp.ImportedResources[0]
	b.state, b.private, b.identity = decode(b.of, imported.State), imported.Private, imported.Identity
	return b.refresh()
}

// open reads a state that was stored under the first version of the schema.
func (b *block) open(stored string) error {
	resp := must(b.server.UpgradeResourceState(b.t.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: b.typeName, RawState: &tfprotov6.RawState{JSON: []byte(stored)},
	}))
	b.state = decode(b.of, resp.UpgradedState)
	return b.outcome(resp.Diagnostics)
}

func (b *block) expectState(want string) {
	b.t.Helper()
	expectValues(b.t, b.state, want)
}

func (b *block) expectIdentity(want string) {
	b.t.Helper()
	stub.ExpectJSON(b.t, decode(b.identityType(b.typeName), b.identity.IdentityData), want)
}

func (tf *terraform) data(typeName, config string) (value.Object, error) {
	of := tf.schemas.DataSourceSchemas[typeName].ValueType()
	encoded := encode(of, valuesIn(config))
	valid := must(tf.server.ValidateDataResourceConfig(tf.t.Context(), &tfprotov6.ValidateDataResourceConfigRequest{TypeName: typeName, Config: encoded}))
	if err := tf.outcome(valid.Diagnostics); err != nil {
		return nil, err
	}
	resp := must(tf.server.ReadDataSource(tf.t.Context(), &tfprotov6.ReadDataSourceRequest{TypeName: typeName, Config: encoded}))
	return decode(of, resp.State), tf.outcome(resp.Diagnostics)
}
