package acctest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

func answeringCalls(r *api.Resource) []api.Call {
	calls := slices.Concat(r.Create, r.Update, r.Lists)
	if r.Read != nil {
		calls = append(calls, *r.Read)
	}
	return calls
}

// envelopesOf says, by resource and call, where the provider looks for an object in an answer, unless that is at the top.
func envelopesOf(provider *api.Provider) map[string][]string {
	envelopes := map[string][]string{}
	for _, r := range provider.Resources {
		for _, call := range answeringCalls(r) {
			if key := envelopeKey(r, call); call.Unwrap != "" && !slices.Contains(envelopes[key], call.Unwrap) {
				envelopes[key] = append(envelopes[key], call.Unwrap)
			}
		}
	}
	return envelopes
}

func envelopeKey(r *api.Resource, call api.Call) string {
	return r.Name + " " + call.Method + " " + call.Path
}

// checkEnvelopes fails a replay in which an envelope has changed for the worse. The provider alone would not
// show that, since it looks around for an object that is not where it is declared.
func (r *run) checkEnvelopes(resource *api.Resource, recorded map[string][]string) hook.Resource {
	return hook.Resource{Response: func(_ context.Context, request *transport.Request, response *transport.Response) error {
		body, _ := value.Parse(string(response.Body))
		for _, call := range answeringCalls(resource) {
			places := recorded[envelopeKey(resource, call)]
			if call.Method != request.Method || call.Path != request.Template || slices.Contains(places, call.Unwrap) {
				continue
			}
			was := cmp.Or(places...)
			if fieldsAt(resource, body, call.Unwrap) < fieldsAt(resource, body, was) {
				why := fmt.Sprintf("was answered with the %s at %s, and not at %s", resource.Name, placeName(was), placeName(call.Unwrap))
				return r.player.Fail(call.Method+" "+call.Path, why)
			}
		}
		return nil
	}}
}

// fieldsAt counts the attributes that the object at a place has, or the first one of a list there.
func fieldsAt(r *api.Resource, body any, place string) int {
	object, _ := value.At(body, place)
	if elements := value.Elements(object); len(elements) > 0 {
		object = elements[0]
	}
	return len(slices.DeleteFunc(api.InSchema(r.Attributes), func(a *api.Attribute) bool {
		_, isThere := value.At(object, a.ReadPlace())
		return !isThere
	}))
}

func placeName(place string) string {
	if place == "" {
		return "the top"
	}
	return fmt.Sprintf("%q", place)
}
