// Package settings declares the provider block, and turns it and the environment into a client.
package settings

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/transport"
)

// Settings are what a configured provider works with.
type Settings struct {
	Client *transport.Client
	// Shared holds the shared settings that have a known value.
	Shared map[string]string
	// Labels are the default labels.
	Labels map[string]any
	// Unknown is set while planning when an argument depends on something not yet applied. Every call then fails.
	Unknown bool
}

// Wrap wraps the round tripper that reaches the endpoint. It may be nil.
type Wrap = func(http.RoundTripper) http.RoundTripper

// Configure reads the provider block. It does not reach the network. The settings are nil if there is an error.
func Configure(ctx context.Context, decl *api.Provider, version string, config tfsdk.Config, wrap Wrap) (*Settings, diag.Diagnostics) {
	v := &values{decl: decl}
	v.readBlock(config.Raw)
	settings := &Settings{Shared: v.shared()}
	if unknown := strings.Join(v.unknown(), ", "); unknown != "" {
		// A default or the environment could stand for another server or account than the one meant.
		tflog.Debug(ctx, "The provider's configuration is not known yet", map[string]any{"arguments": unknown})
		settings.Unknown = true
		settings.Client = transport.Unusable(fmt.Sprintf("the API cannot be called yet, because the provider's %s "+
			"will be known only after apply; first apply what that depends on, for example with -target", unknown))
	} else {
		settings.Client, settings.Labels = v.client(version, wrap), v.labels()
	}
	if v.diags.HasError() {
		return nil, v.diags
	}
	return settings, v.diags
}

// readBlock makes an entry for every argument, under its own name, even if the block as a whole is null or unknown.
func (v *values) readBlock(raw tftypes.Value) {
	var given map[string]tftypes.Value
	var absent any
	if !raw.IsNull() && raw.As(&given) != nil {
		absent = tftypes.UnknownValue
	}
	v.block = map[string]tftypes.Value{}
	for _, argument := range argumentsOf(v.decl) {
		v.block[argument.name] = tftypes.NewValue(tftypes.String, absent)
		names := slices.DeleteFunc(namesOf(v.decl, argument.name), func(name string) bool { return given[name].IsNull() })
		if len(names) > 1 {
			v.diags.AddError("Invalid provider configuration", strings.Join(names, " and ")+" are the same argument. Set one of them.")
		} else if len(names) == 1 {
			v.block[argument.name] = given[names[0]]
		}
	}
}

// labels lays the block's default labels over those in the environment, which are a JSON object.
func (v *values) labels() map[string]any {
	labels := map[string]any{}
	if !v.decl.DefaultLabels {
		return labels
	}
	variable := strings.ToUpper(v.decl.Name) + "_DEFAULT_LABELS"
	var inherited map[string]string
	if text := os.Getenv(variable); text != "" && json.Unmarshal([]byte(text), &inherited) != nil {
		v.diags.AddError("Invalid provider configuration", variable+" must be a JSON object of strings.")
	}
	for key, text := range inherited {
		labels[key] = text
	}
	maps.Copy(labels, tfvalue.Object(v.block["default_labels"]))
	maps.DeleteFunc(labels, func(_ string, label any) bool { return label == nil })
	return labels
}

func (v *values) shared() map[string]string {
	shared := map[string]string{}
	for _, setting := range v.decl.Shared {
		if value, _ := v.setting(setting); value != "" && v.block[setting.Name].IsKnown() {
			shared[setting.Name] = value
		}
	}
	return shared
}

func (v *values) client(version string, wrap Wrap) *transport.Client {
	blockHeaders, headers := v.headers()
	endpoint := v.endpoint()
	credentials := v.credentials(endpoint, blockHeaders)
	maps.Copy(headers, blockHeaders)
	hasSecrets := len(headers) > 0 || len(credentials.Tokens) > 0 || credentials.Basic != nil || credentials.Digest != nil || credentials.OAuth2 != nil
	if hasSecrets && v.get("endpoint") == "" {
		v.refuseCleartext("endpoint", v.decl.Endpoint, endpoint)
	}
	options := transport.Options{
		Endpoint:      endpoint,
		Servers:       v.servers(endpoint, hasSecrets),
		Routes:        v.decl.Routes,
		Takes:         v.decl.Takes,
		Confined:      v.get("endpoint") != "",
		AllowedHosts:  v.allowedHosts(),
		UserAgent:     fmt.Sprintf("terraform-provider-%s/%s", v.decl.Name, cmp.Or(version, "dev")),
		Headers:       v.decl.Headers,
		SecretHeaders: headers,
		Credentials:   credentials,
		TLS: transport.TLS{
			CACertificate:     v.get("ca_certificate"),
			ClientCertificate: v.get("client_certificate"),
			ClientKey:         v.get("client_key"),
			Insecure:          v.flag("insecure"),
		},
		MaxRetries:        v.count("max_retries", transport.DefaultMaxRetries),
		RequestsPerSecond: v.rate("requests_per_second"),
		Wrap:              wrap,
	}
	if v.diags.HasError() {
		return nil
	}
	client, err := transport.New(options)
	if err != nil {
		v.diags.AddError("Invalid provider configuration", fmt.Sprintf("The provider cannot start: %s.", err))
		return nil
	}
	// Credentials that were passed over are secrets all the same.
	for _, argument := range argumentsOf(v.decl) {
		if argument.sensitive && argument.kind == text {
			client.AddSecrets(v.get(argument.name))
		}
	}
	return client
}
