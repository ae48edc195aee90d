package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Look reads an object for a data source: by its keys, or else by its natural keys.
func (o *Object) Look(ctx context.Context, given value.Object) (value.Object, error) {
	o.Engine.Hide(o.Resource.Attributes, given)
	at, err := o.withKey(ctx, given)
	if err != nil {
		return nil, err
	}
	reading, err := o.Engine.Read(ctx, o.Resource, at)
	if err != nil {
		reading, _, err = o.respelled(ctx, at, err)
	}
	if err != nil {
		return nil, err
	}
	// A list may be stale, or hold another key than the read takes.
	arguments := o.Resource.LookupArguments()
	shown := wire.Decode(arguments, reading.Document, given)
	for _, a := range arguments {
		if given[a.Name] != nil && shown[a.Name] != nil && !value.Equal(shown[a.Name], given[a.Name]) && !o.isListedUnder(a.Name) {
			return nil, &AttributeError{a.Name, fmt.Errorf("the object with this %s has another %s", o.Resource.Lookup.Key, a.Name)}
		}
	}
	return o.withID(value.Merge(shown, reading.Values, o.keysOf(at))), nil
}

// withKey adds the key that the natural keys lead to, unless it is given.
func (o *Object) withKey(ctx context.Context, given value.Object) (value.Object, error) {
	lookup := o.Resource.Lookup
	if lookup == nil || given[lookup.Key] != nil {
		return given, nil
	}
	naturalKeys := o.Resource.NaturalKeys()
	first := slices.IndexFunc(naturalKeys, func(a api.Attribute) bool { return given[a.Name] != nil })
	if first < 0 {
		return nil, fmt.Errorf("nothing says which object to read: set one of %s", strings.Join(WaysToName(o.Resource), ", "))
	}
	given = value.Merge(given)
	for _, name := range o.scopes() {
		if a := o.attribute(name); given[name] == nil && a.Has(api.Shared) && o.Shared[name] != "" {
			given[name], _ = wire.FromText(a, o.Shared[name])
		}
	}
	key, err := o.Engine.FindKey(ctx, o.Resource, given)
	if err != nil {
		return nil, &AttributeError{naturalKeys[first].Name, err}
	}
	given[lookup.Key] = key
	return given, nil
}

// WaysToName lists the arguments of a lookup, of which at least one has to be set.
func WaysToName(r *api.Resource) []string {
	names := []string{r.Lookup.Key}
	for _, a := range r.NaturalKeys() {
		names = append(names, a.Name)
	}
	return names
}

// scopes names the parents that a lookup's lists take, and that are no part of the object's address.
func (o *Object) scopes() []string {
	var names []string
	if lookup := o.Resource.Lookup; lookup != nil {
		for i := range lookup.Lists {
			for _, name := range engine.Parameters(&lookup.Lists[i].List) {
				if slices.Contains(lookup.Within, name) && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// isListedUnder is true of a parent, which a path may take in another form than the object shows.
func (o *Object) isListedUnder(name string) bool { return slices.Contains(o.scopes(), name) }

// KeysFor returns the keys of the object that an import ID names: by those keys in order, or as in acme/site/name=web.
func (o *Object) KeysFor(ctx context.Context, id string) (value.Object, error) {
	keys, notKeys := o.ParseID(id)
	given, err := o.parseNamed(id)
	if given == nil && err == nil {
		if notKeys != nil && o.Resource.Lookup != nil {
			notKeys = fmt.Errorf("%w. To import by name, write %s", notKeys, o.namedForm())
		}
		return keys, notKeys
	}
	// A key may itself hold an equals sign, and the object that has such a key comes first.
	if notKeys == nil {
		if exists, err := o.exists(ctx, keys); exists || err != nil {
			return keys, err
		}
	}
	if err != nil {
		return nil, err
	}
	if given, err = o.WithShared(o.importAttributes(), given, nil); err != nil {
		return nil, err
	}
	found, err := o.Look(ctx, given)
	if err != nil {
		return nil, err
	}
	keys = value.Object{}
	for _, name := range o.Resource.ImportKeys() {
		if keys[name] = given[name]; keys[name] == nil {
			keys[name] = found[name]
		}
	}
	return keys, nil
}

func (o *Object) importAttributes() []api.Attribute {
	var attributes []api.Attribute
	for _, name := range o.Resource.ImportKeys() {
		attributes = append(attributes, *o.attribute(name))
	}
	return attributes
}

// exists reports whether there is an object with these keys. A server may refuse a malformed key in any way.
func (o *Object) exists(ctx context.Context, keys value.Object) (bool, error) {
	at, err := o.WithShared(o.importAttributes(), keys, nil)
	if err != nil {
		return false, err
	}
	o.Engine.Hide(o.Resource.Attributes, at)
	if _, err = o.Engine.Read(ctx, o.Resource, at); err == nil || isNearMiss(err) {
		return true, nil
	}
	status := transport.StatusOf(err)
	isRefused := status/100 == 4 && status != http.StatusUnauthorized && status != http.StatusTooManyRequests
	isAssigned := o.Resource.Lookup != nil && o.attribute(o.Resource.Lookup.Key).Has(api.Output)
	if isRefused || isAssigned && status/100 == 5 || errors.Is(err, engine.ErrGone) || errors.Is(err, engine.ErrNoFields) {
		return false, nil
	}
	return false, err
}

var unescapeNamed = strings.NewReplacer("%25", "%", "%2F", "/", "%2f", "/", "%2C", ",", "%2c", ",")

// parseNamed reads an ID that has its parents in order and then attribute=value, once or more. It returns nil for any other.
func (o *Object) parseNamed(id string) (value.Object, error) {
	if o.Resource.Read == nil || len(o.Resource.Keys) == 0 {
		return nil, nil
	}
	attributes := slices.Concat(o.importAttributes(), o.Resource.LookupArguments())
	texts, head := splitPairs(attributes, id)
	if len(texts) == 0 {
		return nil, nil
	}

	var parts []string
	if head != "" {
		parts = strings.Split(head, "/")
	}
	isNamed := func(name string) bool {
		return texts[name] != "" || o.Resource.Lookup != nil && name == o.Resource.Lookup.Key
	}
	parents := slices.DeleteFunc(o.Resource.ImportKeys(), isNamed)
	if len(parts) < len(parents) {
		parents = slices.DeleteFunc(parents, func(name string) bool {
			return o.attribute(name).Has(api.Shared) && o.Shared[name] != "" || engine.IsOptionalKey(o.Resource, name)
		})
	}
	open := slices.Concat(parents, slices.DeleteFunc(o.scopes(), isNamed))
	if len(parts) < len(parents) || len(parts) > len(open) {
		return nil, fmt.Errorf("the import ID does not have the form %s", o.namedForm())
	}
	for i, part := range parts {
		texts[open[i]] = part
	}
	given := value.Object{}
	for _, a := range attributes {
		if text, isGiven := texts[a.Name]; isGiven {
			v, fits := partFrom(&a, unescapeNamed.Replace(text))
			if !fits || text == "" {
				return nil, fmt.Errorf("the import ID has no valid %s", a.Name)
			}
			given[a.Name] = v
		}
	}
	return given, nil
}

var pairStart = lazy.Regexp(`(?:^|[/,])([\w.-]+)=`)

// splitPairs returns the values of the pairs in an ID, and the text before them. An attribute goes by the API's name for it too.
func splitPairs(attributes []api.Attribute, id string) (map[string]string, string) {
	texts, head := map[string]string{}, ""
	last, start := "", 0
	for _, at := range pairStart().FindAllStringSubmatchIndex(id, -1) {
		word := id[at[2]:at[3]]
		a := api.Find(attributes, word)
		if i := slices.IndexFunc(attributes, func(a api.Attribute) bool { return !a.Has(api.Parent) && path.Base(a.ReadPlace()) == word }); a == nil && i >= 0 {
			a = &attributes[i]
		}
		// Anything else is a part of a value.
		if a == nil || texts[a.Name] != "" || at[1] == len(id) {
			continue
		}
		if last == "" {
			head = id[:at[0]]
		} else {
			texts[last] = id[start:at[0]]
		}
		last, start = a.Name, at[1]
		texts[last] = id[start:]
	}
	return texts, head
}

// namedForm spells the usual import ID that names the object.
func (o *Object) namedForm() string {
	names := o.Resource.ImportKeys()
	if lookup := o.Resource.Lookup; lookup != nil {
		names = slices.DeleteFunc(names, func(name string) bool { return name == lookup.Key })
		for _, name := range o.scopes() {
			if !slices.ContainsFunc(lookup.Lists, func(search api.Search) bool { return !uses(&search.List, name) }) {
				names = append(names, name)
			}
		}
		names = append(names, WaysToName(o.Resource)[1:]...)[:len(names)+1]
	}
	var form strings.Builder
	for _, name := range names[:len(names)-1] {
		form.WriteString("{" + name + "}/")
	}
	return form.String() + names[len(names)-1] + "={" + names[len(names)-1] + "}"
}
