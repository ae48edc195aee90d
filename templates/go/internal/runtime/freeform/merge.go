package freeform

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Merged is an object with its secrets in their places.
type Merged struct {
	Values value.Object
	// Placed tells where each secret went. One that has no place is missing.
	Placed map[string]Placement

	holders map[string]*held
}

// Placement is where one secret went.
type Placement struct {
	Holder
	// Taken is set if the holder had a value of its own there, and Empty if it was null.
	Taken, Empty bool
}

// held is one holder before and after the merge.
type held struct {
	plain, whole any
	secrets      value.Object
	// keys has the key of each secret, by its exact place.
	keys map[string]string
}

// Merge puts secrets into the holders that their keys name.
func Merge(attributes []api.Attribute, values, secrets value.Object) *Merged {
	m := &Merged{Placed: map[string]Placement{}, holders: map[string]*held{}}
	keys := value.Names(secrets)
	m.Values = Each(attributes, values, func(h Holder, plain any) any {
		one := &held{plain: plain, whole: plain}
		m.holders[h.Key] = one
		// The slash comes right after the dot.
		from, _ := slices.BinarySearch(keys, h.Key+".")
		to, _ := slices.BinarySearch(keys, h.Key+"/")
		if from == to {
			return plain
		}
		one.secrets, one.keys = value.Object{}, map[string]string{}
		own := opened(h.Attribute, plain)
		document := own
		// The shorter key goes first, so that the elements of a list are inserted in order.
		for _, key := range slices.SortedStableFunc(slices.Values(keys[from:to]), func(a, b string) int { return cmp.Compare(len(a), len(b)) }) {
			at := resolve(h.Attribute, own, strings.TrimPrefix(key, h.Key+"."))
			if at == nil {
				continue
			}
			next, fits := with(h.Attribute, document, at, secrets[key])
			if !fits {
				continue
			}
			m.Placed[key] = Placement{Holder: h, Taken: valueAt(own, at) != nil, Empty: plain == nil}
			if secrets[key] != nil {
				document, one.secrets[key], one.keys[at.exact()] = next, secrets[key], key
			}
		}
		if len(one.secrets) > 0 {
			one.whole = closed(h.Attribute, document)
		}
		return one.whole
	})
	return m
}
