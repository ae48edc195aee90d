package lifecycle

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
)

func TestAFlagThatIsNoLongerConfiguredIsNotSwitchedUnseen(t *testing.T) {
	d := newDepot(t, "PATCH", mergesDeep, optional("cooled", api.Bool, 0))
	d.crate.Update = []api.Call{
		{Method: "PUT", Path: "/crates/{id}/disable", Only: []string{"cooled"}, When: api.WhenCleared},
		{Method: "PUT", Path: "/crates/{id}/enable", Only: []string{"cooled"}, When: api.WhenSet},
	}
	d.apply(`{"cooled": true}`)
	d.fail(`{}`, "cannot reset cooled")
	if len(d.sent) > 0 {
		t.Errorf("%d calls were made", len(d.sent))
	}
}
