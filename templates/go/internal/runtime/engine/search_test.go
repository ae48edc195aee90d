package engine

import (
	"slices"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestASearchNeedsOneOfItsOptionalKeys(t *testing.T) {
	keys := []string{"host", "ip"}
	r := &api.Resource{Keys: keys, Read: &api.Call{Match: keys}, Attributes: []api.Attribute{
		{Name: "host", Type: api.String, Is: api.Optional},
		{Name: "ip", Type: api.String, Is: api.Optional},
	}}
	element := value.Object{"host": "a"}
	if !matches(r.Attributes, element, element, value.Equal) || len(MissingKeys(r, element)) > 0 {
		t.Error("one key does not find its element")
	}
	if matches(r.Attributes, element, nil, value.Equal) || !slices.Equal(MissingKeys(r, nil), keys) {
		t.Error("no key at all finds an element")
	}
}
