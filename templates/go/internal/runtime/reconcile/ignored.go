package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Ignored lists the removals that an update did not bring about. The attempts say in which way each was tried.
func (removals Removals) Ignored(attempts map[string]int, before, after value.Object) []string {
	var paths []string
	for _, removal := range removals.Sorted() {
		if len(removal.ways) > 0 && !removal.ways[0].byLeaf && removals.isIgnored(removal, attempts[removal.Path], before, after) {
			paths = append(paths, removal.Path)
		}
	}
	return paths
}

func (removals Removals) isIgnored(removal *Removal, attempt int, before, after value.Object) bool {
	a, record := removal.Attribute, removal.record
	was, _ := value.At(before, Place(removal.Path))
	now, _ := value.At(after, Place(removal.Path))
	if a.Type == api.Object && removal.way(attempt).byLeaf {
		return slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool {
			within := removals[join(removal.Path, field.Name)]
			return within != nil && !within.Generated && removals.isIgnored(within, attempt, before, after)
		})
	}
	var target any
	if len(removal.ways) > 0 {
		target = removal.ways[0].value
	}
	switch {
	case a.Has(api.NeverRead) || target == nil && isUnset(a, now):
		return false
	case a.Elem != nil || a.IsFreeForm():
		// The server may put in what it likes, but nothing that the user took out.
		j, plain := &judge{addedBefore: texts{}}, *a
		plain.Is &^= api.Rewritten | api.Sensitive
		for _, sum := range record.Added {
			j.addedBefore[sum] = true
		}
		if target == nil && a.IsFreeForm() {
			target = emptyDocument(a, was)
		} else if target == nil {
			target = wire.Zero(a)
		}
		return target == nil && unmoved(a, was, now) || target != nil && j.value(&plain, target, now, record.own(a, was, nil)) >= absent
	case !unmoved(a, was, now):
		return spellsNull(now) && !value.Equal(now, target)
	case value.IsMask(now):
		// Some servers show a mask whether or not there is a secret. One that showed none before does not.
		return record.HasBefore
	case target == nil:
		return !removal.certain || len(removal.ways) == 0
	}
	plain := *a
	plain.Is &^= api.Rewritten
	return !holds(&plain, target, now)
}

// isUnset reports whether an answer is how a server shows that it has no value. One that cannot say null gives the start of time.
func isUnset(a *api.Attribute, v any) bool {
	instant, isTime := value.ParseTime(value.Text(v))
	return unmoved(a, v, nil) || isTime && instant.Unix() <= 0
}

// Erased lists those of the values that an update left out which the server had before it, and has no more.
func Erased(r *api.Resource, withheld []string, before, after value.Object) []string {
	return slices.DeleteFunc(slices.Clone(withheld), func(path string) bool {
		a, call := AttributeAt(r.Attributes, path), updateOf(r, strings.Split(path, ".")[0])
		was, _ := value.At(before, Place(path))
		now, _ := value.At(after, Place(path))
		// An overwrite may make up a new secret in the place of a short one that was left out.
		text, _ := was.(string)
		if text != "" && len(text) <= maybeCut && a.Has(api.Sensitive) && !Masks(a, was) && call != nil && (&Update{Call: call}).replacesObject() {
			return unmoved(a, was, now) || Masks(a, now)
		}
		return unmoved(a, was, nil) || !unmoved(a, now, nil) && (len(hiddenIn(a, was)) == 0 || len(hiddenIn(a, now)) > 0)
	})
}

func hiddenIn(a *api.Attribute, v any) texts {
	return textsIn(a, v, func(a *api.Attribute, text string) bool { return a.Has(api.Sensitive) || Masks(a, text) })
}
