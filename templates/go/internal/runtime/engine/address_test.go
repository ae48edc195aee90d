package engine

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
)

func TestAPathWhoseParameterIsNoAttributeGivesNoAddress(t *testing.T) {
	result := &api.Resource{Attributes: []api.Attribute{{Name: "text", Is: api.Output}}}
	if address := AddressAt(result, "/licenses/{name}", "/licenses/mit"); address != nil {
		t.Errorf("got %v", address)
	}
}
