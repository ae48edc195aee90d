package mock

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/testdata/stub"
)

func TestReloading(t *testing.T) {
	dir := t.TempDir()
	stub.ExpectError(t, os.CopyFS(dir, os.DirFS("testdata")), "")
	file := filepath.Join(dir, behaviourFile)
	original, err := os.ReadFile(file)
	stub.ExpectError(t, err, "")
	regenerate := func(pairs ...string) {
		stub.ExpectError(t, os.WriteFile(file, []byte(strings.NewReplacer(pairs...).Replace(string(original))), 0o600), "")
	}
	m, err := NewReloading(dir)
	stub.ExpectError(t, err, "")
	exchange(t, m, `POST /yards {"name": "north"} -> 201`)
	rex := exchange(t, m, `POST /yards/north/dogs {"name": "rex"} -> 201`).Header().Get("Location")

	regenerate(`"name": "dog"`, `"name": "hound"`)
	exchange(t, m, `GET `+rex+` -> 200 "rex"`)

	// The key is now a field that the create sends.
	regenerate(`{"name": "id", "returned": ["id"], "schema": {"type": "integer"}}`, `{"name": "id", "sent": ["name"]}`)
	exchange(t, m, `GET `+rex+` -> 404`)
	if place := exchange(t, m, `POST /yards/north/dogs {"name": "max"} -> 201`).Header().Get("Location"); place != "/yards/north/dogs/max" {
		t.Errorf("a new dog is at %s", place)
	}
	exchange(t, m, `POST /yards/north/dogs {"name": "rex"} -> 409`)

	regenerate(`"version": 1`, `"version": 1000`)
	exchange(t, m, `GET /yards/north/dogs -> 503 restart the mock`)

	regenerate(`{"role": "create", "operation": "addDog", "bindings": {"yard": "yard"}, "answers": true},`, ``)
	exchange(t, m, `GET /yards/north/dogs -> 200 []`)
	exchange(t, m, `POST /yards {"name": "north"} -> 409`)
}
