package plugin

import (
	"context"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/freeform"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

// Serve runs the provider until Terraform is done with it. When debugging it runs on its own, for a debugger.
func Serve(declared *api.Provider, hooks *hook.Provider, version, address string, debugging bool) error {
	return Listen(address, debugging, func() tfprotov6.ProviderServer { return newServer(declared, hooks, version) })
}

// Listen is Serve for any server.
func Listen(address string, debugging bool, start func() tfprotov6.ProviderServer) error {
	var options []tf6server.ServeOpt
	if debugging {
		options = append(options, tf6server.WithManagedDebug())
	}
	return tf6server.Serve(address, start, options...)
}

// NewServer returns the provider's side of the protocol, for a test or a mux to serve.
func NewServer(declared *api.Provider, hooks *hook.Provider, version string) tfprotov6.ProviderServer {
	return newServer(declared, hooks, version)
}

func newServer(declared *api.Provider, hooks *hook.Provider, version string) server {
	p := &declaredProvider{declared: declared, hooks: hooks, version: version}
	return server{providerserver.NewProtocol6(p)().(frameworkServer), p, &sync.Map{}}
}

// frameworkServer is all that the framework serves. The protocol finds the later parts by interface.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// server is the framework's, which has no way to change a stored state of the current version.
type server struct {
	frameworkServer
	provider *declaredProvider
	// stateTypes holds what stateType has worked out, by the name of the resource.
	stateTypes *sync.Map
}

func (s server) stateType(ctx context.Context, declared *api.Resource, hooks hooks) tftypes.Type {
	known, ok := s.stateTypes.Load(declared.Name)
	if !ok {
		var described resource.SchemaResponse
		s.provider.newResource(declared, hooks).Schema(ctx, resource.SchemaRequest{}, &described)
		known, _ = s.stateTypes.LoadOrStore(declared.Name, described.Schema.Type().TerraformType(ctx))
	}
	return known.(tftypes.Type)
}

// UpgradeResourceState moves secrets out of plain attributes before Terraform compares that state with any other, and prints it.
func (s server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp, err := s.frameworkServer.UpgradeResourceState(ctx, req)
	if err != nil || resp.UpgradedState == nil {
		return resp, err
	}
	for declared, hooks := range s.provider.served {
		if declared.Name != strings.TrimPrefix(req.TypeName, s.provider.declared.Name+"_") {
			continue
		}
		objectType := s.stateType(ctx, declared, hooks)
		raw, err := resp.UpgradedState.Unmarshal(objectType)
		if err != nil {
			return nil, err
		}
		stored := tfvalue.Values(declared.Attributes, raw)
		state := withSecretsApart(withoutAliases(declared.Attributes), folded(declared.Attributes, stored))
		state = mirrored(declared.Attributes, withoutPasswords(declared, state, freeform.SecretValues(declared.Attributes) != nil))
		if !value.Equal(state, stored) {
			upgraded, err := tfprotov6.NewDynamicValue(objectType, tfvalue.Raw(declared.Attributes, objectType, state, raw))
			resp.UpgradedState = &upgraded
			return resp, err
		}
	}
	return resp, nil
}
