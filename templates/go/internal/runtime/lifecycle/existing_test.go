package lifecycle

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestCreateLeavesWhatExists(t *testing.T) {
	const imports = "terraform import kennel_dog.NAME 'north/rex'"
	for name, test := range map[string]struct {
		arrange func(k *kennel)
		fails   string
	}{
		"by its read":                {func(*kennel) {}, imports},
		"by its list":                {(*kennel).readFromList, imports},
		"with no read":               {func(k *kennel) { k.dog.Read = nil }, imports},
		"a hidden read":              {func(k *kennel) { k.answer("GET "+dogs+"/rex", 403, "") }, imports},
		"a failed read":              {func(k *kennel) { k.answer("GET "+dogs+"/rex", 502, "") }, "cannot tell whether"},
		"a hidden read with no list": {func(k *kennel) { k.dog.Lists = nil; k.answer("GET "+dogs+"/rex", 403, "") }, "cannot tell whether"},
		"import only":                {func(k *kennel) { clear(k.stored); k.dog.WhyNoCreate = "Its PUT only edits." }, imports},
		"nothing but a name": {func(k *kennel) {
			k.stored["rex"], k.dog.Lists = value.Object{"name": "rex", "coat": ""}, nil
		}, imports},
		"a link": {func(k *kennel) {
			k.dog.Kind, k.dog.Lists = api.Association, nil
			k.answer("GET "+dogs+"/rex", 204, "")
		}, imports},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKennel(t, "name")
			k.add(value.Object{"name": "rex", "coat": "long"})
			test.arrange(k)
			state, err := k.create("rex")
			if k.expectError(err, test.fails); state != nil || len(k.writes) > 0 {
				t.Errorf("state %v after %v", state, k.writes)
			}
		})
	}
}

func TestCreateWhereAllThatIsAbsentIsRefused(t *testing.T) {
	for name, test := range map[string]struct {
		method  string
		hasList bool
		fails   string
	}{
		"a POST goes on":              {"POST", false, ""},
		"a PUT goes on by the list":   {"PUT", true, ""},
		"a PUT with no list does not": {"PUT", false, "cannot tell whether"},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKennel(t, "name")
			k.absent, k.dog.Create[0].Method = 403, test.method
			if !test.hasList {
				k.dog.Lists = nil
			}
			_, err := k.create("rex")
			if k.expectError(err, test.fails); (len(k.writes) == 0) != (err != nil) {
				t.Error(k.writes)
			}
		})
	}
}

func TestConflictSaysHowToImport(t *testing.T) {
	k := newKennel(t, "id")
	k.answer("POST "+dogs, 409, `{"message": "the name is taken"}`)
	_, err := k.create("rex")
	k.expectError(err, "terraform import kennel_dog.NAME")
}

func TestCreateAdoptsWhenAskedTo(t *testing.T) {
	k := newKennel(t, "name")
	k.add(value.Object{"name": "rex", "coat": "long"})
	k.dog.AdoptExisting = true
	_, err := k.create("rex")
	if k.expectError(err, ""); k.stored["rex"]["coat"] != "short" || strings.Join(k.writes, ",") != "PATCH "+dogs+"/rex" {
		t.Errorf("%v after %v", k.stored, k.writes)
	}
}

func TestBlankOrDeletedObjectIsNoObstacle(t *testing.T) {
	for _, shown := range []string{`{"name": "rex", "coat": ""}`, `{"name": "rex", "coat": "long", "status": "deleted"}`} {
		k := newKennel(t, "name")
		k.instead["GET "+dogs+"/rex"] = func(w http.ResponseWriter, next func(http.ResponseWriter)) {
			if len(k.stored) == 0 {
				_, _ = w.Write([]byte(shown))
			} else {
				next(w)
			}
		}
		k.mustCreate("rex")
	}
}

func TestCreateAnsweredWithAnEarlierObject(t *testing.T) {
	t.Run("under a key that the server chose", func(t *testing.T) {
		k := newKennel(t, "id")
		k.answer("POST "+dogs, 200, value.JSON(k.add(value.Object{"name": "rex", "coat": "short"})))
		state, err := k.create("rex")
		if k.expectError(err, "import kennel_dog.NAME 'north/1'"); state != nil {
			t.Error(state)
		}
	})
	t.Run("with the status that says so, and no list", func(t *testing.T) {
		k := newKennel(t, "id")
		k.dog.Lists, k.dog.Create[0].Existed = nil, 200
		k.mustCreate("fido")
		k.answer("POST "+dogs, 200, value.JSON(k.add(value.Object{"name": "rex", "coat": "short"})))
		state, err := k.create("rex")
		if k.expectError(err, "import kennel_dog.NAME 'north/2'"); state != nil {
			t.Error(state)
		}
	})
	t.Run("under a name in another case", func(t *testing.T) {
		k := newKennel(t, "name")
		k.readFromList()
		k.add(value.Object{"name": "rex", "coat": "short"})
		k.answer("POST "+dogs, 204, "")
		state, err := k.create("Rex")
		if k.expectError(err, "import kennel_dog.NAME 'north/rex'"); state != nil {
			t.Error(state)
		}
	})
	t.Run("but not under a key that the run has freed", func(t *testing.T) {
		k := newKennel(t, "id")
		run := k.run()
		first, _ := k.createIn(run, "rex")
		k.expectError(run.Delete(t.Context(), first), "")
		k.serial = 0
		_, err := k.createIn(run, "fido")
		k.expectError(err, "")
	})
}

func TestObjectIsFoundInAListByTheServersKey(t *testing.T) {
	t.Run("and not by another's", func(t *testing.T) {
		k := newKennel(t, "name")
		k.readFromList()
		k.add(value.Object{"name": "rex", "coat": "short"})
		state := k.mustCreate("Rex")
		delete(k.stored, "Rex")
		if state, err := k.run().Refresh(t.Context(), state); state != nil || err != nil {
			t.Errorf("%v, error %v", state, err)
		}
	})
	t.Run("which it may have respelled", func(t *testing.T) {
		k := newKennel(t, "name")
		k.readFromList()
		k.instead["POST "+dogs] = func(http.ResponseWriter, func(http.ResponseWriter)) {
			k.add(value.Object{"name": "rex", "coat": "short"})
		}
		state := k.mustCreate("Rex")
		for _, isOld := range []bool{false, true} {
			if isOld {
				k.memory.FoundAt, k.memory.Endpoint = nil, ""
			}
			if state, err := k.run().Refresh(t.Context(), state); state["name"] != "Rex" || err != nil {
				t.Fatalf("%v, error %v", state, err)
			}
		}
		if k.expectError(k.run().Delete(t.Context(), state), ""); len(k.stored) > 0 {
			t.Error(k.stored)
		}
	})
}
