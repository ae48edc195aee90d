package plugin

import (
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/freeform"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// sent puts together the values of the last write, as far as they are remembered.
func (v *secretValues) sent() value.Object {
	values := value.Object{}
	for path, record := range v.Memory.Configured {
		if record.Sent != nil {
			value.Set(values, reconcile.Place(path), record.Sent)
		}
	}
	return values
}

// managed returns the secrets in state that the last write had, as against those that the server added.
func (v *secretValues) managed() value.Object {
	stored := v.of(v.prior)
	now, then := v.merge(v.prior, stored), v.merge(v.sent(), stored)
	return only(stored, func(key string) bool {
		placed, fits := now.Placed[key]
		record := v.Memory.Configured[placed.Path]
		// Of what is never read nothing is remembered, and all in state came from the configuration.
		return fits && !placed.Output && record != nil && (record.Sent == nil || then.Placed[key].Taken)
	})
}

// compared returns the secrets in state that the configuration has a say in.
func (v *secretValues) compared(given, managed value.Object) value.Object {
	stored := v.of(v.prior)
	inPlain := v.merge(v.config, stored).Placed
	compared := only(stored, func(key string) bool { return given[key] != nil || managed[key] != nil || inPlain[key].Taken })
	if v.Memory.Imported {
		// Nothing says that the object was not created with this very secret, so it is no reason for a new one.
		for key, placed := range v.merge(v.prior, given).Placed {
			if placed.Frozen && !placed.Empty && compared[key] == nil && value.IsKnown(given[key]) {
				compared[key] = given[key]
			}
		}
	}
	return compared
}

// withUnset gives a value to each holder that is not configured but has secrets, since it is sent whole.
// It keeps what it has in state, unless it has just been removed, and then it goes back as any attribute does.
func (v *secretValues) withUnset(config, given value.Object) value.Object {
	unset := v.unset(v.merge(config, given))
	if len(unset) == 0 {
		return config
	}
	sent, _ := freeform.Split(v.attributes, v.sent(), v.merge(v.prior, v.of(v.prior)))
	config = value.Merge(config)
	for path := range unset {
		current, _ := value.At(v.prior, reconcile.Place(path))
		last, _ := value.At(sent, reconcile.Place(path))
		if record := v.Memory.Configured[path]; record != nil && !value.IsEmpty(last) && !value.Equal(last, record.Before) {
			current = record.Before
		}
		value.Set(config, reconcile.Place(path), current)
	}
	return config
}

// noteUnset remembers that all but the secrets of such a holder was the server's own.
func (v *secretValues) noteUnset(config *freeform.Merged, planned value.Object) {
	for path := range v.unset(config) {
		if record := v.Memory.Configured[path]; record != nil {
			record.Before, _ = value.At(planned, reconcile.Place(path))
			record.HasBefore = record.Before != nil
		}
	}
}

func (v *secretValues) unset(config *freeform.Merged) map[string]bool {
	paths := map[string]bool{}
	for _, placed := range config.Placed {
		if placed.Empty && !placed.Output && !placed.Unread && !placed.InCollection() {
			paths[placed.Path] = true
		}
	}
	return paths
}

// renamed has today's name of an attribute at the start of each key.
func (v *secretValues) renamed(values value.Object) value.Object {
	if v.spellings == nil {
		v.spellings = map[string]string{}
	}
	return v.withKeys(values, func(key string) string {
		today := currentKey(v.declared.Attributes, key)
		if v.spellings[today] == "" {
			v.spellings[today] = key
		}
		return today
	})
}

// respelled undoes renamed, with the configuration's spelling first.
func (v *secretValues) respelled(values value.Object) value.Object {
	return v.withKeys(values, func(key string) string {
		if spelling := v.spellings[key]; spelling != "" {
			return spelling
		}
		return key
	})
}

func (v *secretValues) withKeys(values value.Object, change func(string) string) value.Object {
	if len(v.of(values)) == 0 {
		return values
	}
	secrets := value.Object{}
	for key, secret := range v.of(values) {
		secrets[change(key)] = secret
	}
	return value.Merge(values, value.Object{v.name: secrets})
}

func currentKey(attributes []api.Attribute, key string) string {
	name, rest, isNested := strings.Cut(key, ".")
	a := api.Find(attributes, name)
	if a == nil || !isNested {
		return key
	}
	if a.AliasOf != "" {
		name = a.AliasOf
	}
	return name + "." + currentKey(a.Attributes, rest)
}
