package lifecycle

import (
	"slices"
	"testing"

	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestCreateWithNoAnswer(t *testing.T) {
	const marker = "tainted placeholder"
	for name, test := range map[string]struct {
		key      string
		works    bool
		status   int
		location string
		unlisted bool
		// fails is what the create says, and then what the next refresh does.
		fails, then string
	}{
		"made":                     {"id", true, 504, "", false, marker, "import kennel_dog.NAME 'north/2'"},
		"not made":                 {"id", false, 504, "", false, marker, ""},
		"no list":                  {"id", false, 504, "", true, marker, "terraform state rm kennel_dog.NAME"},
		"made, with a known key":   {"name", true, 504, "", true, "", ""},
		"not made, with a key":     {"name", false, 504, "", true, marker, ""},
		"made, and no key told":    {"id", true, 201, "", false, marker, "'north/2'"},
		"made, see the list":       {"id", true, 302, dogs, false, "redirect to " + dogs, "'north/2'"},
		"made, see there":          {"id", true, 303, dogs + "/2", false, "", ""},
		"not made, sign in":        {"id", false, 303, "/login", false, "redirect to /login", ""},
		"not made, see this other": {"id", false, 303, dogs + "/1", false, marker, ""},
	} {
		stub.Run(t, name, func(t *testing.T) {
			k := newKennel(t, test.key)
			k.add(value.Object{"name": "rexford", "coat": "short"})
			if test.unlisted {
				k.dog.Lists = nil
			}
			k.divert("POST "+dogs, test.works, test.status, test.location)
			state, err := k.create("rex")
			if k.expectError(err, test.fails); state == nil || (k.memory.Unconfirmed != nil) != (err != nil) {
				t.Fatalf("state %v, marker %v", state, k.memory.Unconfirmed)
			}
			if err != nil {
				k.memory.Unconfirmed.At = 0
				refreshed, err := k.run().Refresh(k.briefly(), state)
				if k.expectError(err, test.then); refreshed != nil {
					t.Error(refreshed)
				}
				k.memory = &reconcile.Memory{}
				k.expectError(k.run().Delete(k.briefly(), state), test.then)
			}
			if len(k.stored) == 0 || slices.Contains(k.writes[1:], "POST "+dogs) || test.key == "id" && len(k.writes) > 1 {
				t.Error(k.writes)
			}
		})
	}
}

func TestResembles(t *testing.T) {
	attributes := newKennel(t, "id").dog.Attributes
	for _, test := range []struct {
		sent, listed value.Object
		want         bool
	}{
		{value.Object{"name": "Old Rex", "coat": "short"}, value.Object{"name": "old-rex", "coat": "long"}, true},
		{value.Object{"name": "rex"}, value.Object{"name": "rex.kennel.test."}, true},
		{value.Object{"name": "rex the third of north"}, value.Object{"name": "rex the third of"}, true},
		{value.Object{"name": "rex10"}, value.Object{"name": "rex1"}, false},
		{value.Object{"name": "rex", "coat": "short"}, value.Object{"coat": "long"}, false},
		{value.Object{"name": "rex", "coat": "short"}, value.Object{"id": "1"}, true},
	} {
		if resembles(attributes, test.sent, test.listed) != test.want {
			t.Errorf("%v and %v", test.sent, test.listed)
		}
	}
}
