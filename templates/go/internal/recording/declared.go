package recording

import (
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// declared is what a provider's declaration says about its messages.
type declared struct {
	// headers are those of a request that are kept and compared.
	headers map[string]bool
	// passing are the parameters that hold a credential, or a key that is new with each request.
	passing map[string]bool
	// secrets are the names of the sensitive fields on the wire, and secretMaps those whose entries are sensitive.
	secrets, secretMaps map[string]bool
	// text is all of it.
	text string
}

func declaredIn(provider *api.Provider) *declared {
	d := &declared{
		headers: map[string]bool{"Content-Type": true, "If-Match": true, "If-None-Match": true},
		passing: map[string]bool{}, secrets: map[string]bool{}, secretMaps: map[string]bool{}, text: value.JSON(provider),
	}
	for name := range provider.Headers {
		d.headers[http.CanonicalHeaderKey(name)] = true
	}
	for _, r := range provider.Resources {
		d.addAttributes(r.Attributes)
		d.addCalls(r.Read, r.Delete)
		for _, call := range slices.Concat(r.Create, r.Update, r.Lists) {
			d.addCalls(&call)
		}
	}
	for _, source := range provider.DataSources {
		d.addAttributes(source.Attributes)
		d.addCalls(&source.Read)
	}
	for _, scheme := range provider.Auth {
		if scheme.Kind == api.Token && scheme.In == api.Query {
			d.passing[scheme.Name] = true
		}
		delete(d.headers, http.CanonicalHeaderKey(scheme.Name))
	}
	delete(d.headers, "Authorization")
	return d
}

func (d *declared) addCalls(calls ...*api.Call) {
	for _, call := range calls {
		if call == nil {
			continue
		}
		for _, param := range call.Params {
			if param.In == api.Header {
				d.headers[http.CanonicalHeaderKey(param.Name)] = true
			}
		}
		if key := call.IdempotencyKey; key != nil {
			d.passing[key.Name] = true
		}
	}
}

func (d *declared) addAttributes(attributes []api.Attribute) {
	for _, a := range attributes {
		d.addAttributes(a.Attributes)
		if a.Elem != nil {
			d.addAttributes(a.Elem.Attributes)
		}
		if !a.Has(api.Sensitive) && (a.Elem == nil || !a.Elem.Has(api.Sensitive)) {
			continue
		}
		for _, at := range []string{a.CreatePlace(), a.UpdatePlace(), a.ReadPlace()} {
			name := at[strings.LastIndex(at, "/")+1:]
			d.secrets[name] = true
			d.secretMaps[name] = d.secretMaps[name] || a.Type == api.Map || a.IsFreeForm()
		}
	}
}

// has reports whether a text is a name, a value or a segment of a path in the declaration.
func (d *declared) has(text string) bool {
	return slices.ContainsFunc([]string{`"` + text + `"`, "/" + text + "/", "/" + text + `"`}, func(word string) bool {
		return strings.Contains(d.text, word)
	})
}
