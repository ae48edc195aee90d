package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// WriteElements makes one call on some elements of a list. There is one, unless the call takes a Batch.
func (e *Engine) WriteElements(ctx context.Context, r *api.Resource, list *api.ListUpdate, step *api.ElementCall, at value.Object, elements []any) (*Receipt, error) {
	a, link, call := api.Find(r.Attributes, list.Attribute), asLink(r, list), step.Call
	var documents []any
	for _, element := range elements {
		at = withElement(a, at, element)
		document, err := e.WithTarget(ctx, link, at, elementBody(link, a, step, at), step == list.Remove)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	payload := Payload{Document: documents[0], Repeatable: step != list.Add}
	if outer, inner, isList := strings.Cut("/"+call.Wrap+"/", "/-/"); isList {
		for i, document := range documents {
			documents[i] = value.Put(nil, strings.TrimSuffix(inner, "/"), document)
		}
		call.Wrap, payload.Document = strings.TrimPrefix(outer, "/"), documents
	}
	return e.write(ctx, link, &call, at, payload)
}

// asLink is the resource with one element's values in the place of the list.
func asLink(r *api.Resource, list *api.ListUpdate) *api.Resource {
	link, a := *r, api.Find(r.Attributes, list.Attribute)
	element := *a.Elem
	element.Name, element.Is = a.Name, element.Is|api.Required|a.Is&api.Sensitive
	// The call has the type of a JSON:API relationship among its own fields.
	element.Related = ""
	for _, field := range list.Add.Fields {
		if field.From == a.Name {
			element.Wire = field.Place
		}
	}
	link.Target = list.Target
	link.Attributes = append(slices.DeleteFunc(slices.Clone(r.Attributes), func(other api.Attribute) bool { return other.Name == a.Name }), element)
	for _, field := range a.Elem.Attributes {
		field.Wire, field.Name = field.CreatePlace(), a.Name+"."+field.Name
		link.Attributes = append(link.Attributes, field)
	}
	return &link
}

func withElement(a *api.Attribute, at value.Object, element any) value.Object {
	at = value.Merge(at, value.Object{a.Name: element})
	for _, field := range a.Elem.Attributes {
		at[a.Name+"."+field.Name] = value.Fields(element)[field.Name]
	}
	return at
}

func elementBody(link *api.Resource, a *api.Attribute, step *api.ElementCall, at value.Object) any {
	var document any
	if len(step.Call.Only) > 0 {
		fields := slices.DeleteFunc(slices.Clone(a.Elem.Attributes), func(field api.Attribute) bool { return !slices.Contains(step.Call.Only, field.Name) })
		// A call may name the element by an id that the server gave it.
		for i := range fields {
			fields[i].Is &^= api.Output
		}
		document = wire.Encode(fields, value.Fields(value.WithoutNulls(at[a.Name])), wire.ForCreate)
	}
	for _, field := range step.Fields {
		v, _ := value.Parse(field.Constant)
		if field.From != "" {
			v = wire.Parameter(api.Find(link.Attributes, field.From), at[field.From])
		}
		if field.Quoted {
			v = value.Text(v)
		}
		document = value.Put(document, field.Place, v)
	}
	return document
}

// readLinks reads all the links of one object. A list that was not read to its end is an error, since it may hide one.
func (e *Engine) readLinks(ctx context.Context, r *api.Resource, request transport.Request) (*Reading, error) {
	elements, err := e.lists.get(ctx, request, r.Read.Unwrap, func() ([]any, error) { return e.list(ctx, r.Read, request, allPages) })
	if err != nil {
		return nil, err
	}
	for _, element := range elements {
		if value.IsEmpty(LinkIn(r, element)) {
			return nil, fmt.Errorf("%s %s: an element of the list has no key that identifies it", request.Method, r.Read.Path)
		}
	}
	return &Reading{Document: append([]any{}, elements...)}, nil
}

// LinkIn decodes one element of the list of a resource that OwnsLinks. It is nil if that cannot be read.
func LinkIn(r *api.Resource, element any) any {
	links := r.Links()
	if decoded := value.Elements(wire.Decode([]api.Attribute{*links}, []any{element}, nil)[links.Name]); len(decoded) == 1 {
		return decoded[0]
	}
	return nil
}
