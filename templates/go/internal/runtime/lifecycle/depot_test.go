package lifecycle

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// depot is a server of one crate, and the state that Terraform has of it. Its values are written as JSON.
type depot struct {
	t      *testing.T
	crate  *api.Resource
	server transport.Options

	stored value.Object
	// update gives what is stored after an update, and show what a read gives of that.
	update func(stored, sent value.Object) value.Object
	show   func(stored value.Object) value.Object
	// skips lists the fields that a create ignores.
	skips []string
	// refuse gives the message of a 400, if any.
	refuse func(sent value.Object) string
	// sent has the bodies of the latest apply's updates.
	sent    []value.Object
	creates int

	state    value.Object
	private  []byte
	warnings string
}

// The ways in which servers take an update.
func mergesDeep(stored, sent value.Object) value.Object {
	merged := value.Merge(stored)
	for name, v := range sent {
		if merged[name] = v; v == nil {
			delete(merged, name)
		} else if fields, isObject := v.(value.Object); isObject {
			merged[name] = mergesDeep(value.Fields(stored[name]), fields)
		}
	}
	return merged
}

func mergesTop(stored, sent value.Object) value.Object { return value.Merge(stored, sent) }
func overwrites(_, sent value.Object) value.Object     { return sent }
func ignores(stored, _ value.Object) value.Object      { return stored }

// showing lays a merge patch over every read.
func showing(patch string) func(value.Object) value.Object {
	return func(stored value.Object) value.Object { return mergesDeep(stored, object(patch)) }
}

// masking shows stars at a place that has a value.
func masking(place string) func(value.Object) value.Object {
	return func(stored value.Object) value.Object {
		if v, _ := value.At(stored, place); value.IsEmpty(v) {
			return stored
		}
		return value.Fields(value.Put(stored, place, "******"))
	}
}

func object(text string) value.Object {
	parsed, err := value.Parse(text)
	if err != nil {
		panic(err)
	}
	return value.Fields(parsed)
}

func newDepot(t *testing.T, method string, update func(_, _ value.Object) value.Object, attributes ...api.Attribute) *depot {
	d := &depot{t: t, update: update, show: showing(`{}`), refuse: func(value.Object) string { return "" }}
	d.crate = &api.Resource{
		Name: "crate", Keys: []string{"id"},
		Create:     []api.Call{{Method: "POST", Path: "/crates", Body: api.JSONBody}},
		Read:       &api.Call{Method: "GET", Path: "/crates/{id}"},
		Update:     []api.Call{{Method: method, Path: "/crates/{id}", Body: api.JSONBody}},
		Delete:     &api.Call{Method: "DELETE", Path: "/crates/{id}"},
		Attributes: append([]api.Attribute{{Name: "id", Is: api.Output}, {Name: "name", Is: api.Optional}}, attributes...),
	}
	d.server = stub.Listen(t, d)
	return d
}

func (d *depot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var sent value.Object
	decoder := json.NewDecoder(r.Body)
	decoder.UseNumber()
	_ = decoder.Decode(&sent)
	switch r.Method {
	case "GET":
	case "POST":
		for _, name := range d.skips {
			delete(sent, name)
		}
		d.stored, d.creates = sent, d.creates+1
	default:
		d.sent = append(d.sent, sent)
		if message := d.refuse(sent); message != "" {
			w.WriteHeader(http.StatusBadRequest)
			_ = json.NewEncoder(w).Encode(value.Object{"message": message})
			return
		}
		d.stored = d.update(d.stored, sent)
	}
	_ = json.NewEncoder(w).Encode(value.Merge(d.show(d.stored), value.Object{"id": "1"}))
}

// step runs one call from Terraform. Only a step that saves keeps its private state.
func (d *depot) step(saves bool, run func(*Object) error) error {
	client, _ := transport.New(d.server)
	memory, err := reconcile.ParseMemory(d.private)
	if err != nil {
		d.t.Fatal(err)
	}
	o := &Object{Session: &Session{Engine: engine.New(&api.Provider{Name: "depot"}, client)}, Resource: d.crate, Memory: memory}
	err = run(o)
	for _, warning := range o.Warnings {
		d.warnings += warning.Detail + "\n"
	}
	if saves {
		d.private, _ = memory.Marshal()
	}
	return err
}

// adopt imports a crate that someone else made.
func (d *depot) adopt(stored string) {
	d.stored = object(stored)
	_ = d.step(true, func(o *Object) (err error) { d.state, err = o.Import("1"); return err })
}

func (d *depot) plan(config string) (proposal reconcile.Proposal, err error) {
	if d.state != nil {
		if err := d.step(true, func(o *Object) (err error) { d.state, err = o.Refresh(d.t.Context(), d.state); return err }); err != nil {
			d.t.Fatal(err)
		}
	}
	err = d.step(false, func(o *Object) (err error) {
		proposal, err = o.Plan(d.t.Context(), object(config), d.state)
		return err
	})
	return proposal, err
}

func (d *depot) try(config string) error {
	d.sent, d.warnings = nil, ""
	proposal, err := d.plan(config)
	if len(proposal.Replace) > 0 {
		d.state, d.private = nil, nil
		proposal, err = d.plan(config)
	}
	if err != nil || !proposal.Changed {
		return err
	}
	return d.step(true, func(o *Object) (err error) {
		if d.state == nil {
			d.state, err = o.Create(d.t.Context(), object(config), proposal.Values)
		} else {
			d.state, err = o.Update(d.t.Context(), object(config), proposal.Values, d.state)
		}
		return err
	})
}

// apply has to succeed, and to leave an empty plan.
func (d *depot) apply(config string) {
	d.t.Helper()
	if err := d.try(config); err != nil {
		d.t.Fatalf("applying %s: %v", config, err)
	}
	d.expectPlan(config, "none")
}

func (d *depot) fail(config, words string) {
	d.t.Helper()
	if err := d.try(config); err == nil || !strings.Contains(err.Error(), words) {
		d.t.Fatalf("applying %s gave the error %v, and not %q", config, err, words)
	}
}

func (d *depot) expectPlan(config, action string) {
	d.t.Helper()
	proposal, err := d.plan(config)
	got := "none"
	if len(proposal.Replace) > 0 {
		got = "replace"
	} else if proposal.Changed {
		got = "update"
	}
	if err != nil || got != action {
		d.t.Fatalf("the plan for %s is %s (%v), from %s", config, got, err, value.JSON(d.state))
	}
}

func (d *depot) expectStored(want string) {
	d.t.Helper()
	if !value.Equal(d.stored, object(want)) {
		d.t.Fatalf("the server has %s, and not %s, after %s", value.JSON(d.stored), want, value.JSON(d.sent))
	}
}

func (d *depot) expectSent(want string) {
	d.t.Helper()
	if got := value.JSON(append([]value.Object{}, d.sent...)); got != want {
		d.t.Fatalf("sent %s, and not %s", got, want)
	}
}

func optional(name string, kind api.Type, traits api.Trait, fields ...api.Attribute) api.Attribute {
	a := api.Attribute{Name: name, Type: kind, Is: api.Optional | traits, Attributes: fields}
	if _, isList := wire.Zero(&a).([]any); isList || kind == api.Map {
		a.Elem, a.Attributes = &api.Attribute{}, nil
		if len(fields) > 0 {
			a.Elem = &api.Attribute{Type: api.Object, Attributes: fields}
		}
	}
	return a
}

func text(name string, traits api.Trait) api.Attribute { return optional(name, api.String, traits) }
