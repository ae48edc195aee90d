package plugin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

// roster answers with its one object's members in reverse, numbered, and with their hosts in full.
func roster() http.HandlerFunc {
	stored := value.Object{}
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			stored = value.Object{"id": "1"}
			_ = json.NewDecoder(r.Body).Decode(&stored)
			for i, member := range value.Elements(stored["members"]) {
				fields := value.Fields(member)
				fields["serial"], fields["host"] = fmt.Sprint(i), strings.ToLower(value.Text(fields["host"]))+".example.test"
			}
			slices.Reverse(value.Elements(stored["members"]))
		}
		_ = json.NewEncoder(w).Encode(stored)
	}
}

// liveWithLongList takes a list through the calls of a create, a refresh and an update, as Terraform makes them.
func liveWithLongList(t testing.TB, kind api.Type, key string, size int) {
	member := &api.Attribute{Type: api.Object, Attributes: []api.Attribute{
		{Name: key, Is: api.Required}, {Name: "host", Is: api.Optional}, {Name: "note", Is: api.Optional}, {Name: "serial", Is: api.Output},
	}}
	declared := &api.Provider{Name: "long", Resources: []*api.Resource{{
		Name: "roster", Keys: []string{"id"},
		Create:     []api.Call{{Method: "POST", Path: "/rosters", Body: api.JSONBody}},
		Read:       &api.Call{Method: "GET", Path: "/rosters/{id}"},
		Update:     []api.Call{{Method: "PUT", Path: "/rosters/{id}", Body: api.JSONBody}},
		Delete:     &api.Call{Method: "DELETE", Path: "/rosters/{id}"},
		Attributes: []api.Attribute{{Name: "id", Is: api.Output}, {Name: "members", Type: kind, Is: api.Optional, Elem: member}},
	}}}
	backend := httptest.NewServer(roster())
	defer backend.Close()
	server, ctx := NewServer(declared, &hook.Provider{}, "test"), t.Context()
	check := func(diags []*tfprotov6.Diagnostic, err error) {
		t.Helper()
		if err != nil || len(diags) > 0 {
			t.Fatal(err, value.JSON(diags))
		}
	}
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	check(schemas.Diagnostics, err)
	encode := func(of tftypes.Type, v any) *tfprotov6.DynamicValue {
		encoded, err := tfprotov6.NewDynamicValue(of, tfvalue.Typed(of, v))
		check(nil, err)
		return &encoded
	}
	configured, err := server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: encode(schemas.Provider.ValueType(), value.Object{"endpoint": backend.URL})})
	check(configured.Diagnostics, err)

	const name = "long_roster"
	of := schemas.ResourceSchemas[name].ValueType()
	state, private := encode(of, nil), []byte(nil)
	for _, host := range []string{"First", "Second"} {
		members := make([]any, size)
		for i := range members {
			members[i] = value.Object{key: fmt.Sprint("Member ", i), "host": fmt.Sprint(host, i)}
		}
		config := encode(of, value.Object{"members": members})
		valid, err := server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{TypeName: name, Config: config})
		check(valid.Diagnostics, err)
		plan, err := server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
			TypeName: name, Config: config, ProposedNewState: config, PriorState: state, PriorPrivate: private,
		})
		check(plan.Diagnostics, err)
		applied, err := server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
			TypeName: name, Config: config, PlannedState: plan.PlannedState, PriorState: state, PlannedPrivate: plan.PlannedPrivate,
		})
		check(applied.Diagnostics, err)
		read, err := server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{TypeName: name, CurrentState: applied.NewState, Private: applied.Private})
		check(read.Diagnostics, err)
		state, private = read.NewState, read.Private
	}
}

// allocatedBy stands for the work that a function does, since time would depend on the machine.
func allocatedBy(run func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestLongListsTakeLinearWorkInTheFramework(t *testing.T) {
	work := func(size int) float64 { return allocatedBy(func() { liveWithLongList(t, api.List, "name", size) }) }
	if short, long := work(100), work(1500); long > 16*short {
		t.Errorf("fifteen times the elements take %.1f times the work", long/short)
	}
}

func TestALongSetLivesItsLife(t *testing.T) {
	liveWithLongList(t, api.Set, "title", 70)
}

func BenchmarkLongList(b *testing.B) {
	for _, key := range []string{"name", "title"} {
		for _, size := range []int{500, 5000} {
			b.Run(fmt.Sprint(key, "/", size), func(b *testing.B) {
				for b.Loop() {
					liveWithLongList(b, api.List, key, size)
				}
			})
		}
	}
}
