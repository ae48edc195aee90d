package snapshot

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestWhatIsHiddenAndWhatCouldDropIt(t *testing.T) {
	text := func(name string, is api.Trait) api.Attribute { return api.Attribute{Name: name, Is: api.Optional | is} }
	relay := api.Attribute{Name: "relay", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{text("pin", api.NeverRead)}}
	options := api.Attribute{Name: "options", Type: api.Map, Is: api.Optional, Elem: &api.Attribute{}}
	put, patch, merge := api.Call{Method: "PUT"}, api.Call{Method: "PATCH"}, api.Call{Method: "PATCH", Body: api.MergePatch}
	for name, test := range map[string]struct {
		attribute         api.Attribute
		document          string
		update            api.Call
		isHidden, isRisky bool
	}{
		"a plain field":                 {text("motto", 0), `{"motto": "hello"}`, put, false, false},
		"write-only, with a PUT":        {text("pin", api.NeverRead), `{}`, put, true, true},
		"write-only, with a PATCH":      {text("pin", api.NeverRead), `{}`, patch, true, false},
		"cleared if it is omitted":      {text("pin", api.NeverRead|api.ClearedIfOmitted), `{}`, patch, true, true},
		"a secret that is shown":        {text("pin", api.Sensitive), `{"pin": "s3cret"}`, patch, true, false},
		"a mask that the spec lacks":    {text("motto", 0), `{"motto": "hello", "pin": "****"}`, put, false, true},
		"a password in a URL":           {text("proxy", 0), `{"proxy": "http://me:s3cret@host"}`, patch, true, false},
		"inside an object":              {relay, `{"relay": {}}`, patch, true, true},
		"inside an object that merges":  {relay, `{"relay": {}}`, merge, true, false},
		"a secret's key in a map":       {options, `{"options": {"clientSecret": "s3cret"}}`, patch, true, true},
		"a map with no such key at all": {options, `{"options": {"mode": "fast"}}`, put, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := &api.Resource{Kind: api.Singleton, Update: []api.Call{test.update}, Attributes: []api.Attribute{test.attribute}}
			document, _ := value.Parse(test.document)
			s := of(r, nil, value.Fields(document), document)
			if slices.Contains(s.Hidden, test.attribute.Name) != test.isHidden || strings.Contains(value.JSON(s), "s3cret") {
				t.Error(value.JSON(s))
			}
			if said := risk(r, s.Hidden, document); (said != "") != test.isRisky {
				t.Errorf("the risk is %q", said)
			}
		})
	}
}
