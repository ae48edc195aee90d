package plugin

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

var (
	_ datasource.DataSourceWithConfigure      = (*source)(nil)
	_ datasource.DataSourceWithValidateConfig = (*source)(nil)
)

// declaredSource is what differs between the two kinds of data source.
type declaredSource interface {
	// describe gives what its schema says of it as a whole. The owner is for the descriptions that its attributes lack.
	describe() (doc, deprecated, owner string)
	arguments() []api.Attribute
	// attributes are the arguments and the outputs.
	attributes() []api.Attribute
	validate(diags *diag.Diagnostics, config value.Object)
	fetch(ctx context.Context, session *lifecycle.Session, arguments value.Object) (value.Object, error)
}

type source struct {
	name      string
	declared  declaredSource
	session   *lifecycle.Session
	inOutline bool
}

func (s *source) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + s.name
}

func (s *source) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	doc, deprecated, owner := s.declared.describe()
	resp.Schema = schema.Schema{MarkdownDescription: doc, DeprecationMessage: deprecated}
	if !s.inOutline {
		resp.Schema.Attributes, resp.Schema.Blocks = tfvalue.Body[schema.Attribute, schema.Block](s.declared.attributes(), owner)
		resp.Diagnostics = resp.Schema.ValidateImplementation(ctx)
	}
}

func (s *source) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	s.session, _ = req.ProviderData.(*lifecycle.Session)
}

func (s *source) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	s.declared.validate(&resp.Diagnostics, tfvalue.Values(s.declared.attributes(), req.Config.Raw))
}

func (s *source) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	if s.session == nil {
		resp.Diagnostics.AddError("The provider is not configured", "Terraform asked to read a data source before it configured the provider.")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, api.DefaultTimeout)
	defer cancel()
	arguments, attributes := s.declared.arguments(), s.declared.attributes()
	config := tfvalue.Values(attributes, req.Config.Raw)
	warnUnserved(&resp.Diagnostics, attributes, config, nil)
	config, err := withFallbacks(attributes, reconcile.WithGiven(attributes, config), nil)
	if err == nil {
		config, err = s.session.WithShared(arguments, config, nil)
	}
	var state value.Object
	if err == nil {
		state, err = s.declared.fetch(ctx, s.session, config)
	}
	if engine := s.session.Engine; err != nil {
		about := new(lifecycle.AttributeError)
		errors.As(err, &about)
		problem := diag.NewErrorDiagnostic("Cannot read "+engine.Provider.Name+"_"+s.name, sentence(engine.Client.RedactDistinct(err.Error())))
		resp.Diagnostics.Append(onAttribute(arguments, about.Path, problem))
		return
	}
	state = shown(&api.Resource{Attributes: attributes}, state)
	for _, a := range attributes {
		if config[a.Name] != nil && (a.Has(api.Unsent) || api.Find(arguments, a.Name) != nil) {
			state[a.Name] = config[a.Name]
		}
	}
	resp.State.Raw = tfvalue.Raw(attributes, req.Config.Raw.Type(), state, req.Config.Raw)
}

// withSecretOutputs adds to the arguments the outputs, and the one that takes the secrets out of those.
// Where an earlier provider had the data source, configurations expect every key to stay in its map.
func withSecretOutputs(arguments, outputs []api.Attribute, earlier *api.Predecessor) []api.Attribute {
	if earlier != nil {
		return withOutputs(arguments, outputs)
	}
	return withSecretValues(withOutputs(arguments, outputs), outputs, api.Output, "The secrets in the maps and free-form values, by dotted path.")
}

// withOutputs adds to the arguments the outputs that have other names.
func withOutputs(arguments, outputs []api.Attribute) []api.Attribute {
	all := slices.Concat(arguments, outputs)
	others := slices.DeleteFunc(all[len(arguments):], func(a api.Attribute) bool { return api.Find(arguments, a.Name) != nil })
	return all[:len(arguments)+len(others)]
}

const keptByOutput = api.Sensitive | api.Variant | api.Whole | api.Block | api.ListOfOne | api.SetOfOne

// asOutputs returns, as outputs, the attributes that a read returns.
func asOutputs(attributes []api.Attribute) []api.Attribute {
	if !api.Any(attributes, func(a *api.Attribute) bool { return a.Is&^keptByOutput != api.Output }) {
		return attributes
	}
	outputs := make([]api.Attribute, 0, len(attributes))
	for _, a := range attributes {
		// A constant stays to tell variants apart.
		if a.Has(api.Constant) {
			outputs = append(outputs, a)
		} else if a.Has(api.Retired) || wire.IsReturned(&a) && (!a.Has(api.NeverRead) || a.ReadAs != "") {
			outputs = append(outputs, asOutput(a))
		}
	}
	return outputs
}

func asOutput(a api.Attribute) api.Attribute {
	a.Is = api.Output | a.Is&keptByOutput
	a.Attributes = asOutputs(a.Attributes)
	if a.Elem != nil {
		element := asOutput(*a.Elem)
		a.Elem = &element
	}
	return a
}

// withLookup makes the key optional, and adds the other arguments that can find the object.
func withLookup(r *api.Resource, arguments []api.Attribute) []api.Attribute {
	if r.Lookup == nil {
		return arguments
	}
	arguments = withOutputs(arguments, r.LookupArguments())
	for i, a := range arguments {
		if a.Name == r.Lookup.Key || api.Find(r.LookupArguments(), a.Name) != nil {
			arguments[i].Is = api.Optional | a.Is&api.Sensitive
		}
	}
	return arguments
}

// checkNamed fails a configuration that has neither the key nor a natural key.
func checkNamed(diags *diag.Diagnostics, r *api.Resource, config value.Object) {
	if r.Lookup == nil || config == nil {
		return
	}
	if names := lifecycle.WaysToName(r); !slices.ContainsFunc(names, func(name string) bool { return config[name] != nil }) {
		diags.AddError("Invalid configuration", "Nothing says which object to read. Set one of: "+strings.Join(names, ", ")+".")
	}
}

// objectSource looks up one of a resource's objects, by its keys or its natural keys.
type objectSource struct {
	declared *api.Resource
	hooks    hooks
}

func (s objectSource) describe() (doc, deprecated, owner string) {
	return s.declared.Doc, s.declared.Deprecated, ownerOf(s.declared)
}

func (s objectSource) arguments() []api.Attribute {
	var arguments []api.Attribute
	for _, a := range s.declared.Attributes {
		isParam := slices.ContainsFunc(s.declared.Read.Params, func(param api.Param) bool { return param.From == a.Name })
		switch {
		case a.Has(api.Shared) && (isParam || s.declared.IsKey(a.Name)):
		case isOptionalEnd(s.declared, a.Name), a.Has(api.Fallback) && a.Default != "":
			a.Is, a.GivenAt = api.Optional|a.Is&(api.Sensitive|api.Fallback), ""
		case s.declared.IsKey(a.Name):
			a.Is, a.GivenAt = api.Required|a.Is&api.Sensitive, ""
		case !isParam:
			continue
		}
		arguments = append(arguments, a)
	}
	return withLookup(s.declared, arguments)
}

func (s objectSource) attributes() []api.Attribute {
	outputs := asOutputs(s.declared.Attributes)
	if s.declared.ID != "" {
		outputs = withOutputs(outputs, []api.Attribute{*api.Find(s.declared.Attributes, "id")})
	}
	return withLocals(s.withKeysInBlocks(withSecretOutputs(s.arguments(), outputs, s.declared.Predecessor)), s.declared.SourceLocals)
}

// withKeysInBlocks has each key written where the resource has it, if that is in a block.
func (s objectSource) withKeysInBlocks(attributes []api.Attribute) []api.Attribute {
	for _, key := range s.declared.Attributes {
		name, field, _ := strings.Cut(key.GivenAt, ".")
		holder := api.Find(attributes, name)
		if holder == nil || !holder.Has(api.Block) {
			continue
		}
		declared := api.Find(s.declared.Attributes, name)
		holder.Is = holder.Is&^api.Output | api.Required
		api.Find(holder.Attributes, field).Is = api.Find(declared.Attributes, field).Is & (api.Required | api.Optional | api.Sensitive)
		root := api.Find(attributes, key.Name)
		root.Is, root.GivenAt = root.Is|key.Is&api.Fallback, key.GivenAt
	}
	return attributes
}

func (s objectSource) validate(diags *diag.Diagnostics, config value.Object) {
	checkNamed(diags, s.declared, config)
}

func (s objectSource) fetch(ctx context.Context, session *lifecycle.Session, arguments value.Object) (value.Object, error) {
	return (&lifecycle.Object{Session: session, Resource: s.declared}).Look(s.hooks.intercept(ctx), arguments)
}

// querySource reads a list, or something that is no resource.
type querySource struct {
	declared *api.DataSource
}

func (s querySource) describe() (doc, deprecated, owner string) {
	return s.declared.Doc, s.declared.Deprecated, "the result"
}

// asResource describes the one object that it reads in the terms of a lookup.
func (s querySource) asResource() *api.Resource {
	r := &api.Resource{Name: s.declared.Name, Read: &s.declared.Read, Lookup: s.declared.Lookup, Keys: wire.Placeholders(s.declared.Read.Path)}
	for _, a := range s.declared.Arguments {
		a.Is |= api.NeverRead
		r.Attributes = append(r.Attributes, a)
	}
	r.Attributes = append(r.Attributes, s.declared.Attributes...)
	return r
}

func (s querySource) arguments() []api.Attribute {
	if s.declared.Lookup == nil {
		return s.declared.Arguments
	}
	return withLookup(s.asResource(), s.declared.Arguments)
}

// result describes the answer or, for a list, each of its elements.
func (s querySource) result() []api.Attribute {
	attributes := s.declared.Attributes
	if s.declared.Of != nil {
		attributes = asOutputs(s.declared.Of.Attributes)
	}
	if s.declared.Items != "" {
		return withoutDynamic(attributes)
	}
	return attributes
}

// withoutDynamic holds free-form values as JSON strings, since Terraform allows nothing dynamic in a list.
func withoutDynamic(attributes []api.Attribute) []api.Attribute {
	if !api.Any(attributes, func(a *api.Attribute) bool { return a.Type == api.Dynamic }) {
		return attributes
	}
	attributes = slices.Clone(attributes)
	for i, a := range attributes {
		if a.Type == api.Dynamic {
			attributes[i].Type = api.JSON
		}
		attributes[i].Attributes = withoutDynamic(a.Attributes)
	}
	return attributes
}

func (s querySource) attributes() []api.Attribute {
	outputs := s.result()
	if s.declared.Items != "" {
		outputs = []api.Attribute{{
			Name: s.declared.Items, Type: api.List, Is: api.Output, Doc: "The whole list, from all of its pages.",
			Elem: &api.Attribute{Type: api.Object, Attributes: outputs},
		}}
	}
	arguments := slices.Clone(s.arguments())
	for i, a := range arguments {
		if a.Doc == "" {
			arguments[i].Doc = "The `" + a.Name + "` parameter of the request."
		}
	}
	return withLocals(withSecretOutputs(arguments, outputs, s.declared.Predecessor), s.declared.Locals)
}

func (s querySource) validate(diags *diag.Diagnostics, config value.Object) {
	checkConfig(diags, s.arguments(), config)
	checkNamed(diags, s.asResource(), config)
}

func (s querySource) fetch(ctx context.Context, session *lifecycle.Session, arguments value.Object) (state value.Object, err error) {
	if s.declared.Lookup != nil {
		state, err = (&lifecycle.Object{Session: session, Resource: s.asResource()}).Look(ctx, arguments)
	} else {
		state, err = session.Engine.Query(ctx, s.declared, s.result(), arguments)
	}
	if err == nil && s.declared.ID != "" {
		state["id"] = wire.Fill(s.declared.ID, value.Merge(state, only(arguments, has(arguments))))
	}
	return state, err
}
