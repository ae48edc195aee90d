package engine

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// mayMoveTo reports whether a write would still be about the same object at another address.
func (e *Engine) mayMoveTo(ctx context.Context, r *api.Resource, call *api.Call, at value.Object, target *url.URL) bool {
	if keepsAddress(r, call, at, target) && !e.isOtherItem(call, at, target) {
		return true
	}
	// A renamed object has other keys. Its read is then sent on to the same place.
	if r.Read == nil || len(r.Read.Match) > 0 || r.IAM != nil || len(MissingKeys(r, at)) > 0 {
		return false
	}
	rest, isBelow := strings.CutPrefix(call.Path, r.Read.Path)
	if !isBelow {
		return false
	}
	reading, err := e.Read(ctx, r, at)
	return err == nil && value.Fields(reading.Document) != nil && !reading.IsAnother(r, at) && reading.movedTo+wire.Fill(rest, at) == target.Path
}

// IsAnother reports whether a redirect led a read to an object with another id, such as the one that this was merged into.
// A rename keeps the id, unless the id is the name.
func (reading *Reading) IsAnother(r *api.Resource, state value.Object) bool {
	ours, theirs := state["id"], reading.Values["id"]
	if reading.movedTo == "" || value.IsEmpty(ours) || value.IsUnknown(ours) || value.IsEmpty(theirs) || value.SameSpelling(ours, theirs) {
		return false
	}
	return !slices.ContainsFunc(r.Attributes, func(a api.Attribute) bool {
		return a.IsInput() && !a.Has(api.Parent) && value.SameSpelling(reading.Values[a.Name], theirs)
	})
}

// keepsAddress reports whether a target still holds each value that addresses the object, and ends as the call's path does.
func keepsAddress(r *api.Resource, call *api.Call, at value.Object, target *url.URL) bool {
	own, _ := wire.Expand(call.Path, at)
	literals, segments := segmentsOf(call.Path), segmentsOf(own)
	rest := segmentsOf(target.EscapedPath())
	// Only a collection at the top may have another name there, and never that of what lies above it.
	last := rest[len(rest)-1]
	mayRename := call.Method == http.MethodPost && len(wire.Placeholders(call.Path)) == 0 && !slices.Contains(segments, last)
	if last != segments[len(segments)-1] && !mayRename {
		return false
	}
	for _, segment := range segments {
		if slices.Contains(literals, segment) {
			continue
		}
		found := slices.Index(rest, segment)
		if found < 0 {
			return false
		}
		rest = rest[found+1:]
	}
	return !slices.ContainsFunc(call.Params, func(param api.Param) bool {
		return param.In == api.Query && r.IsKey(param.From) && target.Query().Get(param.Name) != value.Text(at[param.From])
	})
}

func segmentsOf(escapedPath string) []string {
	segments := strings.Split(strings.Trim(escapedPath, "/"), "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment)
	}
	return segments
}

// isOtherItem reports whether a target is the path of some declared object that the call's own path is not.
func (e *Engine) isOtherItem(call *api.Call, at value.Object, target *url.URL) bool {
	own, _ := wire.Expand(call.Path, at)
	path, _ := e.Client.RelativePath(transport.Request{Method: call.Method, Template: call.Path}, target)
	return slices.ContainsFunc(e.Provider.Resources, func(r *api.Resource) bool {
		return slices.ContainsFunc(ItemPaths(r), func(template string) bool { return fits(template, path) && !fits(template, own) })
	})
}

// awaitRedirect follows a write that was answered by a redirect to its job, if it names one.
// Otherwise a read of the object has to decide, and it is an error if there is none.
func (e *Engine) awaitRedirect(ctx context.Context, receipt *Receipt) error {
	r, target := receipt.resource, receipt.redirected.Target
	if target != nil && AddressIn(r, target.EscapedPath()) == nil && e.isJob(ctx, receipt, target) {
		receipt.monitor, receipt.Redirect = target, ""
		return e.awaitMonitor(ctx, receipt)
	}
	if r.Read == nil {
		return receipt.redirected
	}
	return nil
}

func (e *Engine) isJob(ctx context.Context, receipt *Receipt, target *url.URL) bool {
	from := receipt.response.URL
	if !transport.SameOrigin(target, from) || transport.IsAbove(target, from) || target.Path == from.Path {
		return false
	}
	response, err := e.Client.Do(ctx, transport.Request{
		URL: target.String(), Header: acceptAfter(receipt.call), Repeatable: true, SecretFields: wire.SecretFields(receipt.resource.Attributes),
	})
	if err != nil {
		return false
	}
	body, _ := response.JSON()
	job, status := jobIn(body)
	isDeclared := false
	if receipt.call.Job != nil {
		_, isDeclared = wire.MatchPath(receipt.call.Job.Poll, target.EscapedPath())
	}
	return response.Status == http.StatusAccepted || status != nil && (isDeclared || isJobAt(job, target) || jobPath().MatchString(target.Path))
}

var jobPath = lazy.Regexp(`(?i)/(jobs?|tasks?|operations?|actions|queue)/[^/]+`)
