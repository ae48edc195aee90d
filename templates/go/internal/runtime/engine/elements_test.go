package engine

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestElementOfRelationshipHasItsTypeOnce(t *testing.T) {
	books := api.Attribute{Name: "book_ids", Type: api.Set, Is: api.Optional, Elem: &api.Attribute{Type: api.String, Related: "books"}}
	add := &api.ElementCall{Fields: []api.ElementField{{Place: "id", From: "book_ids"}, {Place: "type", Constant: `"books"`}}}
	link := asLink(&api.Resource{Attributes: []api.Attribute{books}}, &api.ListUpdate{Attribute: "book_ids", Add: add})
	if got := value.JSON(elementBody(link, &books, add, withElement(&books, nil, "7"))); got != `{"id":"7","type":"books"}` {
		t.Errorf("the body is %s", got)
	}
}
