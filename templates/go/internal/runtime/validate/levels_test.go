package validate

import (
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

var timetable = []api.Attribute{
	{Name: "cron", Is: api.Optional},
	{Name: "window", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{
		{Name: "day", Is: api.Optional, ExactlyOneOf: []string{"../cron"}},
		{Name: "hour", Is: api.Optional, RequiredWith: []string{"../place.zone"}},
	}},
	{Name: "place", Type: api.Object, Is: api.Optional, Attributes: []api.Attribute{{Name: "zone", Is: api.Optional}}},
	{Name: "paused", Type: api.Bool, Is: api.Optional, Conflicts: []string{"window.hour"}},
}

func textsOf(problems []Problem) string {
	var texts []string
	for _, problem := range problems {
		texts = append(texts, problem.Text)
	}
	return strings.Join(texts, "; ")
}

func TestRulesReachAcrossLevels(t *testing.T) {
	const one = "the configuration needs exactly one of: cron, window.day"
	for config, want := range map[string]string{
		`{"cron": "c"}`:                         "",
		`{"window": {"day": "d"}}`:              "",
		`{"cron": "c", "window": {}}`:           "",
		`{}`:                                    one,
		`{"window": {}}`:                        one,
		`{"cron": "c", "window": {"day": "d"}}`: one,
		`{"window": {"day": "d", "hour": "h"}}`: "window.hour needs place.zone to be set too",
		`{"cron": "c", "paused": false, "window": {"hour": "h"}, "place": {"zone": "z"}}`: "paused cannot be set together with window.hour",
	} {
		if got := textsOf(Config(timetable, stub.Object(config))); got != want {
			t.Errorf("%s gave %q", config, got)
		}
	}
	if got := textsOf(Config(timetable, value.Object{"window": value.Unknown})); got != "" {
		t.Errorf("an unknown object gave %q", got)
	}
}

func TestATwinOrAFormerNameSetsItsMember(t *testing.T) {
	attributes := []api.Attribute{
		{Name: "key", Is: api.Optional, ExactlyOneOf: []string{"pin", "phrase"}},
		{Name: "pin", Is: api.Optional, Conflicts: []string{"pin_wo"}}, {Name: "pin_wo", Is: api.Optional, TwinOf: "pin"},
		{Name: "phrase", Is: api.Optional}, {Name: "motto", Is: api.Optional, AliasOf: "phrase"},
	}
	for config, isValid := range map[string]bool{
		`{"pin_wo": "p"}`: true, `{"motto": "m"}`: true, `{"key": "k", "pin_wo": "p"}`: false, `{"key": "k", "motto": "m"}`: false, `{"pin": "p", "pin_wo": "p"}`: false,
	} {
		if got := textsOf(Config(attributes, stub.Object(config))); (got == "") != isValid {
			t.Errorf("%s gave %q", config, got)
		}
	}
}

func TestAnImportKeepsOneSideAcrossLevels(t *testing.T) {
	for _, state := range []string{`{"cron": "", "window": {"day": "d"}}`, `{"cron": "c", "paused": false, "window": {"day": "", "hour": "h"}}`} {
		if pruned := Prune(timetable, stub.Object(state)); len(Config(timetable, pruned)) > 0 || pruned["cron"] == "" || value.Dotted(pruned, "window.day") == "" {
			t.Errorf("%s became %s", state, value.JSON(pruned))
		}
	}
}
