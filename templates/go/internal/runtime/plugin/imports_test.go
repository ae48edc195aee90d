package plugin

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

var importBlock = regexp.MustCompile(`import \{\n  to = (.*)\n  id = (.*)\n\}\n\n`)

// printed gives each import block as "address id;".
func printed(t *testing.T, declared *api.Provider, script stub.Script, args string) (blocks, notes string, err error) {
	backend := stub.Listen(t, stub.Serve(t, script...))
	t.Setenv("SHED_ENDPOINT", backend.Endpoint)
	t.Setenv("SHED_MAX_RETRIES", "0")
	var out, told strings.Builder
	err = PrintImports(t.Context(), declared, &hook.Provider{Transport: backend.Wrap}, strings.Fields(args), &out, &told)
	return importBlock.ReplaceAllString(out.String(), "$1 $2;"), told.String(), err
}

func TestPrintImports(t *testing.T) {
	const tools = `shed_tool.north_saw "north/t1";shed_tool.north_axe "north/t2";`
	declared := racks()
	declared.Resources = append(declared.Resources, &api.Resource{Name: "note"})
	for args, test := range map[string]struct{ blocks, notes, fails string }{
		"":                {blocks: `shed_rack.north "north";shed_rack.south "south";` + tools},
		"shed_t*":         {blocks: tools},
		"rack=north":      {blocks: `shed_rack.north "north";shed_tool.saw "north/t1";shed_tool.axe "north/t2";`},
		"tool rack=south": {notes: "No shed_tool: GET /racks/{rack}/tools lists none."},
		"tool rack=west":  {notes: "Not listed: GET /racks/west/tools"},
		"bench":           {fails: `"bench" matches no resource`},
		"note":            {fails: "For shed_note, the API has no read"},
		"rack=":           {fails: "has no value"},
		"rock=north":      {fails: `"rock" is not a parent of these resources. Their parents are: rack`},
	} {
		t.Run(args, func(t *testing.T) {
			blocks, notes, err := printed(t, declared, stocked, args)
			stub.ExpectError(t, err, test.fails)
			if blocks != test.blocks || !strings.Contains(notes, test.notes) || test.notes == "" && notes != "" {
				t.Errorf("printed %s with the notes %q", blocks, notes)
			}
		})
	}

	_, _, err := printed(t, declared, stub.Script{`GET /racks -> 401`}, "")
	stub.ExpectError(t, err, "listing rack")
}

func TestEachImportBlockHasALabelOfItsOwnAndAnIDThatIsOnlyText(t *testing.T) {
	for list, want := range map[string]string{
		`{"id": "a", "name": "Band Saw!"}`:                       `shed_tool.band_saw "a";`,
		`{"id": "b", "name": "saw"}, {"id": "a", "name": "Saw"}`: `shed_tool.saw_b "b";shed_tool.saw_a "a";`,
		`{"id": "A"}, {"id": "a"}`:                               `shed_tool.a_a "A";shed_tool.a_a_2 "a";`,
		`{"id": "7"}`:                                            `shed_tool.tool_7 "7";`,
		`{"id": "鋸"}`:                                            `shed_tool.tool "鋸";`,
		`{"id": "${x}\"\b\\b", "name": "odd"}`:                   `shed_tool.odd "$${x}\"\u0008\\b";`,
	} {
		blocks, _, err := printed(t, newShed(t, toolName).provider, stub.Script{`GET /tools -> 200 [` + list + `]`}, "")
		if err != nil || blocks != want {
			t.Errorf("%s gives %s (%v)", list, blocks, err)
		}
	}
}

func TestQuery(t *testing.T) {
	const first, second = `{"name": "north/saw", "identity": {"rack": "north", "id": "t1"}}`, `{"name": "north/axe", "identity": {"rack": "north", "id": "t2"}}`
	for name, test := range map[string]struct {
		config        string
		limit         int64
		whole         bool
		want, warning string
	}{
		"lists the parents too": {config: `{}`, want: `[` + first + `, ` + second + `]`},
		"stops at the limit":    {config: `{}`, limit: 1, want: `[` + first + `]`},
		"reads each object, and leaves out one that has gone": {config: `{"rack": "north"}`, whole: true, want: `[{"name": "saw", "identity": {"rack": "north", "id": "t1"},
			"state": {"rack": "north", "id": "t1", "name": "saw", "motor": {"volts": 12}, "secret_values": {"motor.password": "quince-7"}}}]`},
		"says why there is none": {config: `{"rack": "south"}`, want: `[]`, warning: "There is nothing to list"},
		"or what was not read":   {config: `{"rack": "west"}`, want: `[]`, warning: "A list was not read"},
	} {
		t.Run(name, func(t *testing.T) {
			// The axe goes between the list and its read.
			script := append(slices.Clone(stocked), `GET /racks/north/tools -> 200 []`)
			tool := connected(t, racks(), &hook.Provider{}, stub.Serve(t, script...), `{}`).resource("shed_tool")
			stream := must(tool.server.ListResource(t.Context(), &tfprotov6.ListResourceRequest{
				TypeName: "shed_tool", Limit: test.limit, IncludeResource: test.whole,
				Config: encode(tool.schemas.ListResourceSchemas["shed_tool"].ValueType(), valuesIn(test.config)),
			}))
			found := []value.Object{}
			for result := range stream.Results {
				if stub.ExpectError(t, tool.outcome(result.Diagnostics), ""); result.Identity != nil {
					identity := decode(tool.identityType("shed_tool"), result.Identity.IdentityData)
					found = append(found, value.Object{"name": result.DisplayName, "identity": identity, "state": decode(tool.of, result.Resource)})
				}
			}
			stub.ExpectJSON(t, found, test.want)
			tool.expectWarning(test.warning)
		})
	}
}
