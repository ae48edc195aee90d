package engine

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

var (
	// fieldProperties are the properties in which error documents name a field.
	fieldProperties = []string{"field", "fieldname", "name", "param", "parameter", "pointer", "path", "loc", "property", "attribute", "target"}
	// errorProperties are an error document's own, whatever fields the object has.
	errorProperties = []string{"message", "title", "type", "status", "code", "detail", "details", "description", "error", "errors", "url", "id", "reason"}
	quotedName      = lazy.Regexp("[\\[\"'`]([\\w.]+)[\\]\"'`]|^([\\w.]+)(?::| is | must | cannot )")
	pathSeparators  = lazy.Regexp(`[./\[\]#$]+`)
)

// Blame returns the dotted path of the input that a validation error names, or "".
func Blame(attributes []api.Attribute, err error) string {
	var refused *transport.StatusError
	if !errors.As(err, &refused) || !IsInvalid(err) && refused.Status != http.StatusConflict {
		return ""
	}
	document, _ := value.Parse(string(refused.Body))
	names := fieldsNamedIn(document)
	for _, found := range quotedName().FindAllStringSubmatch(refused.Message, -1) {
		names = append(names, found[1]+found[2])
	}
	for _, name := range names {
		if path := resolveField(attributes, pathSeparators().Split(name, -1)); path != "" {
			return path
		}
	}
	return ""
}

// IsInvalid reports whether the server refused a request for what it held.
func IsInvalid(err error) bool {
	status := transport.StatusOf(err)
	return status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
}

func fieldsNamedIn(document any) []string {
	var named, keyed []string
	for _, element := range value.Elements(document) {
		named = append(named, fieldsNamedIn(element)...)
	}
	fields := value.Fields(document)
	for _, key := range value.Names(fields) {
		if slices.Contains(fieldProperties, simplify(key)) {
			var segments []string
			value.Leaves(fields[key], func(leaf any) { segments = append(segments, value.Text(leaf)) })
			named = append(named, strings.Join(segments, "."))
		}
		named = append(named, fieldsNamedIn(fields[key])...)
		// Some servers map each field to its complaints.
		if _, isList := fields[key].([]any); isList && key != "errors" || !isList && !slices.Contains(errorProperties, key) && !slices.Contains(fieldProperties, key) {
			keyed = append(keyed, key)
		}
	}
	return append(named, keyed...)
}

// resolveField follows a field's path as far as single objects lead, past any envelope before it.
func resolveField(attributes []api.Attribute, segments []string) string {
	if len(segments) > 1 && segments[0] == "body" {
		segments = segments[1:]
	}
	for i, segment := range segments {
		for _, a := range api.InSchema(attributes) {
			if !a.IsInput() || !isOneOf(simplify(segment), []string{simplify(a.Name), simplify(a.CreatePlace()), simplify(a.UpdatePlace())}) {
				continue
			}
			if nested := resolveField(a.Attributes, segments[i+1:]); nested != "" {
				return a.Name + "." + nested
			}
			return a.Name
		}
	}
	return ""
}
