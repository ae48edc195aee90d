package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Echo is a value that the server has already, and that an update carries only so that it stays.
type Echo struct {
	// Path is dotted. Inside a collection it stands for that field of every element.
	Path      string
	Attribute *api.Attribute
	// Configured is set for one that the user wrote.
	Configured bool
	// Spare is set where this kind of update keeps the value if it is left out, and Unset where there is nothing to keep.
	Spare, Unset bool
}

// repeats notes an echo, and reports whether it is still to be sent.
func (o *outgoing) repeats(parent, a *api.Attribute, at scope, v any, isConfigured bool) bool {
	isRoot := at.path == a.Name || parent.Has(api.Variant) && at.path == join(parent.Name, a.Name)
	// A version guards the write, and a key that is not in the path is all that aims it at this object.
	isVital := a.Has(api.Output) && a.Has(api.Volatile) ||
		isRoot && (slices.Contains(o.Keys, a.Name) || a.Has(api.Required|api.Parent|api.Output)) && !o.hasKeysInPath()
	if isVital || a.Has(api.SendEmpty|api.Whole|api.Variant) || !wire.ForUpdate.Sends(a) {
		return true
	}
	if slices.Contains(o.Refused, at.path) {
		return false
	}
	isEmpty := isUnset(a, v)
	if usual, hasDefault := wire.Default(a); hasDefault {
		isEmpty = unmoved(a, usual, v)
	}
	if i := slices.IndexFunc(o.body.Echoes, func(echo Echo) bool { return echo.Path == at.path }); i >= 0 {
		o.body.Echoes[i].Unset = o.body.Echoes[i].Unset && isEmpty
		return true
	}
	// A server may replace a nested object whole, whatever the method.
	o.body.Echoes = append(o.body.Echoes, Echo{at.path, a, isConfigured, isRoot && !o.replacesObject(), isEmpty})
	return true
}

func (u *Update) hasKeysInPath() bool {
	inPath := wire.Placeholders(u.Call.Path)
	return !slices.ContainsFunc(u.Keys, func(key string) bool { return !slices.Contains(inPath, key) })
}

// keepsNull reports whether a field that has no value goes as null: the update requires it, or would give it its default.
func (o *outgoing) keepsNull(a *api.Attribute, at scope, base value.Object) bool {
	shown, isShown := base[a.Name]
	switch {
	case !a.Has(api.Nullable) || !a.IsInput() || a.Has(api.Variant|api.SendEmpty|api.Whole):
		return false
	case at.inCollection && (at.sent != nil || base == nil):
		// The user has removed it, or the element goes just as it is configured.
		return a.Has(api.SendNull)
	case shown != nil:
		return false
	case at.unread || o.Unread || a.Has(api.Rewritten) || a.Has(api.Sensitive) && !isShown:
		// No read says whether there is a value. One that every update must carry is as the provider's own create sent it.
		return a.Has(api.SendNull) && a.Has(api.ClearedIfOmitted) && o.memory.Origin == Made
	}
	return a.Has(api.SendNull) || o.Nulls && isShown || isShown && a.Default != "" && o.replacesObject() && !a.Has(api.Sensitive|api.OnlyIfConfigured)
}

// Lost sorts some attributes that an update left out. Those that moved have another value since, and those that are gone have none.
func Lost(attributes []api.Attribute, paths []string, before, after value.Object) (moved, gone []string) {
	for _, path := range paths {
		a := AttributeAt(attributes, path)
		was, _ := value.At(before, Place(path))
		now, _ := value.At(after, Place(path))
		if a == nil || unmoved(a, was, now) {
			continue
		}
		moved = append(moved, path)
		if usual, hasDefault := wire.Default(a); !isUnset(a, was) && isUnset(a, now) || hasDefault && unmoved(a, usual, now) {
			gone = append(gone, path)
		}
	}
	return moved, gone
}

// Appended lists the lists to which an update added the elements that it sent, so that some are there twice.
func Appended(attributes []api.Attribute, chosen, before, after value.Object) []string {
	var paths []string
	eachLeaf(root(attributes), scope{}, after, func(a *api.Attribute, at scope, v any) {
		was, _ := value.At(before, Place(at.path))
		sent, _ := value.At(chosen, Place(at.path))
		if sent == nil {
			sent = was
		}
		had, given, has := value.Elements(was), value.Elements(sent), value.Elements(sentOf(a, v))
		if a.Type == api.List && a.IsInput() && len(had) > 0 && len(given) > 0 && len(has) == len(had)+len(given) && len(distinct(a.Elem, has)) < len(has) {
			paths = append(paths, at.path)
		}
	})
	return paths
}

// Name is what the server calls the field.
func (echo Echo) Name() string {
	place := echo.Attribute.UpdatePlace()
	return place[strings.LastIndex(place, "/")+1:]
}
