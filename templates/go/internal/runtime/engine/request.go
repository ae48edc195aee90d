package engine

import (
	"cmp"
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
	path, err := wire.Expand(call.Path, inPath(r, call, at))
	if err != nil {
		return transport.Request{}, err
	}
	// A PUT that leaves the key to the server makes another object each time.
	harmless := isIdempotent(call.Method) && (!payload.Creates || len(MissingKeys(r, at)) == 0)
	b := &builder{document: payload.Document, request: transport.Request{
		Method:        call.Method,
		Path:          path,
		Template:      call.Path,
		Query:         url.Values{},
		Header:        http.Header{},
		Repeatable:    payload.Repeatable || call.IdempotencyKey != nil || harmless,
		Patient:       payload.Creates,
		RetryStatuses: slices.Concat(r.RetryStatuses, call.RetryStatuses),
		SecretFields:  wire.SecretFields(r.Attributes),
	}}
	// Under its own media type, a JSON Patch has no envelope.
	isBare := call.Body == api.JSONPatch && (call.ContentType == "" || strings.Contains(call.ContentType, "json-patch"))
	if !isBare && b.document != nil {
		b.document = value.Put(nil, call.Wrap, b.document)
	}

	for _, param := range call.Params {
		if v, given := valueOf(r, param, at); given {
			b.add(param, v)
		}
	}
	for _, param := range call.InQuery {
		b.moveToQuery(param)
	}
	if call.Mask != nil && len(payload.Mask) > 0 {
		b.add(*call.Mask, strings.Join(payload.Mask, ","))
	}
	if call.IdempotencyKey != nil {
		b.addIdempotencyKey(*call.IdempotencyKey)
	}
	if call.IfMatch && (payload.ETag != "" || call.NeedsIfMatch) {
		b.request.Header.Set("If-Match", cmp.Or(payload.ETag, "*"))
	}
	if b.err != nil {
		return transport.Request{}, b.err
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
		b.request.Body, mediaType = wire.Marshal(call.Body, b.document, call.Fields...)
		b.request.Header.Set("Content-Type", cmp.Or(call.ContentType, mediaType))
	}
	return b.request, nil
}

func isIdempotent(method string) bool {
	return method != http.MethodPost && method != http.MethodPatch
}
