package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/transport"
)

// argument is one argument of the provider block.
type argument struct {
	name      string
	kind      kind
	sensitive bool
	doc       string
}

type kind int

const (
	text kind = iota
	integer
	number
	list
	dictionary
	flag
)

var (
	loginArguments = []argument{
		{name: "token_file", doc: "Path of a file that holds the token. It is read again whenever it changes."},
		{name: "username", doc: "Username to authenticate with."},
		{name: "password", sensitive: true, doc: "Password that goes with `username`."},
	}
	oauth2Arguments = []argument{
		{name: "client_id", doc: "OAuth2 client ID."},
		{name: "client_secret", sensitive: true, doc: "OAuth2 client secret."},
		{name: "refresh_token", sensitive: true, doc: "OAuth2 refresh token to get access tokens with."},
		{name: "refresh_token_cache", doc: "Path of the file that keeps the refresh token when the server replaces it. Defaults to one in the user's cache folder."},
		{name: "token_url", doc: "URL of the OAuth2 token endpoint."},
		{name: "refresh_url", doc: "URL at which refresh tokens are used, if that is not the token endpoint."},
		{name: "discovery_url", doc: "URL of an OpenID configuration, or of its issuer, that names the token endpoint."},
		{name: "scopes", kind: list, doc: "OAuth2 scopes to ask for."},
		{name: "audience", doc: "OAuth2 audience to ask for."},
	}
	connectionArguments = []argument{
		{name: "headers", kind: dictionary, sensitive: true, doc: "Headers to send with every request."},
		{name: "allowed_hosts", kind: list, doc: "Other hosts that the API may send a read to while `endpoint` is set. They get no credentials."},
		{name: "ca_certificate", doc: "Certificate authority to trust besides the system's, as PEM text or a path."},
		{name: "client_certificate", doc: "Client certificate for mutual TLS, as PEM text or a path."},
		{name: "client_key", sensitive: true, doc: "Private key of `client_certificate`, as PEM text or a path."},
		{name: "max_retries", kind: integer, doc: fmt.Sprintf("How often a failed request may be repeated. Defaults to %d.", transport.DefaultMaxRetries)},
		{name: "requests_per_second", kind: number, doc: "Most requests to send in a second. There is no limit by default."},
	}
)

// argumentsOf lists a provider's arguments. Of two with one name, the first serves for both.
func argumentsOf(decl *api.Provider) []argument {
	all := []argument{{name: "endpoint", doc: "Base URL of the API." + describeEndpoint(decl)}}
	for _, server := range decl.Servers {
		all = append(all, argument{name: server.Setting, doc: cmp.Or(server.Doc, "Base URL of the calls that do not go to `endpoint`.")})
	}
	for _, scheme := range schemes(decl, api.Token) {
		all = append(all, argument{name: scheme.Setting, sensitive: true, doc: cmp.Or(scheme.Doc, "Secret to authenticate with.")})
	}
	all = append(all, loginArguments...)
	if len(schemes(decl, api.OAuth2)) > 0 {
		all = append(all, oauth2Arguments...)
	}
	all = append(all, connectionArguments...)
	if _, isOffered := decl.Arguments["insecure"]; isOffered {
		all = append(all, argument{name: "insecure", kind: flag, doc: "Whether to accept any certificate from the API. Whoever is between can then read the credentials."})
	}
	if decl.DefaultLabels {
		all = append(all, argument{name: "default_labels", kind: dictionary, doc: "Labels for every resource that has `labels`. A resource's own win."})
	}
	for _, variable := range decl.Variables {
		all = append(all, declared(variable, fmt.Sprintf("Value of `{%s}` in the endpoint.", wireName(variable))))
	}
	for _, shared := range decl.Shared {
		all = append(all, declared(shared, fmt.Sprintf("Value of `%s` wherever a resource or a data source leaves it out.", shared.Name)))
	}

	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(a argument) bool {
		repeated := seen[a.name]
		seen[a.name] = true
		return repeated
	})
}

func declared(setting api.Setting, fallbackDoc string) argument {
	doc := cmp.Or(setting.Doc, fallbackDoc)
	if len(setting.Enum) > 0 {
		doc = sentence(doc) + " One of `" + strings.Join(setting.Enum, "`, `") + "`."
	}
	return argument{name: setting.Name, doc: sentence(doc) + describeDefault(setting.Default)}
}

func describeDefault(value string) string {
	if value == "" {
		return ""
	}
	return " Defaults to `" + value + "`."
}

func sentence(doc string) string { return strings.TrimSuffix(strings.TrimSpace(doc), ".") + "." }

func wireName(variable api.Setting) string { return cmp.Or(variable.Wire, variable.Name) }

func schemes(decl *api.Provider, kind api.SchemeKind) []api.Scheme {
	return slices.DeleteFunc(slices.Clone(decl.Auth), func(scheme api.Scheme) bool { return scheme.Kind != kind })
}

// variableName gives an argument's environment variable.
func variableName(decl *api.Provider, name string) string {
	return strings.ToUpper(strings.ReplaceAll(decl.Name+"_"+name, "-", "_"))
}

// variablesOf lists all that set an argument. Its own comes first, since the tests rely on that to stay away from production.
func variablesOf(decl *api.Provider, name string) []string {
	return append([]string{variableName(decl, name)}, decl.Arguments[name].Env...)
}

// namesOf lists what the provider block calls an argument. It yields its own name to another argument that is given that.
func namesOf(decl *api.Provider, name string) []string {
	names := []string{name}
	for own, other := range decl.Arguments {
		if other.Name == name && own != name {
			names = nil
		}
	}
	if api.Find(decl.Locals, name) != nil {
		names = nil
	}
	if other := decl.Arguments[name].Name; other != "" && other != name {
		names = append(names, other)
	}
	return names
}

// Schema describes the provider block. Every argument is optional, as each has an environment variable.
func Schema(decl *api.Provider) schema.Schema {
	attributes, blocks := tfvalue.Body[schema.Attribute, schema.Block](decl.Locals, "the provider")
	for _, a := range argumentsOf(decl) {
		doc := fmt.Sprintf("%s Can also be set with `%s`.", sentence(a.doc), strings.Join(variablesOf(decl, a.name), "` or `"))
		for _, name := range namesOf(decl, a.name) {
			attributes[name] = a.attribute(doc)
		}
	}
	return schema.Schema{MarkdownDescription: decl.Doc, Attributes: attributes, Blocks: blocks}
}

func (a argument) attribute(doc string) schema.Attribute {
	switch a.kind {
	case integer:
		return schema.Int64Attribute{Optional: true, MarkdownDescription: doc}
	case number:
		return schema.Float64Attribute{Optional: true, MarkdownDescription: doc}
	case list:
		return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: doc}
	case dictionary:
		return schema.MapAttribute{Optional: true, Sensitive: a.sensitive, ElementType: types.StringType, MarkdownDescription: doc}
	case flag:
		return schema.BoolAttribute{Optional: true, MarkdownDescription: doc}
	}
	return schema.StringAttribute{Optional: true, Sensitive: a.sensitive, MarkdownDescription: doc}
}
