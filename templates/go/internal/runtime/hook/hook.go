// Package hook is how ordinary Go changes a generated provider. A file of your own in
// internal/provider adds to the variable Hooks from an init function:
//
//	func init() {
//		Hooks.On("widget", hook.Resource{
//			Delete: func(ctx context.Context, step *hook.Step, next func() error) error {
//				step.Warn("Deleting a widget", "Its parts go with it.")
//				return next()
//			},
//		})
//	}
//
// Values are plain: nil, bool, string, json.Number, []any and map[string]any, under the
// attributes' names in Terraform. While planning, any of them may be value.Unknown.
package hook

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// Provider holds everything that is written by hand.
type Provider struct {
	// Transport wraps the round tripper that reaches the endpoint. It sees no request to another host.
	Transport func(http.RoundTripper) http.RoundTripper

	// Configure changes the provider block before it is read, as to turn a local argument into a token.
	Configure func(ctx context.Context, block value.Object) error

	// Resources, DataSources and Functions are served beside the generated ones. See ClientOf.
	Resources   []func() resource.Resource
	DataSources []func() datasource.DataSource
	Functions   []func() function.Function

	// ByResource holds what On was given.
	ByResource map[string][]Resource
	// OldState is set by generated code, in a provider that has taken over from another.
	OldState OldState
}

// OldState deals with what an earlier provider has stored for the resources that have a Predecessor.
type OldState interface {
	// Check fails for a state of a version before the Predecessor's that does not fit the resource.
	Check(r *api.Resource, version int64, stored value.Object) error
	// Around runs each step of an object.
	Around(object *lifecycle.Object, verb string) Around
}

// On adds hooks to the generated resource of that name, which is written without the provider's.
// The hooks that were added first are the outermost.
func (p *Provider) On(name string, hooks Resource) {
	if p.ByResource == nil {
		p.ByResource = map[string][]Resource{}
	}
	p.ByResource[name] = append(p.ByResource[name], hooks)
}

// Resource changes one generated resource. Every field is optional.
type Resource struct {
	// Attributes are added to the declared ones. One that is api.Local stays out of all requests and responses.
	Attributes []api.Attribute
	// Validate checks a configuration.
	Validate func(config value.Object) error

	// Request changes each request of the resource, and of its data source, before it is sent.
	Request func(ctx context.Context, request *transport.Request) error
	// Response changes each successful response before it is read.
	Response func(ctx context.Context, request *transport.Request, response *transport.Response) error

	// Plan sets Step.Plan and Step.Replace. The others set Step.State.
	Plan, Create, Read, Update, Delete Around
	// Calls run around single calls of an update, and the waits that follow them. A key is an operation as
	// tfsmith.yaml writes it, such as "POST /servers/{id}/resize". Step.State is the object before that call, and is only read.
	Calls map[string]Around

	// Upgrade changes the state that was stored under an older schema version, before the derived changes are made.
	Upgrade func(version int64, state value.Object) error
}

// Around runs in the place of a step. The step itself is next, which it may call first, last or never.
type Around func(ctx context.Context, step *Step, next func() error) error

// Step is one plan, create, read, update or delete.
type Step struct {
	// Config is the configuration. A read and a delete have none.
	Config value.Object
	// Prior is the state before the step. A create has none.
	Prior value.Object
	// Plan is the planned state, and Replace names the root attributes whose change needs a new object.
	Plan    value.Object
	Replace []string
	// State is what will be saved, even with an error. A read leaves it nil for an object that is gone.
	State value.Object

	// Client calls the API with the provider's settings.
	Client *transport.Client
	// Warn shows the user a warning.
	Warn func(summary, detail string)
}

// ClientOf gives a handwritten resource or data source the provider's client, from the
// ProviderData of its Configure. It is nil until the provider is configured.
func ClientOf(providerData any) *transport.Client {
	if session, ok := providerData.(*lifecycle.Session); ok {
		return session.Engine.Client
	}
	return nil
}
