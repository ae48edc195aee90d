package reconcile

import (
	"slices"
	"strconv"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Allocations stand for the work done, since time would depend on the machine.
func TestLongListsTakeLinearWork(t *testing.T) {
	for _, key := range []string{"name", ""} {
		fields := []api.Attribute{{Name: "name", Is: api.Required}, {Name: "id", Is: api.Output}}
		resource := &api.Resource{Attributes: []api.Attribute{
			{Name: "peers", Type: api.List, Is: api.Optional, Key: key, Elem: &api.Attribute{Type: api.Object, Attributes: fields}},
		}}
		work := func(size int) float64 {
			var sent, answered []any
			for i := range size {
				sent = append(sent, value.Object{"name": "Peer" + strconv.Itoa(i)})
				answered = append(answered, value.Object{"name": "peer" + strconv.Itoa(i), "id": strconv.Itoa(i)})
			}
			slices.Reverse(answered)
			config, answer := value.Object{"peers": sent}, value.Object{"peers": answered}
			return testing.AllocsPerRun(1, func() {
				memory := &Memory{}
				memory.Configured, _ = Remember(resource.Attributes, memory, Write{Chosen: config, Answer: answer})
				state := Refresh(resource, memory, Fill(resource.Attributes, Plan(resource, &Memory{}, config, nil).Values, answer), answer)
				if Plan(resource, memory, config, state).Changed {
					t.Fatal("a list that was respelled and reordered plans a change")
				}
			})
		}
		if short, long := work(200), work(2000); long > 12*short {
			t.Errorf("with the key %q, ten times the elements take %.0f times the work", key, long/short)
		}
	}
}

func TestLongListsOfManyShapesAndLongNamesTakeLinearWork(t *testing.T) {
	fields := []api.Attribute{{Name: "host", Is: api.Required}}
	for bit := range 11 {
		fields = append(fields, api.Attribute{Name: "option" + strconv.Itoa(bit), Is: api.Optional})
	}
	list := &api.Attribute{Type: api.List, Is: api.Optional, Elem: &api.Attribute{Type: api.Object, Attributes: fields}}
	for _, zone := range []string{"", ".yard.test"} {
		work := func(size int) float64 {
			var sent, answered []any
			for i := range size {
				options := value.Object{}
				for bit, field := range fields[1:] {
					if i>>bit&1 == 1 {
						options[field.Name] = "on"
					}
				}
				sent = append(sent, value.Merge(options, value.Object{"host": "Host" + strconv.Itoa(i)}))
				answered = append(answered, value.Merge(options, value.Object{"host": "host" + strconv.Itoa(i) + zone}))
			}
			slices.Reverse(answered)
			return testing.AllocsPerRun(1, func() {
				if !holds(list, sent, answered) {
					t.Fatalf("with the zone %q, the list is not recognised", zone)
				}
			})
		}
		// The longer list's elements also have more fields.
		if short, long := work(100), work(1000); long > 16*short {
			t.Errorf("with the zone %q, ten times the elements take %.0f times the work", zone, long/short)
		}
	}
}
