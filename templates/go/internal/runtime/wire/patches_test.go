package wire

import (
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/random"
	"terraform-provider-template/internal/runtime/value"
)

// The patches are applied by a library that holds them to their RFCs.
func TestAPatchLeadsFromAnyObjectToAnyOther(t *testing.T) {
	random.Cases(t, func(r *random.Source) {
		attributes := r.Attributes(3)
		before, after := r.Values(attributes), r.Values(attributes)
		held := []byte(value.JSON(before))
		expectAfter := func(patch, result []byte, err error) {
			if got, _ := value.Parse(string(result)); err != nil || !value.Equal(got, after) {
				r.Fatalf("%s takes %s to %s, and not to %s (%v)", patch, held, result, value.JSON(after), err)
			}
		}

		body, _ := Marshal(api.MergePatch, MergePatch(before, after))
		result, err := jsonpatch.MergePatch(held, body)
		expectAfter(body, result, err)

		body, _ = Marshal(api.JSONPatch, JSONPatch(before, after, before))
		operations, err := jsonpatch.DecodePatch(body)
		if err == nil {
			result, err = operations.Apply(held)
		}
		expectAfter(body, result, err)
	})
}
