package lifecycle

import (
	"slices"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestCreateWhoseKeyLeadsToAnotherObject(t *testing.T) {
	const ours = `{"id": "7", "name": "rex", "coat": "short"}`
	for name, c := range map[string]struct {
		answer, read string
		isStranger   bool
	}{
		"another name and key":                {ours, `{"id": "31", "name": "fido", "coat": "short"}`, true},
		"an answer with only the key":         {`{"id": "7"}`, `{"id": "31", "name": "fido", "coat": "long"}`, true},
		"a read with no key":                  {ours, `{"name": "fido", "coat": "long"}`, true},
		"a name of the server's, same key":    {ours, `{"id": "7", "name": "fido"}`, false},
		"a name that the answer has too":      {`{"id": "7", "name": "fido"}`, `{"id": "31", "name": "fido"}`, false},
		"the key in its long form":            {`{"id": "7"}`, `{"id": "dogs/7", "name": "fido"}`, false},
		"another key with the name":           {ours, `{"id": "31", "name": "Rex"}`, false},
		"another name, and nothing else":      {`{"id": "7"}`, `{"name": "fido"}`, false},
		"another name beside a value of ours": {ours, `{"name": "fido", "coat": "short"}`, false},
	} {
		stub.Run(t, name, func(t *testing.T) {
			k := newKennel(t, "id")
			k.dog.Attributes = append(k.dog.Attributes, api.Attribute{Name: "collar", Is: api.Optional | api.UpdateOnly | api.NeverRead})
			k.answer("POST "+dogs, 201, c.answer)
			k.answer("GET "+dogs+"/7", 200, c.read)
			k.answer("PATCH "+dogs+"/7", 200, c.read)
			config := value.Object{"yard": "north", "name": "rex", "coat": "short", "collar": "red"}
			state, err := k.run().Create(t.Context(), config, value.Merge(config, value.Object{"id": value.Unknown}))
			if isWritten := slices.Contains(k.writes, "PATCH "+dogs+"/7"); isWritten == c.isStranger || (state["id"] == nil) != c.isStranger {
				t.Fatalf("the create gave %v and the state %v, after %v", err, state, k.writes)
			}
			if c.isStranger {
				k.expectError(err, "leads to another object")
			}
		})
	}
}
