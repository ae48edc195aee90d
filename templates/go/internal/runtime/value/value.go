// Package value works on plain JSON-like values: nil, bool, string,
// json.Number, []any and Object, plus Unknown while planning.
package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Object is a JSON object, or the attributes of an object by name.
type Object = map[string]any

type unknown struct{}

// Unknown stands for a value that only apply will tell.
var Unknown any = unknown{}

// IsUnknown reports whether v itself is Unknown.
func IsUnknown(v any) bool {
	_, is := v.(unknown)
	return is
}

// IsKnown reports whether nothing in v is Unknown.
func IsKnown(v any) bool {
	known := true
	Leaves(v, func(leaf any) { known = known && !IsUnknown(leaf) })
	return known
}

// Leaves visits everything in v that is neither a list nor an object.
func Leaves(v any, visit func(any)) {
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			Leaves(element, visit)
		}
	case Object:
		for _, field := range v {
			Leaves(field, visit)
		}
	default:
		visit(v)
	}
}

// Fields returns v if it is an object, and otherwise nil, which reads as an empty one.
func Fields(v any) Object {
	fields, _ := v.(Object)
	return fields
}

// Elements returns v if it is a list, and otherwise nil.
func Elements(v any) []any {
	elements, _ := v.([]any)
	return elements
}

// Merge returns a new object with the fields of all. The later ones win.
func Merge(objects ...Object) Object {
	merged := Object{}
	for _, object := range objects {
		maps.Copy(merged, object)
	}
	return merged
}

// Names returns the object's keys in order.
func Names(object Object) []string {
	return slices.Sorted(maps.Keys(object))
}

// IsEmpty reports whether v is null, "", [] or {}.
func IsEmpty(v any) bool {
	switch v := v.(type) {
	case nil:
		return true
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	case Object:
		return len(v) == 0
	}
	return false
}

// IsZero reports whether v is empty, false or 0: what many servers leave out of an answer.
func IsZero(v any) bool {
	switch v := v.(type) {
	case bool:
		return !v
	case json.Number:
		return Text(v) == "0"
	}
	return IsEmpty(v)
}

// Equal compares exactly, except that a number's spelling does not count and
// a missing field is a null one. Unknown equals nothing.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case unknown:
		return false
	case json.Number:
		b, ok := b.(json.Number)
		return ok && Text(a) == Text(b)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case Object:
		b, ok := b.(Object)
		return ok && equalFields(a, b)
	}
	return a == b
}

func equalFields(a, b Object) bool {
	for name, field := range a {
		if !Equal(field, b[name]) {
			return false
		}
	}
	for name, field := range b {
		if _, shared := a[name]; !shared && field != nil {
			return false
		}
	}
	return true
}

// Identical is Equal, except that Unknown is the same as Unknown and that an object's own null fields count.
func Identical(a, b any) bool {
	return reflect.DeepEqual(a, b) || IsKnown(a) && Equal(a, b) && len(Fields(a)) == len(Fields(b))
}

// Text spells a scalar as it would stand in a URL, and anything else as JSON.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case json.Number:
		if plain, ok := Number(string(v)); ok {
			return string(plain)
		}
		return string(v)
	}
	return JSON(v)
}

// JSON encodes v compactly, with sorted keys.
func JSON(v any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	// Only values outside this package's domain can fail to encode.
	if err := encoder.Encode(v); err != nil {
		return "null"
	}
	return string(bytes.TrimSpace(text.Bytes()))
}

// Parse decodes one JSON value, keeping its numbers exact.
func Parse(text string) (any, error) {
	var v any
	if err := Unmarshal([]byte(text), &v); err != nil {
		return nil, err
	}
	return v, nil
}

// Unmarshal is json.Unmarshal with exact numbers.
func Unmarshal(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the JSON value")
	}
	return nil
}

// WithoutNulls leaves out the null fields at any depth. State has one for each unset attribute, and a request may not take it.
func WithoutNulls(v any) any {
	switch v := v.(type) {
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = WithoutNulls(element)
		}
		return elements
	case Object:
		fields := Object{}
		for name, field := range v {
			if field != nil {
				fields[name] = WithoutNulls(field)
			}
		}
		return fields
	}
	return v
}
