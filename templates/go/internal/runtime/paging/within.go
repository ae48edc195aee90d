package paging

import (
	"net/url"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// heldIn reads back the object that a request has in one query parameter, as JSON or as names and values in turn.
func heldIn(request transport.Request, holder api.Param) any {
	text := request.Query.Get(holder.Name)
	if holder.Style == api.AsJSON {
		document, _ := value.Parse(text)
		return document
	}
	// Only the escaped form tells a separator from a comma in a value.
	pieces := strings.Split(text, holder.Join)
	if escaped, isSpelled := request.Escaped[holder.Name+"="+text]; isSpelled && holder.Join == "," {
		pieces = strings.Split(escaped, ",")
		for i, piece := range pieces {
			pieces[i], _ = url.PathUnescape(piece)
		}
	}
	members := value.Object{}
	for i := 0; i+1 < len(pieces); i += 2 {
		members[pieces[i]] = pieces[i+1]
	}
	return members
}

// withMembers sets places in that object, beside what it has. The request's query must be the caller's own.
func withMembers(request transport.Request, holder api.Param, members value.Object) transport.Request {
	if len(members) == 0 {
		return request
	}
	document := heldIn(request, holder)
	for place, v := range members {
		document = value.Put(document, place, v)
	}
	request.Query.Del(holder.Name)
	for _, pair := range wire.Pairs(holder, document) {
		request.AddQuery(pair.Name, pair.Text(), pair.Escaped())
	}
	return request
}
