package engine

import (
	"errors"
	"slices"

	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

var (
	clauseEnd    = lazy.Regexp(`[;\n]|\. `)
	quotedObject = lazy.Regexp(`\{\s*["'].*\}`)
	// requestProperties are those in which an error document repeats what it was sent.
	requestProperties = []string{"input", "request", "received", "payload"}
)

// Objections divides a refusal into its single complaints. Each starts with the names of the field that it is filed under.
func Objections(err error) []string {
	var refused *transport.StatusError
	if !errors.As(err, &refused) {
		return nil
	}
	document, notJSON := value.Parse(string(refused.Body))
	if notJSON != nil {
		document = refused.Message
	}
	return objectionsIn("", document)
}

func objectionsIn(subject string, document any) []string {
	var found []string
	if text, isText := document.(string); isText {
		for _, clause := range clauseEnd().Split(quotedObject().ReplaceAllString(text, ""), -1) {
			found = append(found, subject+" "+clause)
		}
	}
	for _, element := range value.Elements(document) {
		found = append(found, objectionsIn(subject, element)...)
	}
	fields := value.Fields(document)
	keys := value.Names(fields)
	for _, key := range keys {
		if _, isText := fields[key].(string); isText && isOneOf(simplify(key), fieldProperties) || key == "loc" || key == "path" {
			value.Leaves(fields[key], func(leaf any) { subject += " " + value.Text(leaf) })
		}
	}
	for _, key := range keys {
		switch _, isList := fields[key].([]any); {
		case slices.Contains(requestProperties, key) && !isList:
		case isList && key != "errors" || !slices.Contains(errorProperties, key) && !slices.Contains(fieldProperties, key):
			// Some servers map each field to its complaints.
			found = append(found, objectionsIn(subject+" "+key, fields[key])...)
		default:
			found = append(found, objectionsIn(subject, fields[key])...)
		}
	}
	return found
}
