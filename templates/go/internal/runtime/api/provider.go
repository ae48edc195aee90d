// Package api is the vocabulary in which a provider is declared. A declaration
// is plain data: the other runtime packages supply all of the behaviour.
//
// A place in a JSON document is written as a JSON Pointer with no leading
// slash ("data/attributes"). The empty place is the document itself.
package api

// Provider declares one API.
type Provider struct {
	// Name prefixes every type name and, in upper case, every environment variable.
	Name string
	Doc  string

	// Endpoint is the default base URL, if there is one. It may hold {variables}.
	Endpoint string
	// TrustedURLs are the http:// defaults that the provider's maker chose. No other gets credentials, except on loopback.
	TrustedURLs []string
	// Servers are the base URLs beside the endpoint.
	Servers []Server
	// Variables are the settings that fill in the endpoint and the servers.
	Variables []Setting
	// Shared are the settings that stand in for every Shared attribute of the same name.
	Shared []Setting
	// DefaultLabels adds the setting default_labels.
	DefaultLabels bool
	// Arguments adds to those of the provider block, by their own names. "insecure" is there only if it is named here.
	Arguments map[string]Argument
	// Locals are further arguments, for a hook to act on.
	Locals []Attribute
	// Headers go with every request.
	Headers map[string]string
	// Auth lists the ways to authenticate, the preferred one first.
	Auth []Scheme
	// Routes lists the calls that go to one of the Servers, or take other credentials than most. Takes is what most take.
	Routes []Route
	Takes  []string
	// Check is a read that needs credentials. It tells an object that is gone
	// from an endpoint or a credential that makes everything look gone.
	Check *Call

	// Resources each give a resource and, if they can be read, a data source.
	Resources   []*Resource
	DataSources []*DataSource
	// Ephemerals are opened by their Create, and closed by their Delete if they have one. Actions have a Create alone.
	Ephemerals, Actions []*Resource
}

// Setting is a string argument of the provider block.
type Setting struct {
	Name string
	// Wire is the name of the server variable, when it is not Name.
	Wire    string
	Default string
	Enum    []string
	Doc     string
}

// Scheme is one way to authenticate.
type Scheme struct {
	Kind SchemeKind

	// Setting is the provider argument that holds a Token's value.
	Setting string
	// In and Name say where a Token goes, and Prefix what stands before it.
	In     Location
	Name   string
	Prefix string

	// TokenURL, or else DiscoveryURL, and Scopes are OAuth2's defaults.
	TokenURL     string
	DiscoveryURL string
	Scopes       []string
	// RefreshURL, if set, takes the refresh tokens.
	RefreshURL string
	// ClientOnly is set where a username and a password are for other calls, and never for the password grant.
	ClientOnly bool

	Reach Reach
	Doc   string
}

// SchemeKind is a family of authentication schemes.
type SchemeKind int

const (
	// Token is a fixed secret: a bearer token or an API key.
	Token SchemeKind = iota
	// Basic is a username and a password.
	Basic
	// OAuth2 gets its tokens by client credentials, password or refresh token.
	OAuth2
	// Digest is a username and a password that answer the server's challenge.
	Digest
)
