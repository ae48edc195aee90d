package engine

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// valueOf returns what a parameter is sent with, if it is sent.
func valueOf(r *api.Resource, param api.Param, at value.Object) (any, bool) {
	switch v := at[param.From]; {
	case value.IsUnknown(v):
		return nil, false
	case param.From != "" && v != nil:
		a := api.Find(r.Attributes, param.From)
		if param.In != api.Body {
			v = withoutUnset(a, v)
		}
		return wire.Parameter(a, v), true
	case param.Default != "":
		usual, err := value.Parse(param.Default)
		return usual, err == nil
	}
	return param.Value, param.From == ""
}

// withoutUnset leaves out the members that are not configured, which Terraform gives as null.
func withoutUnset(a *api.Attribute, v any) any {
	switch elements, isList := v.([]any); {
	case a.Elem != nil && isList:
		kept := make([]any, len(elements))
		for i, element := range elements {
			kept[i] = withoutUnset(a.Elem, element)
		}
		return kept
	case a.Type != api.Object && a.Type != api.Map || v == nil:
		return v
	}
	kept := value.Object{}
	for name, member := range value.Fields(v) {
		if inner := cmp.Or(a.Elem, api.Find(a.Attributes, name)); inner != nil && member != nil {
			kept[name] = withoutUnset(inner, member)
		}
	}
	return kept
}

// inPath returns the address with each list or object in the call's path written in its style.
func inPath(r *api.Resource, call *api.Call, at value.Object) value.Object {
	for _, param := range call.Params {
		if param.In != api.Path {
			continue
		}
		if v, given := valueOf(r, param, at); given {
			at = value.Merge(at, value.Object{param.From: wire.InPath(param, v)})
		}
	}
	return at
}

type builder struct {
	request  transport.Request
	document any
	err      error
}

func (b *builder) add(param api.Param, v any) {
	if param.InList {
		v = []any{v}
	}
	switch header := b.request.Header; param.In {
	case api.Path:
	case api.Body:
		b.document = value.Put(b.document, value.PlaceIn(param.Envelope, param.Name), v)
	case api.Header:
		if elements, isList := v.([]any); !isList || len(elements) > 0 || param.Join != "" || param.Style == api.AsJSON {
			header.Add(param.Name, wire.HeaderText(param, v))
		}
	case api.Cookie:
		cookies, err := wire.Cookies(param, v)
		if err != nil {
			b.err = err
		} else if len(cookies) > 0 {
			header.Set("Cookie", strings.Join(slices.Concat(header.Values("Cookie"), cookies), "; "))
		}
	default:
		for _, pair := range wire.Pairs(param, v) {
			b.request.AddQuery(pair.Name, pair.Text(), pair.Escaped())
		}
	}
}

// moveToQuery takes a field out of the body. A query has no null, so that is sent as empty text.
func (b *builder) moveToQuery(param api.Param) {
	fields := value.Merge(value.Fields(b.document))
	v, isSet := fields[param.Name]
	if !isSet {
		return
	}
	if v == nil {
		v = ""
	}
	delete(fields, param.Name)
	b.document = fields
	b.add(param, v)
}

// acceptAfter is the header for an address that a call's answer names. No operation describes that, so it may be in either type.
func acceptAfter(call *api.Call) http.Header {
	header := http.Header{}
	for _, param := range call.Params {
		if param.In == api.Header && strings.EqualFold(param.Name, "Accept") && param.Value != "" {
			header.Set("Accept", param.Value)
			if !strings.Contains(param.Value, "application/json") {
				header.Set("Accept", "application/json, "+param.Value)
			}
		}
	}
	return header
}

const firstSent = "Repeatability-First-Sent"

// addIdempotencyKey sets a new key. A retry sends the same request, and so the same key and time.
func (b *builder) addIdempotencyKey(param api.Param) {
	b.add(param, newUUID())
	// OASIS Repeatable Requests has a server refuse the one header without the other.
	if strings.EqualFold(param.Name, "Repeatability-Request-ID") && b.request.Header.Get(firstSent) == "" {
		b.request.Header.Set(firstSent, time.Now().UTC().Format(http.TimeFormat))
	}
}

// newUUID returns a random UUID, which is the form that most APIs ask of an idempotency key.
func newUUID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
