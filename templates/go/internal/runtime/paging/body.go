package paging

import (
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

func isForm(request transport.Request) bool {
	return strings.HasPrefix(request.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
}

// fieldOf gives a field at the top of a request's body, as text.
func fieldOf(request transport.Request, envelope, name string) string {
	if isForm(request) {
		form, _ := url.ParseQuery(string(request.Body))
		return form.Get(name)
	}
	document, _ := value.Parse(string(request.Body))
	if field, _ := value.At(document, value.PlaceIn(envelope, name)); field != nil {
		return value.Text(field)
	}
	return ""
}

// withFields returns the request with these fields set in its body.
func withFields(request transport.Request, envelope string, fields value.Object) transport.Request {
	if isForm(request) {
		// The other fields stay as they were written.
		pairs := slices.DeleteFunc(strings.Split(string(request.Body), "&"), func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			name, _ = url.QueryUnescape(name)
			return pair == "" || fields[name] != nil
		})
		if len(fields) > 0 {
			pairs = append(pairs, string(wire.Form(nil, fields)))
		}
		request.Body = []byte(strings.Join(pairs, "&"))
		return request
	}
	document, _ := value.Parse(string(request.Body))
	document = value.Merge(value.Fields(document))
	for name, v := range fields {
		document = value.Put(document, value.PlaceIn(envelope, name), v)
	}
	request.Body = []byte(value.JSON(document))
	return request
}
