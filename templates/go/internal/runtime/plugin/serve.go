package plugin

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
)

// Serve runs the provider until Terraform is done with it. When debugging it runs on its own, for a debugger.
func Serve(declared *api.Provider, hooks *hook.Provider, version, address string, debugging bool) error {
	// A large provider would spend half of its start collecting garbage while it builds its schemas.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	return providerserver.Serve(context.Background(), New(declared, hooks, version), providerserver.ServeOpts{Address: address, Debug: debugging})
}
