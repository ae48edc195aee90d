package engine

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestAListOfOneHoldsTheObjectOnlyWhileItIsOne(t *testing.T) {
	attributes := []api.Attribute{{Name: "id", Type: api.String, Is: api.Output}}
	ours, theirs := value.Object{"id": "ours"}, value.Object{"id": "theirs"}
	for _, test := range []struct {
		place string
		body  any
		found bool
	}{
		{"media/0", value.Object{"media": []any{ours}}, true},
		{"media/0", value.Object{"media": []any{theirs, ours}}, false},
		{"0", []any{ours}, true},
		{"0", []any{theirs, ours}, false},
	} {
		if document, found := objectIn(test.body, &api.Call{Unwrap: test.place}, attributes); found != test.found {
			t.Errorf("objectIn(%v) at %q gave %v, %t", test.body, test.place, document, found)
		}
	}
}
