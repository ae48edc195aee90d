package upgrade

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func field(name string, kind api.Type, fields ...api.Attribute) api.Attribute {
	return api.Attribute{Name: name, Type: kind, Is: api.Optional, Attributes: fields}
}

func many(name string, kind, of api.Type, fields ...api.Attribute) api.Attribute {
	return api.Attribute{Name: name, Type: kind, Is: api.Optional, Elem: &api.Attribute{Type: of, Attributes: fields}}
}

// steps makes one version of each move, which is written as "from to".
func steps(moves ...string) []api.Upgrade {
	var upgrades []api.Upgrade
	for _, move := range moves {
		from, to, _ := strings.Cut(move, " ")
		upgrades = append(upgrades, api.Upgrade{Moves: []api.Move{{From: from, To: to}}})
	}
	return upgrades
}

func TestAValueGetsItsNewType(t *testing.T) {
	const refused = ""
	for name, test := range map[string]struct {
		now          api.Attribute
		stored, want string
	}{
		"a number becomes text":                 {field("v", api.String), `9007199254740993`, `"9007199254740993"`},
		"text becomes a number":                 {field("v", api.Integer), `"9007199254740993"`, `9007199254740993`},
		"text becomes a boolean":                {field("v", api.Bool), `"false"`, `false`},
		"empty text is no number":               {field("v", api.Integer), `""`, `null`},
		"empty text stays text":                 {field("v", api.String), `""`, `""`},
		"one value becomes a list":              {many("v", api.List, api.String), `7`, `["7"]`},
		"null does not":                         {many("v", api.List, api.String), `null`, `null`},
		"an empty list stays one":               {many("v", api.Set, api.String), `[]`, `[]`},
		"a list keeps its repeats":              {many("v", api.List, api.String), `["b", "a", "b"]`, `["b", "a", "b"]`},
		"a set has none":                        {many("v", api.Set, api.Integer), `["1", 2, 1]`, `[1, 2]`},
		"each value of a map":                   {many("v", api.Map, api.Integer), `{"a.b": "1"}`, `{"a.b": 1}`},
		"an object loses a removed field":       {field("v", api.Object, field("port", api.String)), `{"port": 80, "old": 1}`, `{"port": "80"}`},
		"an object becomes JSON":                {field("v", api.JSON), `{"b": [1], "a": "<"}`, `"{\"a\":\"<\",\"b\":[1]}"`},
		"JSON stays as it is":                   {field("v", api.JSON), `"{ \"a\": 1 }"`, `"{ \"a\": 1 }"`},
		"a dynamic value is unwrapped":          {field("v", api.Dynamic), `{"type": ["object", {"a": "number"}], "value": {"a": 1}}`, `{"a": 1}`},
		"so is one in an object":                {field("v", api.Object, field("d", api.Dynamic)), `{"d": {"type": "bool", "value": true}}`, `{"d": true}`},
		"an object with a type becomes dynamic": {field("v", api.Dynamic), `{"type": "string", "at": "noon"}`, `{"type": "string", "at": "noon"}`},
		"and one with a type and a value":       {field("v", api.Dynamic), `{"type": "A", "value": "10.0.0.1"}`, `{"type": "A", "value": "10.0.0.1"}`},
		"a list of one becomes its object":      {field("v", api.Object, field("a", api.Bool)), `[{"a": true}]`, `{"a": true}`},
		"no block becomes null":                 {field("v", api.Object), `[]`, `null`},
		"a list becomes dynamic":                {field("v", api.Dynamic), `[1]`, `[1]`},

		"a word is no number":      {field("v", api.Integer), `"large"`, refused},
		"a fraction is not cut":    {field("v", api.Integer), `1.5`, refused},
		"a list is not cut":        {field("v", api.String), `["a", "b"]`, refused},
		"text is no object":        {field("v", api.Object), `"a"`, refused},
		"one element does not fit": {many("v", api.List, api.Integer), `["1", "x"]`, refused},
		"one entry does not fit":   {many("v", api.Map, api.Bool), `{"a": "x"}`, refused},

		"an output waits for the refresh": {api.Attribute{Name: "v", Type: api.Integer, Is: api.Output}, `"x"`, `null`},
		"unless no read has it":           {api.Attribute{Name: "v", Type: api.Integer, Is: api.Output | api.NeverRead}, `"x"`, refused},
	} {
		t.Run(name, func(t *testing.T) {
			r := &api.Resource{Upgrades: []api.Upgrade{{}}, Attributes: []api.Attribute{test.now}}
			state, err := State(r, 0, stub.Object(`{"v": `+test.stored+`}`), nil)
			if test.want == refused {
				stub.ExpectError(t, err, "the stored value of v does not fit")
				return
			}
			stub.ExpectError(t, err, "")
			stub.ExpectJSON(t, state["v"], test.want)
		})
	}
}

func TestAValueMoves(t *testing.T) {
	port := field("port", api.Integer)
	attributes := []api.Attribute{
		port, field("net", api.Object, port, field("host", api.String)),
		many("rules", api.List, api.Object, port), many("zones", api.Map, api.Object, port),
	}
	for name, test := range map[string]struct {
		upgrades     []api.Upgrade
		version      int64
		stored, want string
	}{
		"to a new name":            {steps("p port"), 0, `{"p": 1}`, `{"port": 1}`},
		"into an object":           {steps("p net.port"), 0, `{"p": 1, "net": {"host": "h"}}`, `{"net": {"host": "h", "port": 1}}`},
		"out of an object":         {steps("net.port port"), 0, `{"net": {"host": "h", "port": 1}}`, `{"port": 1, "net": {"host": "h"}}`},
		"in each element":          {steps("rules.p rules.port"), 0, `{"rules": [{"p": 1}, null, {"p": 2}]}`, `{"rules": [{"port": 1}, null, {"port": 2}]}`},
		"under each key":           {steps("zones.*.p zones.*.port"), 0, `{"zones": {"a/b": {"p": 1}}}`, `{"zones": {"a/b": {"port": 1}}}`},
		"never over another":       {steps("p port"), 0, `{"p": 1, "port": 2}`, `{"port": 2}`},
		"null makes no object":     {steps("p net.port"), 0, `{"p": null}`, `{}`},
		"through every version":    {steps("a b", "b port"), 0, `{"a": 1}`, `{"port": 1}`},
		"from its own version on":  {steps("port net.port", "p port"), 1, `{"port": 1}`, `{"port": 1}`},
		"nowhere if it is today's": {steps("port net.port"), 1, `{"port": 1}`, `{"port": 1}`},
	} {
		t.Run(name, func(t *testing.T) {
			state, err := State(&api.Resource{Upgrades: test.upgrades, Attributes: attributes}, test.version, stub.Object(test.stored), nil)
			stub.ExpectError(t, err, "")
			stub.ExpectJSON(t, state, test.want)
		})
	}
}

func TestHooks(t *testing.T) {
	r := &api.Resource{Upgrades: steps("a b", "b size"), Attributes: []api.Attribute{field("size", api.Integer)}}
	r.Upgrades[1].ByHook = true
	upgrade := func(hooks ...Hook) (value.Object, error) { return State(r, 0, value.Object{"a": "large"}, hooks) }

	_, err := upgrade()
	stub.ExpectError(t, err, "version 1 can be upgraded only by a hook")
	_, err = upgrade(func(int64, value.Object) error { return errors.New("no such size") })
	stub.ExpectError(t, err, "no such size")

	var seen []string
	state, err := upgrade(func(version int64, state value.Object) error {
		if seen = append(seen, fmt.Sprint(version, value.Names(state))); version == 1 {
			state["b"] = "3"
		}
		return nil
	})
	stub.ExpectError(t, err, "")
	stub.ExpectJSON(t, state, `{"size": 3}`)
	if !slices.Equal(seen, []string{"0 [a]", "1 [b]"}) {
		t.Errorf("a hook has to see each version under its own names, and saw %v", seen)
	}
}

func TestPrivateStateFollows(t *testing.T) {
	port := field("port", api.Integer)
	attributes := []api.Attribute{
		port, field("p_max", api.Integer), field("net", api.Object, port), many("rules", api.List, api.Object, port), field("extra", api.Dynamic),
	}
	for name, test := range map[string]struct{ move, stored, want string }{
		"a record, with its types": {
			"p port", `{"configured": {"p": {"sent": "1", "before": "2", "has_before": true}}}`,
			`{"configured": {"port": {"sent": 1, "before": 2, "has_before": true}}}`,
		},
		"the records below an object": {"lan net", `{"configured": {"lan.port": {"sent": 1}}}`, `{"configured": {"net.port": {"sent": 1}}}`},
		"not a longer name":           {"p port", `{"configured": {"p_max": {"sent": 1}}}`, `{"configured": {"p_max": {"sent": 1}}}`},
		"within a collection": {
			"rules.p rules.port", `{"configured": {"rules": {"sent": [{"p": 1}], "before": [{"p": 2}]}}}`,
			`{"configured": {"rules": {"sent": [{"port": 1}], "before": [{"port": 2}]}}}`,
		},
		"no record of what is gone":     {"p port", `{"configured": {"old": {"sent": 1}}}`, `{}`},
		"no value that does not fit":    {"p port", `{"configured": {"p": {"sent": 1, "before": "x", "has_before": true}}}`, `{"configured": {"port": {}}}`},
		"what only the create returned": {"p port", `{"create_only": ["p"]}`, `{"create_only": ["port"]}`},
		"a write-only secret":           {"p port", `{"write_only": ["p"]}`, `{"write_only": ["port"]}`},
		"a dynamic value, which has no wrapper here": {
			"p extra", `{"configured": {"p": {"sent": {"type": "string", "value": "a"}}}}`, `{"configured": {"extra": {"sent": {"type": "string", "value": "a"}}}}`,
		},
		"what it was made with": {"p port", `{"made_with": {"p": "ab"}, "overruled": ["p"]}`, `{"made_with": {"port": "ab"}, "overruled": ["port"]}`},
		"where it was found":    {"p port", `{"found_at": {"p": 1}}`, `{"found_at": {"port": 1}}`},
		"only once":             {"port net.port", `{"schema": 1, "create_only": ["port"]}`, `{"create_only": ["port"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			memory, err := reconcile.ParseMemory([]byte(value.JSON(value.Merge(stub.Object(test.stored), stub.Object(`{"version": 2}`)))))
			stub.ExpectError(t, err, "")
			Memory(&api.Resource{Upgrades: steps(test.move), Attributes: attributes}, memory)
			stub.ExpectJSON(t, memory, value.JSON(value.Merge(stub.Object(test.want), stub.Object(`{"version": 2, "schema": 1}`))))
		})
	}
}
