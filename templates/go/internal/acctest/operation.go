package acctest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfversion"

	"terraform-provider-template/internal/mock"
)

// Operation is an action or an ephemeral resource. It is tested on the mock alone, since its effects are not known.
type Operation struct {
	// Config makes its parents, and then sets it off.
	Config string
	// Calls are the operations that it has to make, as the spec keys them.
	Calls    []string
	IsAction bool
}

// RunOperation tests an operation, if the CLI has its kind.
func (s Suite) RunOperation(t *testing.T, o Operation) {
	t.Helper()
	if isLive() {
		t.Skip("skipped: it is tested on the mock alone")
	}
	t.Parallel()
	least := tfversion.Version1_11_0
	if o.IsAction {
		least = tfversion.Version1_14_0
	}
	r := s.start(t, Case{Parents: o.Config}, nil)
	resource.UnitTest(t, resource.TestCase{
		TerraformVersionChecks:   []tfversion.TerraformVersionCheck{tfversion.SkipBelow(least)},
		ProtoV6ProviderFactories: r.factories(),
		Steps: []resource.TestStep{{Config: r.config(""), Check: func(*terraform.State) error {
			for _, call := range o.Calls {
				if !slices.ContainsFunc(r.server.Exchanges(), func(e mock.Exchange) bool { return e.Operation == call && e.Status < 300 }) {
					return fmt.Errorf("%s was not called", call)
				}
			}
			return nil
		}}},
	})
}
