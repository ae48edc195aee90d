package validate

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func problemsOf(config value.Object, attributes ...api.Attribute) string {
	var texts []string
	for _, problem := range Config(attributes, config) {
		if problem.Warning {
			problem.Text = "warning"
		}
		texts = append(texts, problem.Text)
	}
	return strings.Join(texts, "; ")
}

func TestValues(t *testing.T) {
	for _, test := range []struct {
		attribute       api.Attribute
		good, bad, want string
	}{
		{api.Attribute{Type: api.Integer}, `2.0`, `2.5`, "v must be a whole number"},
		{api.Attribute{Type: api.Integer, Max: "9007199254740992"}, `9007199254740992`, `9007199254740993`, "v must be at most 9007199254740992"},
		{api.Attribute{Type: api.Number, Is: api.AboveMin, Min: "0"}, `0.1`, `0`, "v must be more than 0"},
		{api.Attribute{Type: api.Number, Is: api.BelowMax, Max: "1"}, `0.9`, `1`, "v must be less than 1"},
		{api.Attribute{Max: "2"}, `"éé"`, `"abc"`, "v must be at most 2 characters long"},
		{api.Attribute{Pattern: "^a"}, `"ab"`, `"ba"`, "v must match the pattern ^a"},
		{api.Attribute{Pattern: "^(?!a)", Min: "1"}, `"a"`, `""`, "v must be at least 1 characters long"},
		{api.Attribute{Enum: []string{"on"}}, `"on"`, `"ON"`, "warning"},
		{api.Attribute{Enum: []string{"on"}, Is: api.StrictEnum, Compare: api.IgnoreCase}, `"ON"`, `"off"`, "v must be one of: on"},
		{api.Attribute{Type: api.JSON}, `"{}"`, `"{"`, "v must be JSON, such as jsonencode() gives"},
		{api.Attribute{Format: api.Time}, `"2030-01-02T03:04:05+01:00"`, `"2030-01-02"`, "v must be an RFC 3339 time, such as 2030-01-02T15:04:05Z"},
		{api.Attribute{Type: api.List, Elem: &api.Attribute{Max: "1"}}, `["a"]`, `["a", "bc"]`, "v[1] must be at most 1 characters long"},
	} {
		a := test.attribute
		a.Name, a.Is = "v", a.Is|api.Optional
		good, bad := problemsOf(stub.Object(`{"v": `+test.good+`}`), a), problemsOf(stub.Object(`{"v": `+test.bad+`}`), a)
		if unknown := problemsOf(value.Object{"v": value.Unknown}, a); good != "" || unknown != "" || bad != test.want {
			t.Errorf("%s gives %q, %s gives %q, and an unknown %q", test.good, good, test.bad, bad, unknown)
		}
	}
}

func TestUnknownElementsOfASetMayTurnOutToBeOne(t *testing.T) {
	for kind, want := range map[api.Type]string{api.Set: "", api.List: "v must have at most 1 elements"} {
		a := api.Attribute{Name: "v", Type: kind, Is: api.Optional, Max: "1", Elem: &api.Attribute{}}
		if got := problemsOf(value.Object{"v": []any{"a", value.Unknown}}, a); got != want {
			t.Errorf("got %q, and wanted %q", got, want)
		}
	}
}

func TestRelations(t *testing.T) {
	other := []string{"b"}
	for _, test := range []struct {
		first api.Attribute
		a, b  any
		want  string
	}{
		{api.Attribute{Conflicts: other}, "x", "y", "a cannot be set together with b"},
		{api.Attribute{Conflicts: other}, "x", value.Unknown, ""},
		{api.Attribute{RequiredWith: other}, "x", nil, "a needs b to be set too"},
		{api.Attribute{RequiredWith: other}, "x", value.Unknown, ""},
		{api.Attribute{ExactlyOneOf: other}, "x", "y", "the configuration needs exactly one of: a, b"},
		{api.Attribute{ExactlyOneOf: other}, nil, nil, "the configuration needs exactly one of: a, b"},
		{api.Attribute{ExactlyOneOf: other}, value.Unknown, value.Unknown, ""},
		{api.Attribute{AtLeastOneOf: other}, nil, nil, "the configuration needs at least one of: a, b"},
		{api.Attribute{AtLeastOneOf: other}, "x", "y", ""},
	} {
		test.first.Name, test.first.Is = "a", api.Optional
		if got := problemsOf(value.Object{"a": test.a, "b": test.b}, test.first, api.Attribute{Name: "b", Is: api.Optional}); got != test.want {
			t.Errorf("%v and %v give %q, and not %q", test.a, test.b, got, test.want)
		}
	}
}

func TestPruneLeavesAValidConfiguration(t *testing.T) {
	port := api.Attribute{Name: "port", Type: api.Integer, Is: api.Optional, Min: "1"}
	attributes := []api.Attribute{
		port,
		{Name: "name", Is: api.Required, Min: "1"},
		{Name: "mode", Is: api.Optional, Enum: []string{"fast"}},
		{Name: "url", Is: api.Optional, Conflicts: []string{"file"}},
		{Name: "file", Is: api.Optional},
		{Name: "scheme", Is: api.Optional, RequiredWith: []string{"port"}},
		{Name: "proxy", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{{Name: "host", Is: api.Required}, port}},
		{Name: "rules", Type: api.List, Is: api.Optional, Elem: &api.Attribute{Type: api.Object, Attributes: []api.Attribute{port}}},
	}
	for state, want := range map[string]string{
		`{"port": 0, "scheme": "tcp", "name": ""}`: `{"name": ""}`,
		`{"mode": ""}`:                          `{}`,
		`{"mode": "new"}`:                       `{"mode": "new"}`,
		`{"url": "", "file": "f"}`:              `{"file": "f"}`,
		`{"url": "u", "file": "f"}`:             `{"url": "u"}`,
		`{"proxy": {"port": 80}}`:               `{}`,
		`{"rules": [{"port": 0}, {"port": 1}]}`: `{"rules": [{}, {"port": 1}]}`,
	} {
		stub.ExpectJSON(t, Prune(attributes, stub.Object(state)), want)
	}
}
