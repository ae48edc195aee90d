// Command probe lends a provider's runtime to `tfsmith probe`. It answers each line
// of JSON on standard input with one on standard output, and ends with its input.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/inventory"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// A file that tfsmith adds sets these to the provider's.
var (
	declaration *api.Provider
	hooks       = &hook.Provider{}
)

const stepTimeout = 10 * time.Minute

// order and reply are described in src/probe/driver.ts.
type order struct {
	Do, Name string
	lifecycle.Trial
	Before   value.Object
	Snapshot *snapshot.Snapshot
	Texts    []string
	Stated   []string
	GoneAt   []string
	Raw      bool
}

type reply struct {
	Error     string             `json:"error,omitempty"`
	Status    int                `json:"status"`
	Complaint string             `json:"complaint"`
	Blamed    string             `json:"blamed"`
	Refusal   any                `json:"refusal"`
	Answer    any                `json:"answer"`
	Gone      bool               `json:"gone"`
	Doubtful  bool               `json:"doubtful"`
	At        any                `json:"at"`
	Values    any                `json:"values"`
	Document  any                `json:"document"`
	KeyAt     []string           `json:"keyAt"`
	Verdicts  map[string]string  `json:"verdicts"`
	Objects   any                `json:"objects"`
	Snapshot  *snapshot.Snapshot `json:"snapshot"`
	Texts     []string           `json:"texts"`
	Exchanges []exchange         `json:"exchanges"`
}

func main() {
	log.SetFlags(0)
	// Ctrl-C reaches this process too, which is still needed to clean up.
	signal.Ignore(os.Interrupt)
	requests := &requestLog{}
	own := *hooks
	own.Transport = func(next http.RoundTripper) http.RoundTripper {
		if requests.next = next; hooks.Transport != nil {
			return hooks.Transport(requests)
		}
		return requests
	}
	session, err := plugin.Connect(context.Background(), declaration, &own, nil)
	if err != nil {
		log.Fatal(err)
	}
	client := session.Engine.Client
	client.Confine()

	var latest latestRead
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		var o order
		if err := value.Unmarshal(lines.Bytes(), &o); err != nil {
			log.Fatal(err)
		}
		o.At, o.Values, o.Before = exact(o.At), exact(o.Values), exact(o.Before)
		if s := o.Snapshot; s != nil {
			s.At, s.Values = exact(s.At), exact(s.Values)
		}
		*requests = newRequestLog(requests.next)
		if o.Do == "create" || o.Do == "update" {
			spareWords(client, o)
		}
		r, err := carryOut(session, o, requests, &latest)
		if err != nil {
			r.explain(err, declaration.Resource(o.Name))
		}
		if o.Raw {
			r.Answer = guarded(parsed(requests.last))
		}
		r.Error, r.Exchanges = client.Redact(r.Error), requests.exchanges
		for i := range r.Exchanges {
			r.Exchanges[i].Path = client.RedactPath(r.Exchanges[i].Path)
		}
		r.At, r.Values, r.Document, r.Objects = guarded(r.At), guarded(r.Values), guarded(r.Document), guarded(r.Objects)
		if s := r.Snapshot; s != nil {
			s.At, s.Values = value.Fields(guarded(s.At)), value.Fields(guarded(s.Values))
		}
		fmt.Println(value.JSON(r))
	}
}

func carryOut(session *lifecycle.Session, o order, requests *requestLog, latest *latestRead) (r reply, err error) {
	ctx, cancel := context.WithTimeout(plugin.WithHooks(context.Background(), hooks, o.Name), stepTimeout)
	defer cancel()
	switch o.Do {
	case "settings":
		shared := value.Object{}
		for name, text := range session.Shared {
			shared[name] = text
		}
		return reply{Values: shared}, nil
	case "redact":
		for _, text := range o.Texts {
			r.Texts = append(r.Texts, redactReport(session.Engine.Client, text))
		}
		return r, nil
	case "browse":
		source := declaration.DataSources[slices.IndexFunc(declaration.DataSources, func(d *api.DataSource) bool { return d.Name == o.Name })]
		listed := &api.Resource{Attributes: slices.Concat(source.Attributes, source.Arguments)}
		if source.Of != nil {
			listed = source.Of
		}
		objects, err := session.Engine.List(ctx, listed, &source.Read, o.At)
		return reply{Objects: objects}, err
	}

	resource := declaration.Resource(o.Name)
	if resource == nil {
		return r, fmt.Errorf("the provider declares no resource %s", o.Name)
	}
	object := &lifecycle.Object{Session: session, Resource: resource, Memory: &reconcile.Memory{}}
	session.Engine.Hide(resource.Attributes, o.Values)
	switch o.Do {
	case "create":
		*latest = latestRead{}
		told, err := object.Send(ctx, o.Values, o.Values)
		return reply{Values: told, Document: parsed(requests.written), KeyAt: value.Segments(object.KeyPlace)}, err
	case "update":
		told, err := latest.update(ctx, object, o.Trial)
		return reply{Values: told}, err
	case "delete":
		*latest = latestRead{}
		if o.GoneAt != nil {
			marked := *resource
			marked.Gone = &api.Gone{At: strings.Join(o.GoneAt, "/")}
			object.Resource = &marked
		}
		return r, object.Delete(ctx, o.At)
	case "keep":
		if o.At != nil {
			r.Snapshot, err = snapshot.Take(ctx, object, o.At)
		}
		if o.Values != nil && (r.Snapshot == nil || r.Snapshot.Absent) {
			return reply{Snapshot: snapshot.OfListed(resource, o.Values)}, nil
		}
		return r, err
	case "restore":
		return r, o.Snapshot.Restore(ctx, object)
	case "list":
		walk := &inventory.Inventory{Session: session, Given: o.At}
		objects, err := walk.Objects(ctx, resource)
		if err == nil && len(objects) == 0 && len(walk.Skipped) > 0 {
			err = errors.New(walk.Skipped[0])
		}
		return reply{Objects: objects}, err
	}
	return read(ctx, session.Engine, resource, o, latest)
}

func (r *reply) explain(err error, resource *api.Resource) {
	r.Error, r.Status = err.Error(), transport.StatusOf(err)
	r.Gone, r.Doubtful = errors.Is(err, engine.ErrGone) || errors.Is(err, snapshot.ErrMoved), transport.MayHaveHappened(err)
	var refused *transport.StatusError
	if errors.As(err, &refused) && resource != nil {
		r.Complaint, r.Blamed = refused.Message, engine.Blame(resource.Attributes, err)
		r.Refusal = parsed(refused.Body)
	}
}
