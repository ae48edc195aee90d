package value

import (
	"strconv"
	"strings"
)

var (
	unescape = strings.NewReplacer("~1", "/", "~0", "~")
	escape   = strings.NewReplacer("~", "~0", "/", "~1")
)

// Segments splits a place: a JSON Pointer with no leading slash.
func Segments(place string) []string {
	if place == "" {
		return nil
	}
	segments := strings.Split(place, "/")
	for i, segment := range segments {
		segments[i] = unescape.Replace(segment)
	}
	return segments
}

// Place is the place of one property.
func Place(property string) string {
	return escape.Replace(property)
}

// PlaceIn is the place of a property in an envelope, or at the top if that is empty.
func PlaceIn(envelope, property string) string {
	if envelope == "" {
		return Place(property)
	}
	return Place(envelope) + "/" + Place(property)
}

// At returns what the document holds at a place, and whether it has that place at all.
func At(document any, place string) (any, bool) {
	for _, segment := range Segments(place) {
		switch parent := document.(type) {
		case Object:
			child, ok := parent[segment]
			if !ok {
				return nil, false
			}
			document = child
		case []any:
			index, err := strconv.Atoi(segment)
			if err != nil || index < 0 || index >= len(parent) {
				return nil, false
			}
			document = parent[index]
		default:
			return nil, false
		}
	}
	return document, true
}

// Dotted returns what an object holds at a dotted path of names. All that lies in an unknown value is unknown.
func Dotted(object Object, path string) any {
	var v any = object
	for name := range strings.SplitSeq(path, ".") {
		if name != "" && !IsUnknown(v) {
			v = Fields(v)[name]
		}
	}
	return v
}

// Put returns a copy of the document with v at a place. The segment "-" makes a list of one.
func Put(document any, place string, v any) any {
	return put(document, Segments(place), v)
}

func put(document any, segments []string, v any) any {
	if len(segments) == 0 {
		return v
	}
	if segments[0] == "-" {
		return []any{put(nil, segments[1:], v)}
	}
	fields := Merge(Fields(document))
	fields[segments[0]] = put(fields[segments[0]], segments[1:], v)
	return fields
}

// Set is Put on an object that the caller owns. The place is not empty.
func Set(object Object, place string, v any) {
	segments := Segments(place)
	object[segments[0]] = put(object[segments[0]], segments[1:], v)
}

// Remove takes a place out of an object that the caller owns, with any parents that this leaves empty.
func Remove(object Object, place string) {
	first, rest, nested := strings.Cut(place, "/")
	name := unescape.Replace(first)
	if nested {
		child := Merge(Fields(object[name]))
		Remove(child, rest)
		if len(child) > 0 {
			object[name] = child
			return
		}
	}
	delete(object, name)
}
