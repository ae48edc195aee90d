package engine

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/upload"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Payload is what a write carries besides its address.
type Payload struct {
	// Document is the encoded object, without its envelope. For a JSON Patch it is the operations.
	Document any
	// Files holds the files whose marks Document may have.
	Files upload.Files
	// Mask lists the changed fields, for a call that takes a mask.
	Mask []string
	ETag string
	// Repeatable marks a request that is safe to send twice, whatever its method.
	Repeatable bool
	// Creates marks a request whose answer may be the only trace of a new object, so that an interrupt waits for it.
	Creates bool
}

// Build makes the request for a call on the object at an address.
func Build(r *api.Resource, call *api.Call, at value.Object, payload Payload) (transport.Request, error) {
	path, err := wire.Expand(call.Path, at)
	if err != nil {
		return transport.Request{}, err
	}
	// A PUT that leaves the key to the server makes another object each time.
	harmless := isIdempotent(call.Method) && (!payload.Creates || len(MissingKeys(r, at)) == 0)
	b := &builder{document: payload.Document, request: transport.Request{
		Method:        call.Method,
		Path:          path,
		Query:         url.Values{},
		Header:        http.Header{},
		Repeatable:    payload.Repeatable || call.IdempotencyKey != nil || harmless,
		Patient:       payload.Creates,
		RetryStatuses: r.RetryStatuses,
		SecretFields:  wire.SecretFields(r.Attributes),
	}}
	// Under its own media type, a JSON Patch has no envelope.
	isBare := call.Body == api.JSONPatch && (call.ContentType == "" || strings.Contains(call.ContentType, "json-patch"))
	if !isBare && b.document != nil {
		b.document = value.Put(nil, call.Wrap, b.document)
	}

	for _, param := range call.Params {
		if param.From == "" {
			b.add(param, param.Value)
		} else if v := at[param.From]; v != nil && !value.IsUnknown(v) {
			b.add(param, wire.Parameter(api.Find(r.Attributes, param.From), v))
		}
	}
	if call.Mask != nil && len(payload.Mask) > 0 {
		b.add(*call.Mask, strings.Join(payload.Mask, ","))
	}
	if call.IdempotencyKey != nil {
		b.add(*call.IdempotencyKey, newUUID())
	}
	if call.IfMatch && payload.ETag != "" {
		b.request.Header.Set("If-Match", payload.ETag)
	}

	b.request.Private = slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool { return a.IsFile() })
	if call.Body == api.Multipart || call.Body == api.FileBody || call.Body != api.NoBody && payload.Files.AreIn(b.document) {
		var mediaType string
		if b.request.Body, mediaType, err = payload.Files.Marshal(call, b.document); err != nil {
			return transport.Request{}, err
		}
		b.request.Header.Set("Content-Type", mediaType)
		b.request.Uploads = true
	} else if call.Body != api.NoBody {
		if b.document == nil {
			b.document = value.Object{}
		}
		var mediaType string
		b.request.Body, mediaType = wire.Marshal(call.Body, b.document)
		b.request.Header.Set("Content-Type", cmp.Or(call.ContentType, mediaType))
	}
	return b.request, nil
}

func isIdempotent(method string) bool {
	return method != http.MethodPost && method != http.MethodPatch
}

type builder struct {
	request  transport.Request
	document any
}

func (b *builder) add(param api.Param, v any) {
	if param.In == api.Body {
		if param.InList {
			v = []any{v}
		}
		b.document = value.Put(b.document, value.Place(param.Name), v)
		return
	}
	texts := []string{value.Text(v)}
	if elements, isList := v.([]any); isList {
		texts = texts[:0]
		for _, element := range elements {
			texts = append(texts, value.Text(element))
		}
		if param.Join != "" {
			texts = []string{strings.Join(texts, param.Join)}
		}
	}
	for _, text := range texts {
		switch param.In {
		case api.Header:
			b.request.Header.Add(param.Name, text)
		case api.Cookie:
			(&http.Request{Header: b.request.Header}).AddCookie(&http.Cookie{Name: param.Name, Value: text})
		default:
			b.request.Query.Add(param.Name, text)
		}
	}
}

// newUUID returns a random UUID, which is the form that most APIs ask of an idempotency key.
func newUUID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
