package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// ErrUnconfirmable means that nothing in the API can confirm that an object is gone.
var ErrUnconfirmable = errors.New("the API has no list, parent or credential check that could confirm it")

// parentRead is a read above an object, whose answer shows that the endpoint and the credentials reach that far.
type parentRead struct {
	request transport.Request
	// template names it in messages.
	template string
	isList   bool
}

// ConfirmGone makes sure that "not found" can be believed: servers also say it at a wrong endpoint, and of what
// the credentials may not see. It counts once the nearest list or parent has answered, or is itself seen to be gone.
func (e *Engine) ConfirmGone(ctx context.Context, r *api.Resource, at value.Object) error {
	if _, evident := e.evident.Load(nameOf(r, at)); evident {
		return nil
	}
	ctx = SharingLists(ctx)
	var missing *parentRead
	var missingErr error
	path, _ := wire.Expand(cmp.Or(r.Read, r.Delete, &r.Create[0]).Path, at)
	if list, _ := nearestList(r, at); list != nil {
		siblings, err := e.someSiblings(ctx, r, at)
		switch {
		case err == nil && shows(r, siblings, at):
			return notConfirmed(fmt.Errorf("%s %s still shows it", list.Method, list.Path))
		case err == nil:
			return nil
		case IsGone(r, err) && len(e.parentsOf(r)) > 0:
			return e.confirmParentGone(ctx, e.parentsOf(r)[0], at, err)
		case IsGone(r, err) && !isUnusable(err):
			missing, missingErr = &parentRead{template: list.Path, isList: true}, err
			path, _ = wire.Expand(list.Path, at)
		case !isUnusable(err):
			return notConfirmed(err)
		}
	}

	for _, above := range e.readsAbove(r, at, path) {
		err := e.ask(transport.Unhooked(ctx), above.request)
		switch {
		// A parent that is there has its lists, unless they are hidden from these credentials.
		case err == nil && missing != nil && missing.isList && !above.isList:
			return notConfirmed(missingErr)
		case err == nil:
			return nil
		case IsGone(r, err) && !isUnusable(err):
			missing, missingErr = &above, err
		case !isUnusable(err):
			return notConfirmed(err)
		}
	}

	switch {
	// A list goes only with its parent, so one that has none is never gone.
	case missing != nil && missing.isList && (!e.isBeside(r, e.Provider.Check) || len(wire.Placeholders(missing.template)) == 0):
		return notConfirmed(missingErr)
	case !e.isBeside(r, e.Provider.Check):
		return ErrUnconfirmable
	}
	return e.checkCredentials(transport.Unhooked(ctx), r, at)
}

// readsAbove returns the declared reads of the paths above one, the nearest first.
func (e *Engine) readsAbove(object *api.Resource, at value.Object, path string) []parentRead {
	type read struct {
		call   *api.Call
		isList bool
	}
	var reads []read
	for _, r := range e.Provider.Resources {
		if r.Read != nil && len(r.Read.Match) == 0 {
			reads = append(reads, read{r.Read, false})
		}
		for i := range r.Lists {
			reads = append(reads, read{&r.Lists[i], true})
		}
	}
	for _, source := range e.Provider.DataSources {
		reads = append(reads, read{&source.Read, source.Items != ""})
	}

	var found []parentRead
	for path = strings.TrimSuffix(path, "/"); strings.LastIndex(path, "/") > 0; {
		path = path[:strings.LastIndex(path, "/")]
		var best *read
		for i, one := range reads {
			// /users/me is no match for /users/{name} where both are declared.
			if one.call.Method == http.MethodGet && fits(one.call.Path, path) &&
				(best == nil || strings.Count(one.call.Path, "{") < strings.Count(best.call.Path, "{")) {
				best = &reads[i]
			}
		}
		if best == nil || !e.isBeside(object, best.call) {
			continue
		}
		call := *best.call
		call.Path = path + call.Path[len(strings.TrimSuffix(call.Path, "/")):]
		// Its own arguments are not this object's.
		call.Params = withoutArguments(call.Params, object)
		if request, err := Build(object, scoped(object, call), at, Payload{}); err == nil {
			request.Template = best.call.Path
			found = append(found, parentRead{request, best.call.Path, best.isList})
		}
	}
	return found
}

// fits reports whether an escaped path is one that a template stands for.
func fits(template, path string) bool {
	wanted, got := strings.Split(strings.TrimSuffix(template, "/"), "/"), strings.Split(strings.TrimSuffix(path, "/"), "/")
	return slices.EqualFunc(wanted, got, func(pattern, segment string) bool {
		if strings.HasSuffix(pattern, ")") || strings.HasPrefix(pattern, ".{") || strings.Contains(pattern, ";") {
			_, isKeyed := wire.Match(pattern, segment)
			return isKeyed
		}
		return pattern == segment || strings.HasPrefix(pattern, "{") && strings.HasSuffix(pattern, "}")
	})
}

// ask makes a read for its status alone, once until the next write.
func (e *Engine) ask(ctx context.Context, request transport.Request) error {
	_, err := e.lists.get(ctx, request, "status", func() ([]any, error) {
		response, err := e.Client.Do(ctx, request)
		if err == nil {
			// A web page answers 200 to anything.
			_, err = response.JSON()
		}
		return nil, err
	})
	return err
}

func (e *Engine) checkCredentials(ctx context.Context, r *api.Resource, at value.Object) error {
	e.checking.Lock()
	defer e.checking.Unlock()
	if e.checked {
		return nil
	}
	request, err := Build(r, scoped(r, *e.Provider.Check), at, Payload{})
	if err == nil {
		_, err = e.Client.Do(ctx, request)
	}
	if err != nil && !isUnusable(err) {
		return notConfirmed(err)
	}
	e.checked = true
	return nil
}

// isUnusable reports whether a read was turned down for its form, which says nothing against the endpoint or the credentials.
func isUnusable(err error) bool {
	status := transport.StatusOf(err)
	return IsInvalid(err) || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented
}

// notConfirmed does not wrap its cause, whose status must not pass for the object's.
func notConfirmed(cause error) error {
	return fmt.Errorf("the object was not found, but that could not be confirmed, so it stays in state. "+
		"Check the provider's endpoint and credentials. If the object is really gone, remove it with `terraform state rm`.\n\n%s", cause.Error())
}
