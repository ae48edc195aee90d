package wire

import (
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Form writes an object as application/x-www-form-urlencoded.
func Form(stated []api.Param, object value.Object) []byte {
	var written []string
	for _, name := range value.Names(object) {
		v := object[name]
		field, isStated := FieldOf(stated, name)
		// Where the spec says nothing, a list of scalars repeats its name, and anything deeper has brackets.
		if !isStated && (value.Fields(v) != nil || slices.ContainsFunc(value.Elements(v), isNested)) {
			field.Style = api.Deep
		}
		for _, pair := range Pairs(field, v) {
			written = append(written, url.QueryEscape(pair.Name)+"="+strings.ReplaceAll(pair.Escaped(), "%20", "+"))
		}
	}
	return []byte(strings.Join(written, "&"))
}

// FieldOf says how a field of a form is written, and whether that is stated.
func FieldOf(stated []api.Param, name string) (api.Param, bool) {
	if at := slices.IndexFunc(stated, func(field api.Param) bool { return field.Name == name }); at >= 0 {
		return stated[at], true
	}
	return api.Param{Name: name}, false
}

func isNested(v any) bool { return value.Fields(v) != nil || value.Elements(v) != nil }
