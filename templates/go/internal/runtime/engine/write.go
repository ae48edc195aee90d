package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Receipt is the answer to a write that the server accepted.
type Receipt struct {
	// Values is whatever the answer told of the object, its keys included.
	Values value.Object
	// Pending is set while the server is at work with nothing to poll but the object.
	Pending bool
	// Redirect is the address that the answer pointed to. It is set while nothing has shown that the write was carried out.
	Redirect string
	// Status is what the call has to wait on in the place of the resource's, if anything.
	Status *api.Status

	resource *api.Resource
	call     *api.Call
	at       value.Object
	response *transport.Response
	body     any
	// job is the latest word on the work that the write set off.
	job any
	// monitor is the address of the work, if a header gave one.
	monitor *url.URL
	// offered is one that the body gave, and that has yet to show a job.
	offered    *url.URL
	redirected *transport.Redirected
}

// SaysExisted reports whether a create was answered as the API answers for an object that it already had.
// After an attempt that may have been carried out, that is the provider's own object.
func (r *Receipt) SaysExisted() bool {
	return r.response != nil && r.response.Status == r.call.Existed && !r.response.Repeated
}

// Write sends a create, an update or a delete.
func (e *Engine) Write(ctx context.Context, r *api.Resource, call *api.Call, at value.Object, payload Payload) (*Receipt, error) {
	if r.IAM != nil {
		return e.writeIAM(ctx, r, call, at, value.Fields(payload.Document))
	}
	return e.write(ctx, r, call, at, payload)
}

func (e *Engine) write(ctx context.Context, r *api.Resource, call *api.Call, at value.Object, payload Payload) (*Receipt, error) {
	request, err := Build(r, call, at, payload)
	if err != nil {
		return nil, err
	}
	request.MayMoveTo = func(ctx context.Context, target *url.URL) bool { return e.mayMoveTo(ctx, r, call, at, target) }
	if !payload.Creates {
		if err := requireKeys(r, call, at); err != nil {
			return nil, err
		}
		e.touched.Store(nameOf(r, at), true)
	}
	defer e.lists.forget()
	defer e.evident.Clear()
	// A 2xx counts even when its body is cut off or is not JSON: the write was done.
	response, err := e.Client.Do(ctx, request)
	receipt := &Receipt{Values: value.Object{}, Status: call.Status, resource: r, call: call, at: at, response: response}
	if errors.As(err, &receipt.redirected) {
		receipt.response, receipt.Redirect = receipt.redirected.Response, receipt.redirected.Place
		if target := receipt.redirected.Target; target != nil && payload.Creates {
			receipt.learnAddress(target.EscapedPath())
		}
		return receipt, nil
	}
	if response == nil {
		return nil, err
	}
	if receipt.body, err = response.JSON(); err != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		receipt.body = strings.TrimSpace(string(response.Body))
	}
	receipt.monitor = monitorOf(r, response)
	receipt.Pending = response.Status == http.StatusAccepted && receipt.monitor == nil && call.Job == nil
	receipt.offered = receipt.offeredMonitor()
	if err := e.refusalIn(receipt); err != nil {
		return nil, err
	}

	if !receipt.bodyIsJob() {
		receipt.learnObject(receipt.body, call)
		receipt.learnLastKey(receipt.body)
	}
	if location := headerAddress(response, "Location"); location != nil {
		receipt.learnAddress(location.EscapedPath())
		// The collection itself, or what lies above it, ends in no key.
		isCollection := strings.HasPrefix(response.URL.Path+"/", strings.TrimSuffix(location.Path, "/")+"/")
		if response.Status != http.StatusAccepted && receipt.monitor == nil && call.Job == nil && !isCollection {
			last, _ := url.PathUnescape(path.Base(location.EscapedPath()))
			receipt.learnLastKey(last)
		}
	}
	e.Hide(r.Attributes, receipt.Values)
	return receipt, nil
}

// requireKeys fails for a key that has no value outside the path. Left out, it may widen a write to the whole collection.
func requireKeys(r *api.Resource, call *api.Call, at value.Object) error {
	for _, key := range MissingKeys(r, at) {
		if slices.Contains(call.Only, key) || slices.ContainsFunc(call.Params, func(param api.Param) bool { return param.From == key }) {
			return fmt.Errorf("%s has no value, and %s %s needs one", key, call.Method, call.Path)
		}
	}
	return nil
}

// ErrRefused is for an answer whose status is a success, and whose body says that the write failed.
var ErrRefused = errors.New("the server says that it did not succeed")

func (e *Engine) refusalIn(receipt *Receipt) error {
	fields := value.Fields(receipt.body)
	if !saysFailed(receipt.body, receipt.resource.Attributes) || receipt.response.Status == http.StatusAccepted || receipt.monitor != nil || receipt.call.Job != nil {
		return nil
	}
	err := fmt.Errorf("%s %s: %w", receipt.call.Method, receipt.call.Path, ErrRefused)
	if reason := firstOf(fields, "errors", "error", "message"); !value.IsZero(reason) {
		err = fmt.Errorf("%w: %s", err, e.Client.Redact(value.Text(reason)))
	}
	return err
}

// bodyIsJob keeps a job's id from being taken for the object's.
func (r *Receipt) bodyIsJob() bool {
	if r.call.Job != nil {
		return r.call.Job.At == ""
	}
	monitor := cmp.Or(r.monitor, r.offered)
	return monitor != nil && isJobAt(value.Fields(r.body), monitor)
}

func (r *Receipt) learn(values value.Object) {
	for name, v := range values {
		if r.Values[name] == nil {
			r.Values[name] = v
		}
	}
}

func (r *Receipt) learnObject(body any, call *api.Call) {
	// An answer that is declared as a list of one, and has more, does not say which element is ours.
	if list, _, isElement := strings.Cut("/"+call.Unwrap+"/", "/0/"); isElement {
		if elements, _ := value.At(body, strings.TrimPrefix(list, "/")); len(value.Elements(elements)) > 1 {
			return
		}
	}
	if document, ok := objectIn(body, call, r.resource.Attributes); ok {
		r.learn(wire.Decode(r.resource.Attributes, document, r.at))
		// The answer to a create may name a key as the request does, and not as a read does.
		for _, name := range r.missingKeys() {
			key := *api.Find(r.resource.Attributes, name)
			key.ReadAs = ""
			r.learn(wire.Decode([]api.Attribute{key}, document, nil))
		}
	}
}

func (r *Receipt) learnAddress(escapedPath string) {
	r.learn(AddressIn(r.resource, escapedPath))
}

// learnLastKey takes a bare value, or a lone id, for the one key that is still missing.
func (r *Receipt) learnLastKey(told any) {
	missing := r.missingKeys()
	if len(missing) != 1 {
		return
	}
	if fields, ok := told.(value.Object); ok {
		told = nil
		for _, name := range value.Names(fields) {
			if simple := simplify(name); simple == simplify(missing[0]) || simple == simplify(r.resource.Name+"id") ||
				simple == "id" && strings.HasSuffix(missing[0], "id") {
				told = fields[name]
			}
		}
	}
	switch text := value.Text(told); told.(type) {
	case nil, bool, []any, value.Object:
	default:
		if r.learnAddress(text); len(r.missingKeys()) == 0 {
			return
		}
		// A bare word is as likely to be a message as a key.
		if strings.ContainsAny(text, " \n") || isOneOf(text, []string{"", "ok", "created", "accepted", "success"}) {
			return
		}
		if v, ok := wire.FromText(api.Find(r.resource.Attributes, missing[0]), text); ok {
			r.Values[missing[0]] = v
		}
	}
}

func (r *Receipt) missingKeys() []string {
	return slices.DeleteFunc(MissingKeys(r.resource, r.at), func(key string) bool { return !value.IsEmpty(r.Values[key]) })
}

// MissingKeys names the keys without which an address does not lead to the object.
func MissingKeys(r *api.Resource, at value.Object) []string {
	isSet := func(key string) bool { return !value.IsEmpty(at[key]) && !value.IsUnknown(at[key]) }
	// With none of its keys, a search would find any element, and a delete might remove them all.
	isNamed := r.Read != nil && slices.ContainsFunc(r.Read.Match, isSet)
	return slices.DeleteFunc(slices.Clone(r.Keys), func(key string) bool { return isSet(key) || isNamed && IsOptionalKey(r, key) })
}

// IsOptionalKey reports whether a search does without a key that is not set.
func IsOptionalKey(r *api.Resource, key string) bool {
	return r.Read != nil && slices.Contains(r.Read.Match, key) && len(r.Read.Match) > 1 && api.Find(r.Attributes, key).Has(api.Optional)
}

// simplify drops what differs between the spellings of one name.
func simplify(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

func headerAddress(response *transport.Response, name string) *url.URL {
	reference := response.Header.Get(name)
	if reference == "" {
		return nil
	}
	address, _ := transport.Resolve(response.URL, reference)
	return address
}
