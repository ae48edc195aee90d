package reconcile

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// saysGenerated finds a description by which the server makes a secret of its own when it is given none.
var saysGenerated = lazy.Regexp(`(?i)\b(auto-?generated|(is|be|gets) (\w+ly )?generated|generated (if|when|unless|by default|by the (server|api|service)|\w+ly)|(server|api|service|we|will) (\w+ )?generates?|random(ly)?)\b`)

// Removal is an attribute that was configured and no longer is.
type Removal struct {
	Path      string
	Attribute *api.Attribute
	// Generated secrets are left as they are: emptying one can strand the object.
	Generated bool

	record *Record
	// ways are the ways to undo it, the best first. There may be none.
	ways []way
	// backup marks a field of an object that goes whole, which is undone by itself only if that fails.
	backup bool
	// certain is set where the server is known to reset what an update leaves out.
	certain bool
	// open is set while it is not known whether the other side of a conflict is configured.
	open bool
}

// way is a value to send, which may be null, unless the attribute is to be left out or undone field by field.
type way struct {
	value        any
	omit, byLeaf bool
}

// Removals are the removed attributes by dotted path. The fields of a removed object are among them.
type Removals map[string]*Removal

// Removed finds the attributes that an update has to undo.
func Removed(r *api.Resource, memory *Memory, config, prior value.Object) Removals {
	removals, rivals := Removals{}, rivalsIn(r.Attributes, "", config)
	whole := remover{memory: memory, found: removals, config: config, rivals: rivals, due: rivals.due(r.Attributes, memory, config, prior)}
	for _, a := range api.InSchema(r.Attributes) {
		if call := updateOf(r, a.Name); call != nil && prior != nil && r.OneWay(a.Name) == api.Always {
			resets := call.Method == http.MethodPut || call.Overwrites || call.Mask != nil || call.Body == api.MergePatch || call.Body == api.JSONPatch
			// A switch has no body to leave a flag out of. One of its calls would be made, for a value that the plan did not show.
			resets = resets && (call.When == api.Always || a.Type != api.Bool)
			whole.resets, whole.certain = resets, call.Overwrites || call.Mask != nil
			whole.field(a, scope{}, config, prior, false)
		}
	}
	return removals
}

// updateOf returns the call that changes a root attribute.
func updateOf(r *api.Resource, name string) *api.Call {
	if list := r.ListUpdate(name); list != nil && list.Deletes {
		// To stop configuring a list deletes nothing in it.
		return nil
	} else if list != nil {
		// Such calls reset nothing by leaving it out.
		return &api.Call{}
	}
	var main *api.Call
	for i := range r.Update {
		if call := &r.Update[i]; slices.Contains(call.Only, name) {
			return call
		} else if len(call.Only) == 0 && main == nil {
			main = call
		}
	}
	return main
}

type remover struct {
	memory *Memory
	found  Removals
	config value.Object
	rivals rivals
	due    texts
	// resets holds where leaving a value out of an update is a way to undo it.
	resets, certain bool
}

func (m remover) field(a *api.Attribute, in scope, config, prior value.Object, backup bool) {
	at, old := in.field(a, m.memory), prior[a.Name]
	record := m.memory.Configured[at.path]
	isOthers := record == nil
	if isOthers && m.due[at.path] {
		record = &Record{}
	}
	if record == nil || at.frozen || !a.IsInput() || a.Has(api.CreateOption|api.URLOnly|api.Managing|api.Retired|api.Shared) || value.IsUnknown(config[a.Name]) {
		return
	}
	if config[a.Name] == nil {
		if old == nil && !a.Has(api.Additive) || a.Has(api.Variant) && config != nil {
			return
		}
		removal := &Removal{Path: at.path, Attribute: a, record: record, backup: backup, certain: m.certain}
		switch {
		case len(m.rivals[at.path]) > 0:
			removal.ways = m.makeWay(a)
			removal.open = !slices.ContainsFunc(m.rivals[at.path], func(rival string) bool { return !value.IsUnknown(value.Dotted(m.config, rival)) })
		case isOthers:
			// It loses only the field that has to make way.
			removal.ways = []way{{byLeaf: true}}
		case a.Type == api.Object:
			removal.ways = m.undoObject(a, at, record)
		case a.Has(api.Sensitive) && a.Type == api.String && (record.Generated || !record.HasBefore && saysGenerated().MatchString(a.Doc)):
			removal.Generated = true
		default:
			removal.ways = m.undo(a, at, record, old)
		}
		m.found[at.path] = removal
		backup = backup || len(removal.ways) > 0 && !removal.ways[0].byLeaf
	}
	for _, field := range fieldsOf(a) {
		m.field(field, at, value.Fields(config[a.Name]), value.Fields(old), backup)
	}
}

func takesNull(a *api.Attribute) bool {
	return a.Has(api.Nullable) || a.IsTime()
}

// nothing is the way to have no value at all.
func (m remover) nothing(a *api.Attribute) way {
	return way{omit: m.resets && !takesNull(a)}
}

// nothings are that way, and then the other one if it may work. A PUT that merges keeps what is left out.
func (m remover) nothings(a *api.Attribute) []way {
	if !m.resets {
		return []way{{}}
	}
	return []way{m.nothing(a), {omit: !m.nothing(a).omit}}
}

// undoNullable sends null, and then whatever else may clear the value of a server that refuses or skips a null.
func (m remover) undoNullable(a *api.Attribute, at scope, record *Record, prior any) []way {
	if at.unread {
		return []way{{}}
	}
	ways, empty := m.nothings(a), wire.Zero(a)
	if a.Has(api.Sensitive) {
		// A mask would not show that a secret which is left out stays.
		ways = []way{{}}
	}
	if a.Format == api.Time || a.Format == api.LocalTime {
		empty = ""
	} else if a.IsFreeForm() {
		empty = emptyDocument(a, prior)
	}
	if empty == nil || !value.IsEmpty(empty) && !a.IsFreeForm() || len(a.Enum) > 0 {
		return ways
	}
	return slices.Concat(ways, []way{{value: empty}}, keyByKey(a, empty, record, prior))
}

// keyByKey are the ways to bring a map or a document to a target on a server that merges it.
func keyByKey(a *api.Attribute, target any, record *Record, prior any) []way {
	var ways []way
	for _, how := range []Clearing{ByNull, ByBlank} {
		if marked, found := cleared(a, target, record.own(a, prior, nil), how); found {
			ways = append(ways, way{value: marked})
		}
	}
	return ways
}

// makeWay takes away the other side of a conflict, for which not even its default will do.
func (m remover) makeWay(a *api.Attribute) []way {
	ways := []way{m.nothing(a), {omit: !m.nothing(a).omit}}
	if empty := wire.Zero(a); value.IsEmpty(empty) && empty != nil && a.Type != api.Object && len(a.Enum) == 0 {
		ways = append(ways, way{value: empty})
	}
	return ways
}

// undoObject takes away whole an object that came with its configuration, since half of one is seldom valid.
func (m remover) undoObject(a *api.Attribute, at scope, record *Record) []way {
	wasThere := record.HasBefore
	for path, within := range m.memory.Configured {
		wasThere = wasThere || strings.HasPrefix(path, at.path+".") && (within.Before != nil || within.Generated)
	}
	isFixed := slices.ContainsFunc(a.Attributes, func(field api.Attribute) bool { return field.Replaces() })
	if !a.Has(api.Nullable) && (wasThere || isFixed || at.unread || a.Has(api.Variant|api.Whole)) {
		return []way{{byLeaf: true}}
	}
	if at.unread {
		return []way{m.nothing(a), {byLeaf: true}}
	}
	return append(m.nothings(a), way{byLeaf: true}, way{value: value.Object{}})
}

// undo returns a value to the spec's default, else to what it was before, else to empty.
func (m remover) undo(a *api.Attribute, at scope, record *Record, prior any) []way {
	target, hasDefault := wire.Default(a)
	switch {
	case a.Has(api.Additive):
		target = value.Object{}
	case hasDefault:
	case record.Before != nil:
		target = record.Before
	case a.Has(api.ServerKeys) && value.Fields(prior) != nil:
		target = value.Object{}
	case takesNull(a):
		return m.undoNullable(a, at, record, prior)
	case a.Type == api.Bool && record.HasBefore:
		// The server left it out, as it does what is false on the wire.
		target = a.Format == api.Inverted
	case a.Type == api.Bool || a.Type == api.Integer || a.Type == api.Number || len(a.Enum) > 0:
		// False and 0 are settings like any other, so only the server can say what it is to be.
		if m.resets {
			return []way{{omit: true}}
		}
		return nil
	case a.IsFreeForm():
		target = emptyDocument(a, prior)
	default:
		target = wire.Zero(a)
	}
	ways := []way{{value: target}}
	// A second way is tried only where a read can tell whether it worked.
	if !at.unread {
		ways = append(ways, keyByKey(a, target, record, prior)...)
	}
	if value.IsEmpty(target) && target != nil && !at.unread && !a.Has(api.Sensitive) && !isByKey(a) {
		ways = append(ways, m.nothings(a)...)
	}
	if a.Has(api.ServerKeys) && takesNull(a) && value.IsEmpty(target) {
		// The server's keys, if there are any, take the place of the null.
		return append([]way{{}}, ways...)
	}
	return ways
}

// emptyDocument is the empty value of the kind that a free-form attribute held.
func emptyDocument(a *api.Attribute, held any) any {
	var empty any
	switch _, document := opened(a, held); document.(type) {
	case value.Object:
		empty = value.Object{}
	case []any:
		empty = []any{}
	default:
		return nil
	}
	if a.Type == api.JSON {
		return value.JSON(empty)
	}
	return empty
}

// Sorted returns the removals by path, less the fields of an object that goes whole.
func (removals Removals) Sorted() []*Removal {
	sorted := slices.SortedFunc(maps.Values(removals), func(x, y *Removal) int { return strings.Compare(x.Path, y.Path) })
	return slices.DeleteFunc(sorted, func(removal *Removal) bool { return removal.backup })
}

// Ways is the number of ways in which the attribute may be undone.
func (removal *Removal) Ways() int { return len(removal.ways) }

func (removal *Removal) way(attempt int) way { return removal.ways[min(attempt, len(removal.ways)-1)] }
