package reconcile

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestWithGiven(t *testing.T) {
	attributes := []api.Attribute{{Name: "name", GivenAt: "metadata.name"}}
	config := value.Object{"metadata": value.Object{"name": "web"}}
	if got := WithGiven(attributes, config)["name"]; got != "web" || config["name"] != nil {
		t.Errorf("the copy has %v and the original %v", got, config["name"])
	}
	if got := WithGiven(attributes, value.Object{"metadata": value.Unknown})["name"]; !value.IsUnknown(got) {
		t.Errorf("a name in unknown metadata is %v", got)
	}
	if got := WithGiven(attributes, nil); got != nil {
		t.Errorf("no configuration became %v", got)
	}
}
