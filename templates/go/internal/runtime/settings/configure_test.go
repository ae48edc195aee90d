package settings

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

type block = map[string]any

func configure(t *testing.T, decl *api.Provider, given block) (*Settings, string) {
	schema := Schema(decl)
	if diags := schema.ValidateImplementation(t.Context()); diags.HasError() {
		t.Fatal(diags)
	}
	object := schema.Type().TerraformType(t.Context()).(tftypes.Object)
	attributes := map[string]tftypes.Value{}
	for name, kind := range object.AttributeTypes {
		attributes[name] = tftypes.NewValue(kind, given[name])
	}
	settings, diags := Configure(t.Context(), decl, "1.0.0", tfsdk.Config{Schema: schema, Raw: tftypes.NewValue(object, attributes)}, nil)
	return settings, fmt.Sprint(diags)
}

func TestConfigure(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/token" {
			_, _ = fmt.Fprintf(w, `{"access_token":%q}`, r.FormValue("grant_type"))
			return
		}
		_, _ = fmt.Fprintf(w, "%s|%s", r.RequestURI, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	usual := httptest.NewServer(http.NotFoundHandler())
	defer usual.Close()
	decl := &api.Provider{
		Name: "my-api", Endpoint: usual.URL + "/v1",
		Variables: []api.Setting{{Name: "region", Default: "eu", Enum: []string{"eu", "us"}}, {Name: "tenant_id", Wire: "tenantId"}},
		Auth: []api.Scheme{
			{Kind: api.Token, Setting: "token", In: api.Header, Name: "Authorization", Prefix: "Bearer "},
			{Kind: api.Token, Setting: "app_key", In: api.Query, Name: "app"},
			{Kind: api.Basic},
			{Kind: api.OAuth2, TokenURL: usual.URL + "/token"},
		},
	}
	type env = map[string]string
	for name, test := range map[string]struct {
		block block
		env   env
		want  string
	}{
		"no credentials":     {nil, nil, "/eu|"},
		"both tokens":        {block{"token": "t"}, env{"TOKEN": "e", "APP_KEY": "k", "REGION": "us"}, "/us?app=k|Bearer t"},
		"the twin variable":  {nil, env{"API_KEY": "k"}, "/eu|Bearer k"},
		"block's login wins": {block{"username": "u"}, env{"TOKEN": "e", "PASSWORD": "p", "CLIENT_ID": "c"}, "/eu|Basic dTpw"},
		"block's client wins": {block{"client_id": "c", "client_secret": "s"}, env{"TOKEN": "e", "USERNAME": "u", "PASSWORD": "p", "REFRESH_TOKEN": "r"},
			"/eu|Bearer client_credentials"},
		"password grant":      {block{"client_id": "c", "username": "u", "password": "p"}, nil, "/eu|Bearer password"},
		"block's header wins": {block{"headers": map[string]tftypes.Value{"authorization": tftypes.NewValue(tftypes.String, "Own h")}}, env{"TOKEN": "e"}, "/eu|Own h"},
		"unknown endpoint":    {block{"endpoint": tftypes.UnknownValue}, nil, "endpoint will be known only after apply"},
		"unknown token":       {block{"token": tftypes.UnknownValue}, env{"TOKEN": "e"}, "token will be known only after apply"},
		"empty endpoint":      {block{"endpoint": ""}, env{"ENDPOINT": ""}, "endpoint is empty"},
		"no scheme":           {nil, env{"ENDPOINT": "localhost"}, "MY_API_ENDPOINT must start with https://"},
		"missing variable":    {block{"endpoint": server.URL + "/{tenantId}"}, nil, "MY_API_TENANT_ID"},
		"bad variable":        {block{"region": "mars"}, nil, "one of: eu, us"},
		"bad count":           {block{"max_retries": -1}, nil, "max_retries must be a whole number"},
		"bad headers":         {nil, env{"HEADERS": "a=b"}, "MY_API_HEADERS must be a JSON object"},
		"half a client":       {block{"client_id": "c"}, nil, "MY_API_CLIENT_SECRET"},
		"missing token file":  {block{"token_file": t.TempDir() + "/none"}, nil, "the token file cannot be used"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("MY_API_ENDPOINT", server.URL+"/{region}")
			for name, value := range test.env {
				t.Setenv("MY_API_"+name, value)
			}
			settings, got := configure(t, decl, test.block)
			if settings != nil {
				response, err := settings.Client.Do(t.Context(), transport.Request{})
				if got = fmt.Sprint(err); err == nil {
					got = string(response.Body)
				}
				if settings.Unknown != strings.HasPrefix(name, "unknown") {
					t.Errorf("Unknown is %v", settings.Unknown)
				}
			}
			if !strings.Contains(got, test.want) || test.want[0] == '/' && got != test.want {
				t.Error(got)
			}
		})
	}
}

func TestSharedAndMissingEndpoint(t *testing.T) {
	decl := &api.Provider{Name: "x", Shared: []api.Setting{{Name: "server", Default: "main"}, {Name: "project", Default: "p"}, {Name: "zone"}}}
	settings, _ := configure(t, decl, block{"project": tftypes.UnknownValue})
	if got := fmt.Sprint(settings.Shared); got != "map[server:main]" {
		t.Error(got)
	}
	if settings, got := configure(t, decl, nil); settings != nil || !strings.Contains(got, "X_ENDPOINT") {
		t.Error(got)
	}
}
