package lifecycle

import (
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// freshCandidates returns the values in the list that were not there before the create, from elements that may be what was sent.
// It also counts the new elements that do show what was sent.
func (s *keySearch) freshCandidates() (fresh []engine.Candidate, matching int) {
	known := map[[2]string]bool{}
	for _, element := range s.before {
		for _, one := range s.candidatesOf(element) {
			known[[2]string{one.Place, value.Text(one.Key)}] = true
		}
	}
	for _, element := range s.after {
		own := slices.DeleteFunc(s.candidatesOf(element), func(one engine.Candidate) bool { return known[[2]string{one.Place, value.Text(one.Key)}] })
		if len(own) == 0 {
			continue
		}
		shown := reconcile.Shown(s.Resource.Attributes, s.sent, wire.Decode(s.Resource.Attributes, element, nil))
		if shown.Matches() {
			matching++
		}
		for _, one := range own {
			if !shown.Differs {
				fresh = append(fresh, engine.Candidate{Key: one.Key, Source: engine.Listed})
			}
		}
	}
	return fresh, matching
}

// candidatesOf returns the values in an element of the list that may be its key. One that shows the key has no other.
func (s *keySearch) candidatesOf(element any) []engine.Candidate {
	if key := s.keyIn(element); !value.IsEmpty(key) {
		return []engine.Candidate{{Key: key}}
	}
	return engine.CandidatesIn(s.Resource, s.key, element)
}

func (s *keySearch) keyIn(element any) any {
	return wire.Decode([]api.Attribute{*s.attribute(s.key)}, element, nil)[s.key]
}

// isIn reports whether a list may hold the object that was read under a candidate.
func (s *keySearch) isIn(list []any, found lead) bool {
	shown, places := found.reading.Values[s.key], s.placesOf(found.reading.Document, found.Key)
	return slices.ContainsFunc(list, func(element any) bool {
		if key := s.keyIn(element); !value.IsEmpty(key) && !value.IsEmpty(shown) {
			return value.Equal(key, shown)
		}
		// The list may call the key otherwise than the read does.
		return slices.ContainsFunc(s.placesOf(element, found.Key), func(place string) bool {
			_, isShared := value.At(found.reading.Document, place)
			return !isShared || place == "" || slices.Contains(places, place)
		})
	})
}

// placesOf returns the places at which a document holds a key.
func (s *keySearch) placesOf(document, key any) []string {
	var places []string
	for _, one := range engine.CandidatesIn(s.Resource, s.key, document) {
		if value.SameSpelling(one.Key, key) {
			places = append(places, one.Place)
		}
	}
	return places
}
