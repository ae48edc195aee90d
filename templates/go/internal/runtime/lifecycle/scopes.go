package lifecycle

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// requireSameScopes stops a plan that would only store another value for a parameter that says where the object is.
// Later calls would then miss the object, or reach a namesake.
func (o *Object) requireSameScopes(config, prior value.Object) error {
	for _, scope := range o.Resource.Scopes() {
		inEffect := func(values value.Object) any {
			if v := values[scope.From]; v != nil {
				return wire.Parameter(o.attribute(scope.From), v)
			}
			usual, _ := value.Parse(scope.Default)
			return usual
		}
		if !value.IsKnown(config[scope.From]) || value.Equal(inEffect(config), inEffect(prior)) {
			continue
		}
		advice := "Keep the value that it has in the state, or set another to replace the object"
		if config[scope.From] != nil {
			advice = fmt.Sprintf("The object was imported under the default. To import another, end the ID with ?%s=VALUE", scope.From)
		}
		return &AttributeError{Path: scope.From, Err: fmt.Errorf("%s helps to identify the object, and this plan would only change it in the state. %s", scope.From, advice)}
	}
	return nil
}

// cutScopes takes ?name=value off the end of an import ID. Any other question mark is part of a key.
func (o *Object) cutScopes(id string) (string, value.Object) {
	at := strings.LastIndex(id, "?")
	if at < 0 {
		return id, nil
	}
	query, err := url.ParseQuery(id[at+1:])
	if err != nil || len(query) == 0 {
		return id, nil
	}
	scopes := value.Object{}
	for name := range query {
		if !slices.ContainsFunc(o.Resource.Scopes(), func(scope api.Param) bool { return scope.From == name }) {
			return id, nil
		}
		if text := query.Get(name); text != "" {
			v, fits := partFrom(o.attribute(name), text)
			if !fits {
				return id, nil
			}
			scopes[name] = v
		}
	}
	return id[:at], scopes
}

// scopesText is the end of the import ID of an object with these values.
func (o *Object) scopesText(known value.Object) string {
	query := url.Values{}
	for _, scope := range o.Resource.Scopes() {
		if v := known[scope.From]; v != nil && value.IsKnown(v) && !o.attribute(scope.From).Has(api.Sensitive) {
			query.Set(scope.From, value.Text(v))
		}
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}
