package plugin

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

func TestWriteOnlyValuesAreCutOutOfOutputs(t *testing.T) {
	r := &api.Resource{Attributes: []api.Attribute{{Name: "out", Type: api.Dynamic, Is: api.Output}}}
	s := &step{Object: &lifecycle.Object{Resource: r, Memory: &reconcile.Memory{}}}
	for name, c := range map[string]struct{ sent, prior, answer, want any }{
		"encoded":                     {"a/b c-1", nil, "x?k=a%2Fb+c-1&y", "x?k=(write-only)&y"},
		"also the user's name":        {"postgres", nil, "postgres://postgres:postgres@h", "postgres://postgres:(write-only)@h"},
		"another password":            {"pear-17", nil, "db://reader:fig-52@h", "db://reader:fig-52@h"},
		"another password, rotated":   {nil, "db://reader:fig-52@h", "db://reader:fig-53@h", "db://reader:fig-53@h"},
		"first seen in a refresh":     {nil, nil, "db://app:pear-17@h", "db://app:(write-only)@h"},
		"with new surroundings":       {nil, "a -p (write-only) -v", "bb -p pear 17 -q", "bb -p (write-only) -q"},
		"with no surroundings left":   {nil, "a -p (write-only) -v", "pear-17", "(write-only)"},
		"moved in a list":             {nil, []any{"k:(write-only)"}, []any{"k:pear-17", "k:pear-17"}, []any{"k:(write-only)", "k:(write-only)"}},
		"beside text that only looks": {nil, []any{"k:(write-only)", "k:on"}, []any{"k:pear-17", "k:on"}, []any{"k:(write-only)", "k:on"}},
	} {
		secrets := only(value.Object{"password": c.sent}, func(string) bool { return c.sent != nil })
		got := s.withoutWriteOnly(value.Object{"out": c.answer}, value.Object{"out": c.prior}, secrets, c.sent != nil)
		if !value.Equal(got["out"], c.want) {
			t.Errorf("%s: %v", name, got["out"])
		}
	}
}
