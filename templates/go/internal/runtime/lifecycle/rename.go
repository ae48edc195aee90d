package lifecycle

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

const (
	// planned is the time of a rename that has not happened yet.
	planned = math.MaxInt64
	// unknownText stands in a path for a value that is not known yet, and unknownSegment is its escaped form.
	unknownText, unknownSegment = "\x00", "%00"
	// keptRenames bounds what a parent remembers for its children.
	keptRenames = 12
)

// renames is where parents leave word for their children. Terraform handles a
// parent before the resources that refer to it, and in the same provider process.
type renames struct {
	mutex  sync.Mutex
	byPath map[string][]reconcile.Rename
}

func (r *renames) note(renames ...reconcile.Rename) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.byPath == nil {
		r.byPath = map[string][]reconcile.Rename{}
	}
	for _, rename := range renames {
		if !slices.Contains(r.byPath[rename.From], rename) {
			r.byPath[rename.From] = append(r.byPath[rename.From], rename)
		}
	}
}

// follow returns where a path leads after the renames of its parents between two times.
// Earlier ones do not count: by then the old name may have been another object's.
func (r *renames) follow(path string, since, until int64) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for {
		var next *reconcile.Rename
		for end := len(path); end > 0; end = strings.LastIndex(path[:end], "/") {
			for _, rename := range r.byPath[path[:end]] {
				if rename.At > since && rename.At <= until && (next == nil || rename.At < next.At) {
					next = &rename
				}
			}
		}
		if next == nil {
			return path
		}
		path, since = next.To+path[len(next.From):], next.At
	}
}

// pathAt expands a template in which values may be unknown.
func pathAt(template string, values value.Object) (string, bool) {
	values = value.Merge(values)
	for name, v := range values {
		if value.IsUnknown(v) {
			values[name] = unknownText
		}
	}
	path, err := wire.Expand(template, values)
	return asRecorded.Replace(strings.TrimSuffix(path, "/")), err == nil
}

// asRecorded spells a path as private state has it, where only what would end a segment is escaped.
var asRecorded = strings.NewReplacer("%24", "$", "%26", "&", "%2B", "+", "%3A", ":", "%3D", "=", "%40", "@")

// renamesBetween lists the object's paths that differ between two addresses.
func (o *Object) renamesBetween(from, to value.Object, at int64) []reconcile.Rename {
	var found []reconcile.Rename
	for _, template := range slices.Concat(engine.ItemPaths(o.Resource), engine.NominalPaths(o.Resource)) {
		old, hasOld := pathAt(template, from)
		next, hasNext := pathAt(template, to)
		if hasOld && hasNext && old != next {
			found = append(found, reconcile.Rename{From: old, To: next, At: at})
		}
	}
	return found
}

// place records where the object is now, and tells its children if that has changed.
func (o *Object) place(prior, state, at value.Object) {
	now := time.Now().UnixNano()
	moves := o.renamesBetween(prior, state, now)
	o.renames.note(moves...)
	all := slices.Concat(o.Memory.Renames, moves)
	o.Memory.Renames, o.Memory.Placed = all[max(0, len(all)-keptRenames):], now
	o.noteAddress(state, at)
}

// noteAddress remembers the keys under which the object was found, where its state spells them otherwise.
func (o *Object) noteAddress(state, at value.Object) {
	o.Memory.FoundAt = o.keysOf(at)
	for key, v := range o.Memory.FoundAt {
		if value.Equal(v, state[key]) {
			delete(o.Memory.FoundAt, key)
		}
	}
}

// predictKeys guesses the keys that the server derives from a changing input: those that were a copy of it.
func (o *Object) predictKeys(prior, next value.Object) value.Object {
	predicted := value.Merge(next)
	for _, key := range o.Resource.Keys {
		if !value.IsUnknown(next[key]) || !o.attribute(key).Has(api.Output) {
			continue
		}
		source := reconcile.KeySource(o.Resource, key, next, prior)
		if source != "" && strings.EqualFold(value.Text(prior[source]), value.Text(prior[key])) {
			predicted[key] = next[source]
		}
	}
	return predicted
}

// followsParent reports whether the changed Parent attributes still lead to this very object.
func (o *Object) followsParent(ctx context.Context, proposal reconcile.Proposal, prior value.Object) (bool, error) {
	moved := value.Merge(prior)
	for _, name := range proposal.Reparent {
		moved[name] = proposal.Values[name]
	}
	every := func(holds func(name string) bool) bool {
		return !slices.ContainsFunc(proposal.Reparent, func(name string) bool { return !holds(name) })
	}
	switch {
	case !every(func(name string) bool { return moved[name] != nil && prior[name] != nil }):
		return false, nil
	case every(func(name string) bool {
		return value.Equal(o.Memory.FoundAt[name], moved[name]) || o.wasRenamed(name, prior, moved)
	}):
		return true, nil
	case !every(func(name string) bool { return value.IsKnown(moved[name]) }) || o.Resource.Read == nil || o.Unknown:
		return false, nil
	}

	// No parent left word: it was renamed by hand, or in an apply that stopped before this object. The server knows.
	here, err := o.Engine.Read(ctx, o.Resource, prior)
	if errors.Is(err, engine.ErrGone) {
		_, err = o.Engine.Read(ctx, o.Resource, moved)
		if errors.Is(err, engine.ErrGone) {
			return false, nil
		}
		return err == nil, err
	}
	if err != nil {
		return false, err
	}
	if every(func(name string) bool { return o.showsParent(here, name, moved[name]) }) {
		return true, nil
	}
	if !every(func(name string) bool { return value.SameSpelling(prior[name], moved[name]) }) {
		return false, nil
	}
	there, err := o.Engine.Read(ctx, o.Resource, moved)
	return err == nil && value.Equal(here.Document, there.Document), nil
}

// showsParent reports whether a reading puts the object under the given parent.
func (o *Object) showsParent(reading *engine.Reading, name string, parent any) bool {
	if value.Equal(reading.Address[name], parent) || value.Equal(reading.Values[name], parent) {
		return true
	}
	// A parent that only the create takes may come back as a key, such as an owner.
	return !o.Resource.IsKey(name) && slices.ContainsFunc(o.Resource.Keys, func(key string) bool {
		return o.attribute(key).Has(api.Output) && key != o.Resource.Keys[len(o.Resource.Keys)-1] && value.Equal(reading.Values[key], parent)
	})
}

// wasRenamed reports whether a parent has left word of the rename that takes an attribute from one value to the other.
func (o *Object) wasRenamed(name string, prior, moved value.Object) bool {
	templates := append(o.Engine.NominalParents(o.Resource), o.readPath())
	for _, call := range o.Resource.Create {
		templates = append(templates, call.Path)
	}
	return slices.ContainsFunc(templates, func(template string) bool {
		old, hasOld := pathAt(template, prior)
		next, hasNext := pathAt(template, moved)
		return hasOld && hasNext && slices.Contains(wire.Placeholders(template), name) &&
			arrives(old, o.renames.follow(old, o.Memory.Placed, planned), next)
	})
}

// arrives reports whether renames took a path to the wanted one, whose unknown segments may be any that changed.
func arrives(old, followed, wanted string) bool {
	from, got, want := strings.Split(old, "/"), strings.Split(followed, "/"), strings.Split(wanted, "/")
	if followed == old || len(got) != len(want) || len(from) != len(want) {
		return followed == wanted && followed != old
	}
	for i := range want {
		if got[i] != want[i] && (want[i] != unknownSegment || got[i] == from[i]) {
			return false
		}
	}
	return true
}
