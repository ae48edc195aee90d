package upload

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Files holds what each mark stands for: one file, or a list of them.
type Files map[string]any

// Attributes returns the root attributes that are files, and not yet marks.
func Attributes(r *api.Resource) []*api.Attribute {
	return slices.DeleteFunc(api.InSchema(r.Attributes), func(a *api.Attribute) bool { return !a.IsFile() || a.Type == api.String })
}

// Marked returns the resource with a string in the place of each of its files.
func Marked(r *api.Resource) *api.Resource {
	marked := *r
	marked.Attributes = slices.Clone(r.Attributes)
	for _, a := range Attributes(&marked) {
		a.Type, a.Format, a.Elem, a.Attributes = api.String, api.File, nil, nil
	}
	return &marked
}

// Mark sums up what an upload sends. Where the bytes come from is no part of that.
func Mark(v any) any {
	if value.IsEmpty(v) {
		return nil
	}
	var sent []any
	for _, one := range listOf(v) {
		f := file(value.Fields(one))
		if sent = append(sent, f[digest], f[filename], f[contentType]); value.IsUnknown(one) || !value.IsKnown(sent) {
			return value.Unknown
		}
	}
	return fmt.Sprintf("file-%x", sha256.Sum256([]byte(value.JSON(sent))))
}

// Add notes a file that may have to be sent, and returns its mark.
func (files Files) Add(v any) any {
	mark := Mark(v)
	if text, isKnown := mark.(string); isKnown {
		files[text] = v
	}
	return mark
}

// in returns the files that a value is the mark of.
func (files Files) in(v any) []file {
	mark, _ := v.(string)
	var found []file
	for _, one := range listOf(files[mark]) {
		if fields := value.Fields(one); fields != nil {
			found = append(found, fields)
		}
	}
	return found
}

// AreIn reports whether a document has the mark of a file anywhere.
func (files Files) AreIn(document any) bool {
	found := false
	if len(files) > 0 {
		value.Leaves(document, func(leaf any) { found = found || len(files.in(leaf)) > 0 })
	}
	return found
}

func listOf(v any) []any {
	if elements, isList := v.([]any); isList {
		return elements
	}
	return []any{v}
}
