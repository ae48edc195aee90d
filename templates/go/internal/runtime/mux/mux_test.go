package mux

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	block "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

// handwritten is a provider on the framework, with a data source of each name.
type handwritten []string

func (handwritten) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "shed"
}

func (handwritten) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]block.Attribute{
		"url": block.StringAttribute{Optional: true}, "key": block.StringAttribute{Optional: true}, "debug": block.BoolAttribute{Optional: true},
	}
}

func (handwritten) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (handwritten) Resources(context.Context) []func() resource.Resource { return nil }

func (h handwritten) DataSources(context.Context) (all []func() datasource.DataSource) {
	for _, name := range h {
		all = append(all, func() datasource.DataSource { return oldSource(name) })
	}
	return all
}

type oldSource string

func (s oldSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "shed_" + string(s)
}

func (oldSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"id": schema.StringAttribute{Required: true}, "by": schema.StringAttribute{Computed: true}}
}

func (oldSource) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("by"), "old")...)
}

func declaration() *api.Provider {
	declared := &api.Provider{
		Name:      "shed",
		Auth:      []api.Scheme{{Setting: "token", In: api.Header, Name: "X-Key"}},
		Arguments: map[string]api.Argument{"endpoint": {Name: "url"}, "token": {Name: "key"}},
		Locals:    []api.Attribute{{Name: "debug", Type: api.Bool, Is: api.Optional | api.Unsent}},
	}
	for _, name := range []string{"tool", "bench", "lamp"} {
		declared.Resources = append(declared.Resources, &api.Resource{
			Name: name, Keys: []string{"id"},
			Create:     []api.Call{{Method: "POST", Path: "/" + name}},
			Read:       &api.Call{Method: "GET", Path: "/" + name + "/{id}"},
			Attributes: []api.Attribute{{Name: "id", Is: api.Output}, {Name: "by", Is: api.Output}},
		})
	}
	return declared
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func encode(s *tfprotov6.Schema, v any) *tfprotov6.DynamicValue {
	encoded := must(tfprotov6.NewDynamicValue(s.ValueType(), tfvalue.Typed(s.ValueType(), v)))
	return &encoded
}

// start configures a provider, and gives a function that tells who reads a data source. As with the CLIs, another process gave the schema.
func start(t *testing.T, old OldCode, settings value.Object) func(name string) string {
	fresh := func() tfprotov6.ProviderServer {
		return NewServer(t.Context(), declaration(), &hook.Provider{}, old, "test")
	}
	schemas := must(fresh().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{}))
	stub.ExpectError(t, plugin.ErrorIn(schemas.Diagnostics), "")
	if got := len(schemas.Provider.Block.Attributes); got != 3 {
		t.Errorf("the provider block has %d arguments, and the old one had 3", got)
	}
	muxed := fresh()
	configured := must(muxed.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: encode(schemas.Provider, settings)}))
	if len(configured.Diagnostics) > 0 {
		t.Fatal(configured.Diagnostics[0])
	}
	return func(name string) string {
		s := schemas.DataSourceSchemas["shed_"+name]
		if s == nil {
			return "nobody"
		}
		read := must(muxed.ReadDataSource(t.Context(), &tfprotov6.ReadDataSourceRequest{TypeName: "shed_" + name, Config: encode(s, value.Object{"id": "1"})}))
		if err := plugin.ErrorIn(read.Diagnostics); err != nil {
			return err.Error()
		}
		return value.Text(tfvalue.Object(must(read.State.Unmarshal(s.ValueType())))["by"])
	}
}

func TestEachTypeHasOneSide(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(value.JSON(value.Object{"id": "1", "by": r.Header.Get("X-Key")})))
	}))
	defer server.Close()
	whole := handwritten{"tool", "bench", "sign", "relic"}
	for form, providers := range map[string][]Provider{
		"a provider":      {Of(whole)},
		"its constructor": {Of(func() provider.Provider { return whole })},
		"protocol 5":      {Of(providerserver.NewProtocol5(whole))},
		"protocol 6":      {Of(providerserver.NewProtocol6WithError(whole)())},
		"two parts":       {Of(providerserver.NewProtocol5(whole[:2])), Of(whole[2:])},
	} {
		old := OldCode{Providers: providers, Moved: []string{"data.tool", "data.relic"}, Kept: []string{"data.sign"}}
		reader := start(t, old, value.Object{"url": server.URL, "key": "generated", "debug": true})
		got := []string{reader("tool"), reader("lamp"), reader("bench"), reader("sign"), reader("relic")}
		if want := []string{"generated", "generated", "old", "old", "nobody"}; !slices.Equal(got, want) {
			t.Errorf("with %s the types are read by %q, want %q", form, got, want)
		}
	}
}

func TestOnlyGeneratedTypesNeedTheGeneratedSettings(t *testing.T) {
	for problem, settings := range map[string]value.Object{"Missing endpoint": {}, "known only after apply": {"url": value.Unknown}} {
		reader := start(t, OldCode{Providers: []Provider{Of(handwritten{"sign"})}}, settings)
		if old, generated := reader("sign"), reader("tool"); old != "old" || !strings.Contains(generated, problem) {
			t.Errorf("the old type gives %q, and the generated one %q", old, generated)
		}
	}
}

func TestSidesThatDoNotFit(t *testing.T) {
	plain := []Provider{Of(handwritten{})}
	for problem, c := range map[string]struct {
		old       OldCode
		arguments map[string]api.Argument
	}{
		"gives a string, which is no provider": {old: OldCode{Providers: []Provider{Of("shed")}}},
		"no licence":                           {old: OldCode{Providers: []Provider{Of(nil, errors.New("no licence"))}}},
		"leaves data.sing to the old code":     {old: OldCode{Providers: plain, Kept: []string{"data.sing"}}},
		"provider.arguments.endpoint":          {OldCode{Providers: plain}, map[string]api.Argument{"endpoint": {Name: "uri"}}},
		"url has another type":                 {OldCode{Providers: plain}, map[string]api.Argument{"headers": {Name: "url"}}},
	} {
		declared := declaration()
		declared.Arguments = c.arguments
		schemas := must(NewServer(t.Context(), declared, &hook.Provider{}, c.old, "test").GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{}))
		stub.ExpectError(t, plugin.ErrorIn(schemas.Diagnostics), problem)
	}
}
