package lifecycle

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestNotFoundIsConfirmed(t *testing.T) {
	const stays = "stays in state"
	type statuses = map[string]int
	noList := func(k *kennel) { k.dog.Lists = nil }
	noParent := func(k *kennel) { k.provider.DataSources = nil }
	noCheck := func(k *kennel) { k.provider.Check = nil }
	moved := func(k *kennel) { k.server.Endpoint += "/v9" }
	type arrangements = []func(*kennel)
	for name, test := range map[string]struct {
		arrange arrangements
		answers statuses
		fails   string
	}{
		"by the list":                    {nil, statuses{"/me": 403}, ""},
		"list refused":                   {nil, statuses{dogs: 403}, stays},
		"list hidden under a live yard":  {nil, statuses{dogs: 404}, stays},
		"list that needs more arguments": {nil, statuses{dogs: 400}, ""},
		"yard gone too":                  {nil, statuses{dogs: 404, "/yards/north": 404}, ""},
		"yard refused":                   {nil, statuses{dogs: 404, "/yards/north": 403}, stays},
		"list of yards missing":          {nil, statuses{dogs: 404, "/yards/north": 404, "/yards": 404}, stays},
		"by the yard":                    {arrangements{noList}, statuses{"/me": 403}, ""},
		"by the check":                   {arrangements{noList, noParent}, nil, ""},
		"check refused":                  {arrangements{noList, noParent}, statuses{"/me": 403}, stays},
		"list missing, and no check":     {arrangements{noParent, noCheck}, statuses{dogs: 404}, stays},
		"wrong endpoint":                 {arrangements{noCheck, moved}, nil, stays},
		"nothing to ask":                 {arrangements{noList, noParent, noCheck}, nil, ""},
		"nothing to ask, other endpoint": {arrangements{noList, noParent, noCheck, moved}, nil, "another endpoint"},
		"still listed":                   {arrangements{func(k *kennel) { k.answer("GET "+dogs, 200, `[{"id": "1"}]`) }}, nil, "still shows it"},
		"a web page":                     {arrangements{func(k *kennel) { k.answer("GET "+dogs, 200, "<html>") }}, nil, stays},
		"a list that ends short": {arrangements{(*kennel).readFromList, func(k *kennel) {
			k.answer("GET "+dogs, 200, `{"items": [{"id": "7"}], "total_count": 2}`)
		}}, nil, "could not be read to its end"},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKennel(t, "id")
			state := k.mustCreate("rex")
			clear(k.stored)
			for _, arrange := range test.arrange {
				arrange(k)
			}
			for path, status := range test.answers {
				k.answer("GET "+path, status, "")
			}
			refreshed, err := k.run().Refresh(k.briefly(), state)
			if k.expectError(err, test.fails); refreshed != nil {
				t.Error(refreshed)
			}
			if err := k.run().Delete(k.briefly(), state); (err != nil) != (test.fails != "") {
				t.Errorf("the delete gave %v", err)
			}
		})
	}
}

func TestDeleteIsFollowedByARead(t *testing.T) {
	const item = dogs + "/1"
	marks := func(mark value.Object) func(*kennel) {
		return func(k *kennel) {
			k.instead["DELETE "+item] = func(http.ResponseWriter, func(http.ResponseWriter)) { k.stored["1"] = value.Merge(k.stored["1"], mark) }
		}
	}
	for name, test := range map[string]struct {
		arrange func(*kennel)
		fails   string
	}{
		"removes nothing":     {marks(nil), "still there"},
		"says that it failed": {func(k *kennel) { k.answer("DELETE "+item, 200, `{"success": false, "errors": ["it bites"]}`) }, "it bites"},
		"never ends":          {marks(value.Object{"status": "deleting"}), "still there"},
		"marks it":            {marks(value.Object{"deleted_at": "2030-01-02T03:04:05Z"}), ""},
		"archives it": {func(k *kennel) {
			k.dog.Attributes = append(k.dog.Attributes, api.Attribute{Name: "state", Is: api.Output})
			marks(value.Object{"state": "archived"})(k)
		}, ""},
		"may always have been off":  {marks(value.Object{"enabled": false}), "still there"},
		"hides what is gone":        {func(k *kennel) { k.answer("GET "+item, 403, "") }, ""},
		"hides what is still there": {func(k *kennel) { marks(nil)(k); k.answer("GET "+item, 403, "") }, "still there"},
		"cannot be read":            {func(k *kennel) { k.answer("GET "+item, 502, "") }, "stays in state"},
		"shows a blank":             {func(k *kennel) { k.answer("GET "+item, 200, `{"name": ""}`) }, ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			k := newKennel(t, "id")
			state := k.mustCreate("rex")
			test.arrange(k)
			k.expectError(k.run().Delete(k.briefly(), state), test.fails)
		})
	}
}

func TestDeleteNeedsItsKeyOutsideThePath(t *testing.T) {
	k := newKennel(t, "id")
	k.dog.Delete = &api.Call{Method: "DELETE", Path: dogsPath, Params: []api.Param{{Name: "id", From: "id"}}}
	_, err := k.run().Engine.Write(t.Context(), k.dog, k.dog.Delete, value.Object{"yard": "north"}, engine.Payload{})
	if k.expectError(err, "id has no value"); len(k.writes) > 0 {
		t.Error(k.writes)
	}
}

func TestObjectWithNoDelete(t *testing.T) {
	for name, test := range map[string]struct {
		arrange func(*api.Resource)
		fails   string
	}{
		"is not forgotten":   {func(*api.Resource) {}, "cannot delete"},
		"says why":           {func(r *api.Resource) { r.WhyNoDelete = "It would empty the yard." }, "empty the yard"},
		"unless it may be":   {func(r *api.Resource) { r.OnDestroy = api.Forget }, ""},
		"or was there first": {func(r *api.Resource) { r.Kind = api.Singleton }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKennel(t, "id")
			state := k.mustCreate("rex")
			k.dog.Delete = nil
			test.arrange(k.dog)
			k.expectError(k.run().Delete(t.Context(), state), test.fails)
		})
	}
}

func TestDeleteAfterWhichTheReadIsRefused(t *testing.T) {
	for listStatus, fails := range map[int]string{200: "", 403: "stays in state"} {
		k := newKennel(t, "id")
		state := k.mustCreate("rex")
		k.answer("GET "+dogs+"/1", 403, "")
		k.answer("GET "+dogs, listStatus, "[]")
		k.expectError(k.run().Delete(k.briefly(), state), fails)
	}
}

func TestRedirectedDelete(t *testing.T) {
	const item = dogs + "/1"
	for name, test := range map[string]struct {
		works          bool
		status         int
		location       string
		fails, repeats string
	}{
		"done, see the list":        {true, 302, dogs, "", ""},
		"not done, sign in":         {false, 303, "/login", "redirect to /login", ""},
		"not done, moved":           {false, 301, "/v2" + item, "redirect to /v2", ""},
		"sent on":                   {false, 308, "/v2" + item, "", "/v2" + item},
		"sent on to its collection": {false, 307, "/v2" + dogs, "not follow", ""},
		"sent on to a sibling":      {false, 307, dogs + "/2", "not follow", ""},
		"sent on to another yard":   {false, 307, "/yards/south/dogs/1", "not follow", ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			k := newKennel(t, "id")
			state := k.mustCreate("rex")
			k.add(value.Object{"name": "fido"})
			k.divert("DELETE "+item, test.works, test.status, test.location)
			k.expectError(k.run().Delete(k.briefly(), state), test.fails)
			if repeats := strings.TrimPrefix(strings.Join(k.writes[1:], ""), "DELETE "); repeats != test.repeats || k.stored["2"] == nil {
				t.Errorf("%v left %v", k.writes, k.stored)
			}
		})
	}
}

func TestWriteWithNoKeyIsNotSentOnToItsParentElsewhere(t *testing.T) {
	for target, fails := range map[string]string{"/v2/rules": "not follow", "/v2/all": "not follow", "/v2/rules/feeding": ""} {
		k := newKennel(t, "id")
		k.dog.Kind, k.dog.Keys, k.dog.Read = api.Singleton, nil, nil
		k.dog.Delete = &api.Call{Method: "DELETE", Path: "/rules/feeding"}
		k.divert("DELETE /rules/feeding", false, 308, target)
		k.answer("DELETE "+target, 204, "")
		k.expectError(k.run().Delete(k.briefly(), value.Object{}), fails)
	}
}

func TestRedirectedReadTakesNoOtherObject(t *testing.T) {
	for name, test := range map[string]struct {
		location, fails string
		isThere, noList bool
	}{
		"to the list":                        {location: dogs},
		"to the list, which shows it":        {location: dogs, isThere: true, fails: "still shows it"},
		"to a list that is not declared":     {location: dogs, noList: true, fails: "collection or parent"},
		"to the one that it was merged into": {location: dogs + "/2", fails: "another id"},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKennel(t, "id")
			state := k.mustCreate("rex")
			k.add(value.Object{"name": "fido"})
			if !test.isThere {
				delete(k.stored, "1")
			}
			if test.noList {
				k.dog.Lists = nil
			}
			k.divert("GET "+dogs+"/1", false, 301, test.location)
			k.divert("DELETE "+dogs+"/1", false, 307, dogs+"/2")
			refreshed, err := k.run().Refresh(t.Context(), state)
			k.expectError(err, test.fails)
			if _ = k.run().Delete(k.briefly(), state); refreshed != nil || k.stored["2"] == nil {
				t.Errorf("state %v, and %v left %v", refreshed, k.writes, k.stored)
			}
		})
	}
}

func TestWriteFollowsARenamedObject(t *testing.T) {
	k := newKennel(t, "name")
	state := k.mustCreate("rex")
	k.stored = map[string]value.Object{"max": {"name": "max"}}
	k.divert("GET "+dogs+"/rex", false, 301, dogs+"/max")
	k.divert("DELETE "+dogs+"/rex", false, 307, dogs+"/max")
	if k.expectError(k.run().Delete(k.briefly(), state), ""); len(k.stored) > 0 {
		t.Error(k.stored)
	}
}

func TestRedirectWithNoReadNeedsAJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for job, fails := range map[string]string{`{"status": "done"}`: "", `{"status": "failed"}`: "failed", `{}`: "redirect to /jobs/5"} {
			k := newKennel(t, "id")
			state := k.mustCreate("rex")
			k.dog.Read = nil
			k.divert("DELETE "+dogs+"/1", true, 303, "/jobs/5")
			k.answer("GET /jobs/5", 200, job)
			k.expectError(k.run().Delete(k.briefly(), state), fails)
		}
	})
}
