package engine

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// tagPlaces are where an object has its own entity tag: in OData 4, 3 and 2, in SCIM, and by custom.
var tagPlaces = []string{"@odata.etag", "@etag", "odata.etag", "__metadata/etag", "meta/version", "etag", "eTag", "ETag", "_etag"}

// TagFor returns the tag that a call sends in If-Match, if any. RFC 9110 compares that header strongly, so a weak
// tag, such as a proxy makes of one when it compresses, never matches. An API that hands one out in the object means it to.
func (reading *Reading) TagFor(call *api.Call) string {
	if reading.ETag != "" && !strings.HasPrefix(reading.ETag, "W/") {
		return reading.ETag
	}
	bare := ""
	for _, place := range tagPlaces {
		found, _ := value.At(reading.Document, place)
		switch tag, _ := found.(string); {
		case strings.HasPrefix(strings.TrimPrefix(tag, "W/"), `"`):
			return tag
		case tag != "" && reading.ETag == `W/"`+tag+`"`:
			return `"` + tag + `"`
		case tag != "" && place != "meta/version":
			bare = tag
		}
	}
	switch {
	case !call.NeedsIfMatch:
		return ""
	case reading.ETag != "":
		return reading.ETag
	}
	return bare
}

// sendsTag reports whether one of a resource's calls takes If-Match.
func sendsTag(r *api.Resource) bool {
	return r.Delete != nil && r.Delete.IfMatch || slices.ContainsFunc(r.Update, func(call api.Call) bool { return call.IfMatch })
}
