package freeform

import (
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// Split undoes Merge. It takes out what the merges put in, each key with a secret's name, and each
// connection string that was not written there. A holder that one of the merges made comes back as it went in.
func Split(attributes []api.Attribute, values value.Object, merges ...*Merged) (plain, secrets value.Object) {
	secrets = value.Object{}
	plain = Each(attributes, values, func(h Holder, v any) any {
		s := &splitter{holder: h, named: map[string]string{}}
		for _, m := range merges {
			one := m.holders[h.Key]
			if one == nil {
				continue
			}
			if value.Identical(one.whole, v) {
				for key, given := range one.secrets {
					secrets[key] = given
				}
				return one.plain
			}
			s.learn(one)
			// What is hidden in a map is hidden in the output that shows all of that map.
			if own := m.holders[strings.TrimPrefix(h.Key, "effective_")]; own != nil && own != one {
				for at := range own.keys {
					s.named[at] = one.keys[at]
				}
			}
		}
		return s.split(v, secrets)
	})
	return plain, secrets
}

// Named takes out just the keys with a secret's name, which no configuration may have there.
func Named(attributes []api.Attribute, values value.Object) (plain, secrets value.Object) {
	secrets = value.Object{}
	plain = Each(attributes, values, func(h Holder, v any) any {
		return (&splitter{holder: h, byName: !h.Output}).split(v, secrets)
	})
	return plain, secrets
}

// splitter takes the secrets out of one holder.
type splitter struct {
	holder Holder
	byName bool
	// named has the keys of the secrets that were merged, by their exact places, and plains what they were merged into.
	named  map[string]string
	plains []any
	taken  []place
}

func (s *splitter) learn(one *held) {
	for at, key := range one.keys {
		s.named[at] = key
	}
	if one.plain != nil || len(one.keys) > 0 {
		s.plains = append(s.plains, opened(s.holder.Attribute, one.plain))
	}
}

func (s *splitter) split(v any, secrets value.Object) any {
	a := s.holder.Attribute
	if s.holder.exempt && len(s.named) == 0 {
		return v
	}
	document := opened(a, v)
	rest, _ := s.without(a, document, nil, secret.Under{}, s.holder.exempt)
	if len(s.taken) == 0 {
		return v
	}
	for _, at := range s.taken {
		key := s.named[at.exact()]
		if key == "" {
			key = s.holder.Key + "." + at.spell(a, rest)
		}
		if secrets[key] = valueAt(document, at); !value.IsUnknown(secrets[key]) {
			secrets[key] = value.Text(secrets[key])
		}
	}
	return closed(a, rest)
}

// without returns a value less its secrets, and whether anything of it is left.
func (s *splitter) without(a *api.Attribute, v any, at place, under secret.Under, exempt bool) (any, bool) {
	before := len(s.taken)
	switch v := v.(type) {
	case nil:
		return nil, true
	case value.Object:
		entries := value.Object{}
		for key, entry := range v {
			// A declared field is sensitive or not by its declaration.
			over := secret.Under{}
			if a.Type != api.Object {
				over = under.Key(v, key)
			}
			if kept, isLeft := s.without(inside(a, key), entry, append(slices.Clip(at), key), over, exempt || secret.IsLabels(key)); isLeft {
				entries[key] = kept
			}
		}
		// An object that was made only to hold a secret goes with it.
		return entries, len(entries) > 0 || len(s.taken) == before || len(at) == 0 || len(s.plains) == 0 || s.wasPlain(at) || isPosition(at)
	case []any:
		elements := make([]any, 0, len(v))
		for i, element := range v {
			if kept, isLeft := s.without(inside(a, ""), element, append(slices.Clip(at), strconv.Itoa(i)), under, exempt); isLeft {
				elements = append(elements, kept)
			}
		}
		return elements, len(elements) > 0 || len(s.taken) == before || len(at) == 0 || s.wasPlain(at)
	}
	if len(at) == 0 {
		return v, true
	}
	_, isSecret := s.named[at.exact()]
	if text, isText := v.(string); !isSecret && !exempt && (isOpen(a) || a.Type == api.String) {
		isSecret = under.IsSecret(v) || isText && !s.byName && secret.IsIn(text) && !s.wasPlain(at)
	}
	if isSecret {
		s.taken = append(s.taken, at)
	}
	return v, !isSecret
}

func (s *splitter) wasPlain(at place) bool {
	return slices.ContainsFunc(s.plains, func(plain any) bool { return valueAt(plain, at) != nil })
}

func isPosition(at place) bool {
	_, err := strconv.Atoi(at[len(at)-1])
	return err == nil
}
