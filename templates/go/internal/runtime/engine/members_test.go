package engine

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestRemovingAMemberTakesNoOtherPrincipal(t *testing.T) {
	for _, test := range []struct {
		own, granted string
		isSame       bool
	}{
		{"user:Ann@Example.com", "user:ann@example.com", true},
		{"serviceAccount:BOT@example.com", "serviceAccount:bot@example.com", true},
		{"deleted:user:Ann@example.com?uid=1", "deleted:user:ann@example.com?uid=1", true},
		{"domain:Example.com", "domain:example.com", true},
		{"user:ann@example.com", "group:ann@example.com", false},
		{"user:ann@example.com", "deleted:user:ann@example.com?uid=1", false},
		{"principal://pools/p/subject/Ann", "principal://pools/p/subject/ann", false},
		{"principalSet://pools/p/group/Ops", "principalSet://pools/p/group/ops", false},
		{"deleted:principal://pools/p/subject/Ann", "deleted:principal://pools/p/subject/ann", false},
		{"allusers", "allUsers", false},
	} {
		r := grant(api.OneMember)
		e, server := start(t, r, `GET /policy -> 200 {"bindings": [{"role": "r", "members": ["`+test.granted+`"]}]}`, "PUT /policy -> 200 {}")
		_, err := e.Write(t.Context(), r, r.Delete, value.Object{"role": "r", "member": test.own}, Payload{})
		if stub.ExpectError(t, err, ""); (server.Writes() != "") != test.isSame {
			t.Errorf("removing %s from %s wrote %q", test.own, test.granted, server.Writes())
		}
	}
}
