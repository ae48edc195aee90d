package lifecycle

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// lamp gives an object whose server is the handler.
func lamp(t *testing.T, handler http.HandlerFunc) *Object {
	options := stub.Listen(t, handler)
	options.MaxRetries = transport.DefaultMaxRetries
	client, _ := transport.New(options)
	item := api.Call{Method: "PUT", Path: "/lamps/{id}", Body: api.JSONBody}
	return &Object{Session: &Session{Engine: engine.New(&api.Provider{Name: "shop"}, client)}, Memory: &reconcile.Memory{}, Resource: &api.Resource{
		Name: "lamp", Keys: []string{"id"},
		Create: []api.Call{item}, Read: &api.Call{Method: "GET", Path: item.Path}, Update: []api.Call{item},
		Attributes: []api.Attribute{
			{Name: "id", Is: api.Required | api.CreateOnly}, text("shade", 0), text("bulb", 0), {Name: "revision", Is: api.Output | api.Volatile},
		},
	}}
}

func TestHowLongAChangeIsWaitedFor(t *testing.T) {
	const old, changed = `{"id": "1", "shade": "red", "bulb": "dim", "revision": "1"}`, `{"id": "1", "shade": "blue", "bulb": "bright", "revision": "2"}`
	const soon, forever = 4 * time.Second, time.Hour
	for name, test := range map[string]struct {
		status         int
		answer, stored string
		lag, setting   time.Duration
		fails          string
		least, most    time.Duration
	}{
		"no lag":                   {200, changed, changed, 0, 0, "", 0, 0},
		"behind its answer":        {200, changed, changed, 45 * time.Second, 0, "", 45 * time.Second, time.Minute},
		"with no answer":           {204, "", changed, 45 * time.Second, 0, "", 45 * time.Second, time.Minute},
		"only accepted":            {202, old, changed, 45 * time.Second, 0, "", 45 * time.Second, time.Minute},
		"for good":                 {204, "", changed, forever, 0, "timeouts.lag", time.Minute, 61 * time.Second},
		"a longer setting":         {204, "", changed, 2 * time.Minute, 3 * time.Minute, "", 2 * time.Minute, 131 * time.Second},
		"a shorter setting":        {204, "", changed, forever, time.Second, "timeouts.lag", time.Second, time.Second},
		"ignored in the answer":    {200, old, old, 0, 0, "shade has another value", 0, soon},
		"made into another value":  {204, "", `{"id": "1", "shade": "navy", "bulb": "lit"}`, 0, 0, "shade has another value", 0, soon},
		"ignored beside a change":  {200, changed, `{"id": "1", "shade": "red", "bulb": "bright", "revision": "1"}`, 0, 0, "shade has another value", 0, soon},
		"ignored in a new version": {204, "", `{"id": "1", "shade": "red", "bulb": "dim", "revision": "2"}`, 0, 0, "shade has another value", 0, soon},
	} {
		stub.Run(t, name, func(t *testing.T) {
			began, isWritten := time.Now(), false
			o := lamp(t, func(w http.ResponseWriter, r *http.Request) {
				body := old
				if r.Method == "PUT" {
					isWritten, body = true, test.answer
					w.WriteHeader(test.status)
				} else if isWritten && time.Since(began) >= test.lag {
					body = test.stored
				}
				_, _ = w.Write([]byte(body))
			})
			o.Resource.Timeouts.Lag = test.setting
			config := object(`{"id": "1", "shade": "blue", "bulb": "bright"}`)
			_, err := o.Update(t.Context(), config, value.Merge(config, value.Object{"revision": value.Unknown}), object(old))
			if stub.ExpectError(t, err, test.fails); time.Since(began) < test.least || time.Since(began) > test.most {
				t.Errorf("it took %s", time.Since(began))
			}
		})
	}
}

func TestAWriteThatWaitedHarmsNothingThatTheOtherOperationDid(t *testing.T) {
	// The other operation takes five minutes, and then leaves its lamp.
	busyLamp := func(t *testing.T, stored *value.Object, theirs string, absent int) *Object {
		end := time.Now().Add(5 * time.Minute)
		return lamp(t, func(w http.ResponseWriter, r *http.Request) {
			if theirs != "" && time.Now().After(end) {
				*stored, theirs = object(theirs), ""
			}
			switch {
			case r.Method == "PUT" && theirs != "":
				http.Error(w, "a job is still running", http.StatusConflict)
				return
			case r.Method == "PUT":
				*stored = nil
				_ = json.NewDecoder(r.Body).Decode(stored)
			case *stored == nil:
				w.WriteHeader(absent)
			}
			_ = json.NewEncoder(w).Encode(stored)
		})
	}
	config := object(`{"id": "1", "shade": "blue"}`)
	stub.Run(t, "an update", func(t *testing.T) {
		prior := object(`{"id": "1", "shade": "red", "bulb": "dim"}`)
		stored := value.Merge(prior)
		_, err := busyLamp(t, &stored, `{"id": "1", "shade": "red", "bulb": "bright"}`, 404).Update(t.Context(), config, value.Merge(prior, config), prior)
		if stub.ExpectError(t, err, ""); stored["shade"] != "blue" || stored["bulb"] != "bright" {
			t.Error(stored)
		}
	})
	for name, absent := range map[string]int{"a create": 404, "a create whose first read is refused": 400} {
		stub.Run(t, name, func(t *testing.T) {
			var stored value.Object
			state, err := busyLamp(t, &stored, `{"id": "1", "shade": "green"}`, absent).Create(t.Context(), config, config)
			if stub.ExpectError(t, err, "already exists"); state != nil || stored["shade"] != "green" || strings.Count(err.Error(), "terraform import") != 1 {
				t.Error(state, stored, err)
			}
		})
	}
}

func TestOneEmptyAnswerDropsNothing(t *testing.T) {
	const there = `{"id": "1", "shade": "red"}`
	for name, then := range map[string]string{"stays": there, "is gone": ""} {
		stub.Run(t, name, func(t *testing.T) {
			next := "null"
			o := lamp(t, func(w http.ResponseWriter, _ *http.Request) {
				_, _ = w.Write([]byte(next))
				next = cmp.Or(then, next)
			})
			state, err := o.Refresh(t.Context(), object(there))
			if stub.ExpectError(t, err, ""); (state == nil) != (then == "") {
				t.Error(state)
			}
		})
	}
}

func TestOneEmptyAnswerMisleadsNoWrite(t *testing.T) {
	const there = `{"id": "1", "shade": "red"}`
	remove := func(t *testing.T, o *Object) error { return o.Delete(t.Context(), object(there)) }
	create := func(t *testing.T, o *Object) error {
		_, err := o.Create(t.Context(), object(there), object(there))
		return err
	}
	for name, test := range map[string]struct {
		step          func(*testing.T, *Object) error
		ifMatch       bool
		writes, fails string
	}{
		"a delete that reads first": {remove, true, "DELETE", "403"},
		"a delete that is refused":  {remove, false, "DELETE", "403"},
		"a create":                  {create, false, "", "already exists"},
	} {
		stub.Run(t, name, func(t *testing.T) {
			next, writes := "null", ""
			o := lamp(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Method != "GET" {
					writes += r.Method
					w.WriteHeader(http.StatusForbidden)
					return
				}
				_, _ = w.Write([]byte(next))
				next = there
			})
			o.Resource.Delete = &api.Call{Method: "DELETE", Path: "/lamps/{id}", IfMatch: test.ifMatch}
			if stub.ExpectError(t, test.step(t, o), test.fails); writes != test.writes {
				t.Errorf("it sent %q", writes)
			}
		})
	}
}
