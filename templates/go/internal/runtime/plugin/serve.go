package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
)

// Serve runs the provider until Terraform is done with it. With debug it runs on its own, for a debugger.
func Serve(declared *api.Provider, hooks *hook.Provider, version, address string, debug bool) error {
	return providerserver.Serve(context.Background(), New(declared, hooks, version), providerserver.ServeOpts{Address: address, Debug: debug})
}
