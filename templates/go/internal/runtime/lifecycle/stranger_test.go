package lifecycle

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestCreateWhoseKeyLeadsToAnotherObject(t *testing.T) {
	const key, echo = `{"id": "7"}`, `{"id": "7", "name": "rex", "phone": "020 7946"}`
	for name, c := range map[string]struct {
		answer, read string
		isStranger   bool
	}{
		"another name and key":               {echo, `{"id": "31", "name": "fido", "phone": "020 7946"}`, true},
		"an answer with only the key":        {key, `{"id": "31", "name": "fido", "phone": "020 7946"}`, true},
		"a read with no key":                 {echo, `{"name": "fido", "phone": "020 7946"}`, true},
		"a longer name than the answer's":    {echo, `{"id": "31", "name": "rex junior"}`, true},
		"no name, another key and text":      {key, `{"id": "31", "phone": "555 0100"}`, true},
		"a key that only ends as the new":    {key, `{"id": "17", "name": "fido"}`, true},
		"a name of the server's, same key":   {echo, `{"id": "7", "name": "fido"}`, false},
		"a name that the answer has too":     {`{"id": "7", "name": "fido"}`, `{"id": "31", "name": "fido"}`, false},
		"the key in its long form":           {echo, `{"id": "urn:dog:7", "name": "fido"}`, false},
		"another key with the name":          {echo, `{"id": "31", "name": "Rex", "phone": "+44207946"}`, false},
		"a name that was made unique":        {key, `{"id": "5f1c", "name": "rex (2)"}`, false},
		"a name that is not there yet":       {echo, `{"name": ""}`, false},
		"another name, and nothing else":     {key, `{"name": "fido"}`, false},
		"no name or key, a text in new form": {echo, `{"phone": "+44207946"}`, false},
	} {
		stub.Run(t, name, func(t *testing.T) {
			k := newKennel(t, "id")
			k.dog.Attributes = append(k.dog.Attributes,
				api.Attribute{Name: "phone", Is: api.Required}, api.Attribute{Name: "collar", Is: api.Optional | api.UpdateOnly | api.NeverRead})
			k.answer("POST "+dogs, 201, c.answer)
			k.answer("GET "+dogs+"/7", 200, c.read)
			k.answer("PATCH "+dogs+"/7", 200, c.read)
			config := value.Object{"yard": "north", "name": "rex", "phone": "020 7946", "collar": "red"}
			state, err := k.run().Create(t.Context(), config, value.Merge(config, value.Object{"id": value.Unknown}))
			if isWritten := slices.Contains(k.writes, "PATCH "+dogs+"/7"); isWritten == c.isStranger || (state["id"] == nil) != c.isStranger {
				t.Fatalf("the create gave %v and the state %v, after %v", err, state, k.writes)
			}
			if !c.isStranger {
				return
			}
			k.expectError(err, "leads to another object")
			// The list is empty, and yet the placeholder stays: the object is known to exist.
			_, err = k.run().Refresh(t.Context(), state)
			if k.expectError(err, "state rm kennel_dog.NAME"); strings.Contains(err.Error(), "north/7") {
				t.Errorf("the next plan names the wrong key: %v", err)
			}
			k.expectError(k.run().Delete(t.Context(), state), "leads to another object")
		})
	}
}
