package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

const (
	// appearLag is how long a create whose answer was lost is looked for at once.
	appearLag = 3 * time.Second
	// answerGrace is how long a server is given to finish a request whose answer was lost.
	answerGrace = 10 * time.Second
)

// namingAttributes tell one object from another, whatever the server does to the rest.
var namingAttributes = []string{"name", "display_name", "title", "slug", "key", "label", "login", "username", "email"}

// appears reports whether a read shows what a create sent, although no answer said that it was carried out.
func (o *Object) appears(ctx context.Context, c *change) bool {
	if o.Resource.Read == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, appearLag)
	defer cancel()
	for pace := new(engine.Pace); ; {
		reading, err := o.Engine.Read(ctx, o.Resource, c.at)
		if err == nil {
			return resembles(o.Resource.Attributes, c.chosen, reading.Values)
		}
		if !errors.Is(err, engine.ErrGone) || pace.Wait(ctx, 0) != nil {
			return false
		}
	}
}

// leaveMarker ends a create that may have been carried out. Its tainted state keeps the next apply from repeating it blindly.
func (o *Object) leaveMarker(call *api.Call, state value.Object, err error) (value.Object, error) {
	// To repeat these makes no second object, and no read could find the first.
	if r := o.Resource; r.Kind == api.Singleton || r.Read == nil && call.Method == http.MethodPut && len(engine.MissingKeys(r, state)) == 0 {
		return nil, err
	}
	o.Memory.Unconfirmed = &reconcile.Unconfirmed{At: time.Now().UnixNano()}
	return state, fmt.Errorf("%w\n\nThe object may exist, so the request was not repeated. The state holds a tainted placeholder for it. "+
		"The next plan looks for the object, and creates it only if it is not there", err)
}

// isMarker reports whether a state only marks a create whose answer was lost. Terraform drops the private
// state of a tainted object that it tries to replace, so a state that lacks the server's key counts too.
func (o *Object) isMarker(state value.Object) bool {
	if o.Memory.Unconfirmed != nil {
		return true
	}
	keys := o.Resource.Keys
	return o.Memory.Placed == 0 && !o.Memory.Imported && len(keys) > 0 && slices.Contains(engine.MissingKeys(o.Resource, state), keys[len(keys)-1])
}

// clearMarker returns nil once the create that left a marker is seen to have made nothing.
// An object that matches may be someone else's, so none is adopted.
func (o *Object) clearMarker(ctx context.Context, sent value.Object) error {
	var wait time.Duration
	if marker := o.Memory.Unconfirmed; marker != nil {
		if marker.HasWrongKey {
			return o.unreachable()
		}
		wait = min(time.Until(time.Unix(0, marker.At).Add(answerGrace)), answerGrace)
	}
	found, err := o.lookFor(ctx, sent)
	if err == nil && found == nil && wait > 0 {
		if err = new(engine.Pace).Wait(ctx, wait); err == nil {
			found, err = o.lookFor(ctx, sent)
		}
	}
	finding := "an object that matches what was sent exists"
	switch {
	case err == nil && found == nil:
		return nil
	case err != nil:
		finding, found = "it cannot be looked for: "+err.Error(), sent
	}
	return fmt.Errorf("the response to this object's create request was lost, and %s.\n\nCheck the server, and remove the object's placeholder from the state:\n\n"+
		"  terraform state rm %s.NAME\n\nThe next apply then creates it. If the server has it already, import it first:\n\n  %s",
		finding, o.TypeName(), o.importCommand(found))
}

// lookFor returns the address of an object that may be the one that was sent, or nil if there is surely none.
func (o *Object) lookFor(ctx context.Context, sent value.Object) (value.Object, error) {
	r := o.Resource
	if r.Read != nil && len(engine.MissingKeys(r, sent)) == 0 {
		reading, err := o.Engine.Read(ctx, r, sent)
		if err != nil {
			reading, sent, err = o.respelled(ctx, sent, err)
		}
		switch {
		case errors.Is(err, engine.ErrGone):
			return nil, o.confirmGone(ctx, sent)
		case err != nil || !o.Engine.Exists(ctx, r, sent, reading):
			return nil, err
		}
		return sent, nil
	}

	siblings, err := o.Engine.Siblings(ctx, r, sent)
	alike := slices.DeleteFunc(siblings, func(object value.Object) bool { return !resembles(r.Attributes, sent, object) })
	switch len(alike) {
	case 0:
		return nil, err
	case 1:
		return alike[0], nil
	}
	return sent, nil
}

// resembles reports whether an object may be what a create made of the values sent. To miss it would
// make it twice, so its name decides where it has one, and a value that it does not show proves nothing.
func resembles(attributes []api.Attribute, sent, object value.Object) bool {
	isShown := func(a *api.Attribute) bool {
		return a != nil && a.IsInput() && !a.Has(api.Parent|api.Sensitive|api.Rewritten|api.UpdateOnly) && sent[a.Name] != nil && object[a.Name] != nil
	}
	for _, name := range namingAttributes {
		if a := api.Find(attributes, name); isShown(a) && a.Type == api.String {
			return isAlike(sent[name], object[name])
		}
	}
	return !slices.ContainsFunc(api.InSchema(attributes), func(a *api.Attribute) bool {
		if isShown(a) && a.Type == api.Object {
			return !resembles(a.Attributes, value.Fields(sent[a.Name]), value.Fields(object[a.Name]))
		}
		return isShown(a) && a.Type <= api.Bool && !isAlike(sent[a.Name], object[a.Name])
	})
}

// shortestCut is the least length to which a server is thought to cut a value.
const shortestCut = 16

// isAlike allows for a value that the server respelled, made a slug of, qualified or cut short.
func isAlike(sent, got any) bool {
	wanted, text := strings.ToLower(value.Text(sent)), strings.ToLower(value.Text(got))
	return value.SameSpelling(sent, got) || slices.Equal(wordsOf(wanted), wordsOf(text)) ||
		strings.HasPrefix(text, wanted+".") || strings.HasSuffix(text, "/"+wanted) || len(text) >= shortestCut && strings.HasPrefix(wanted, text)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
