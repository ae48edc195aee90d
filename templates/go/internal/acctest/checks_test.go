package acctest

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestADisagreementShowsNoSecret(t *testing.T) {
	s, _ := sweeperOf(t)
	r := &run{session: s.session, resource: s.provider.Resource("dog")}
	r.resource.Attributes = append(r.resource.Attributes, api.Attribute{Name: "pin", Is: api.Optional | api.Sensitive})
	err := r.agrees("the import", value.Object{"name": "rex", "pin": "quince-1"}, value.Object{"name": "", "pin": "quince-2"})
	stub.ExpectError(t, err, `the import has name as "", and not as "rex"`)
	if text := err.Error(); strings.Contains(text, "quince") || !strings.Contains(text, "pin") {
		t.Error(text)
	}
}
