package engine

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

const (
	walkers = `{"role": "walker", "members": ["ann", "bob"]}`
	feeders = `{"role": "feeder", "members": ["ann"]}`
	atNight = `{"role": "walker", "members": ["cy"], "condition": {"title": "night", "expression": "late"}}`
)

func grant(scope api.Scope) *api.Resource {
	set := api.Call{Method: "PUT", Path: "/policy", Body: api.JSONBody}
	return &api.Resource{
		Name: "grant", IAM: &api.IAM{Scope: scope}, Read: &api.Call{Method: "GET", Path: "/policy"}, Create: []api.Call{set}, Delete: &set,
		Attributes: []api.Attribute{{Name: "members", Type: api.List, Is: api.Optional, Elem: &api.Attribute{}}},
	}
}

func TestAGrantChangesOnlyItsOwnPartOfThePolicy(t *testing.T) {
	const nothingSent = ""
	for name, test := range map[string]struct {
		scope   api.Scope
		removes bool
		grant   string
		// want is the bindings that are written.
		want string
	}{
		"a member is added":     {api.OneMember, false, `{"role": "feeder", "member": "dee"}`, walkers + `, {"role": "feeder", "members": ["ann", "dee"]},` + atNight},
		"in a new role":         {api.OneMember, false, `{"role": "vet", "member": "dee"}`, walkers + "," + feeders + "," + atNight + `, {"role": "vet", "members": ["dee"]}`},
		"and not twice":         {api.OneMember, false, `{"role": "feeder", "member": "ANN"}`, nothingSent},
		"a member is removed":   {api.OneMember, true, `{"role": "walker", "member": "ann"}`, `{"role": "walker", "members": ["bob"]},` + feeders + "," + atNight},
		"with its empty role":   {api.OneMember, true, `{"role": "feeder", "member": "ann"}`, walkers + "," + atNight},
		"not under a condition": {api.OneMember, true, `{"role": "walker", "member": "cy"}`, nothingSent},
		"a role is set":         {api.OneRole, false, `{"role": "walker", "members": ["dee"]}`, `{"role": "walker", "members": ["dee"]},` + feeders + "," + atNight},
		"a role is removed":     {api.OneRole, true, `{"role": "walker"}`, feeders + "," + atNight},
		"the policy is set":     {api.WholePolicy, false, `{"bindings": [` + atNight + `]}`, atNight},
	} {
		t.Run(name, func(t *testing.T) {
			policy := func(bindings string) string {
				return `{"etag": "e1", "version": 3, "auditConfigs": [1], "bindings": [` + bindings + `]}`
			}
			r, at := grant(test.scope), stub.Object(test.grant)
			e, server := start(t, r, "GET /policy -> 200 "+policy(walkers+","+feeders+","+atNight), "PUT /policy -> 200 {}")
			call, payload := &r.Create[0], Payload{Document: at}
			if test.removes {
				call, payload = r.Delete, Payload{}
			}
			_, err := e.Write(t.Context(), r, call, at, payload)
			stub.ExpectError(t, err, "")
			want := test.want
			if want != nothingSent {
				want = "PUT /policy " + value.JSON(stub.Object(policy(want)))
			}
			if server.Writes() != want {
				t.Errorf("sent %s", server.Writes())
			}
		})
	}
}

func TestAGrantIsWrittenOnlyOverThePolicyThatWasRead(t *testing.T) {
	for name, test := range map[string]struct {
		script      script
		sent, fails string
	}{
		"another writer came first": {
			script{
				`GET /policy -> 200 {"etag": "e1"}`, `PUT /policy -> 409`,
				`GET /policy -> 200 {"etag": "e2", "bindings": [` + feeders + `]}`, `PUT /policy -> 200`,
			},
			`PUT /policy {"bindings":[{"members":["dee"],"role":"feeder"}],"etag":"e1"}` + "\n" +
				`PUT /policy {"bindings":[{"members":["ann","dee"],"role":"feeder"}],"etag":"e2"}`, "",
		},
		"some other answer": {script{`GET /policy -> 200 {"message": "busy"}`}, "", "not a policy"},
		"an empty answer":   {script{`GET /policy -> 200`}, "", "not a policy"},
		"a refused read":    {script{`GET /policy -> 403`}, "", "403"},
	} {
		t.Run(name, func(t *testing.T) {
			r := grant(api.OneMember)
			e, server := start(t, r, test.script...)
			_, err := e.Write(bounded(t), r, &r.Create[0], value.Object{"role": "feeder", "member": "dee"}, Payload{})
			if stub.ExpectError(t, err, test.fails); server.Writes() != test.sent {
				t.Errorf("sent %s", server.Writes())
			}
		})
	}
}

func TestReadAGrant(t *testing.T) {
	for at, want := range map[string]string{
		`{"role": "walker", "member": "BOB"}`:                            `{"members": ["ann", "bob"]}`,
		`{"role": "walker", "member": "cy", "condition_title": "night"}`: `{"members": ["cy"]}`,
		`{"role": "walker", "member": "cy"}`:                             gone,
		`{"role": "vet", "member": "ann"}`:                               gone,
	} {
		r := grant(api.OneMember)
		e, _ := start(t, r, `GET /policy -> 200 {"bindings": [`+walkers+","+atNight+`]}`)
		reading, err := e.Read(t.Context(), r, stub.Object(at))
		expectReading(t, reading, err, want)
	}
}
