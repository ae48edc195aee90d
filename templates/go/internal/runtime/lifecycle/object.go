// Package lifecycle takes one object through plan, create, refresh, update,
// delete and import, on plain values. The engine makes its calls, and package
// reconcile decides what they mean.
package lifecycle

import (
	"fmt"
	"slices"
	"sync"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/upload"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Session is what the objects of one configured provider share.
type Session struct {
	Engine *engine.Engine
	// Shared holds the provider's values for Shared attributes. They may be missing while Unknown.
	Shared  map[string]string
	Unknown bool
	// Labels are the provider's default labels.
	Labels value.Object

	renames renames
	// overruled holds the requests whose create-only values the server has overruled.
	overruled sync.Map
	// locating holds the creates that have been seen to answer with the new object's address.
	locating sync.Map
}

// Object is one instance of a resource, for the length of one step.
type Object struct {
	*Session
	Resource *api.Resource
	// Memory is read from private state before the step, and is to be saved after it, even if it fails.
	Memory   *reconcile.Memory
	Warnings []Warning
	// Arounds holds the hooks of the resource's UpdateCalls, by their IDs.
	Arounds map[string]Around
	// KeyPlace is where the response to a create held a key that had to be looked for.
	KeyPlace string
	// isEarlier is set if that key turned out to be an earlier object's.
	isEarlier bool
	// Irreplaceable is why the object may not be replaced, if its plan has found a reason.
	Irreplaceable error

	// files holds what the marks in the step's values stand for.
	files upload.Files
}

// Warning is something that the user should know, though the step went on.
type Warning struct {
	// Path is the dotted path of the attribute that it is about, if any.
	Path            string
	Summary, Detail string
}

func (o *Object) warn(path, summary, format string, args ...any) {
	o.Warnings = append(o.Warnings, Warning{path, summary, fmt.Sprintf(format, args...)})
}

// TypeName is the resource's type in Terraform.
func (o *Object) TypeName() string {
	return o.Engine.Provider.Name + "_" + o.Resource.Name
}

func (o *Object) attribute(name string) *api.Attribute {
	return api.Find(o.Resource.Attributes, name)
}

// complete returns the plan with its unknowns filled in from what is known of the object.
func (o *Object) complete(plan value.Object, known ...value.Object) value.Object {
	return o.withID(reconcile.Fill(o.Resource.Attributes, plan, value.Merge(known...)))
}

func (o *Object) withID(state value.Object) value.Object {
	if o.Resource.ID != "" && state["id"] == nil {
		state["id"] = wire.Fill(o.Resource.ID, state)
	}
	return state
}

// keysOf returns just the keys that have a value.
func (o *Object) keysOf(values value.Object) value.Object {
	keys := value.Object{}
	for _, key := range o.Resource.Keys {
		if v := values[key]; !value.IsEmpty(v) && !value.IsUnknown(v) {
			keys[key] = v
		}
	}
	return keys
}

// carried returns the attributes that a call's body holds. Those that have a call of their own are left to it.
func (o *Object) carried(call *api.Call, purpose wire.Purpose) []api.Attribute {
	return slices.DeleteFunc(slices.Clone(o.Resource.Attributes), func(a api.Attribute) bool {
		switch {
		case !purpose.Sends(&a), purpose == wire.ForUpdate && o.Resource.ListUpdate(a.Name) != nil:
			return true
		case len(call.Only) > 0 || purpose == wire.ForDelete:
			return !slices.Contains(call.Only, a.Name)
		}
		return purpose == wire.ForUpdate && a.IsInput() &&
			slices.ContainsFunc(o.Resource.Update, func(other api.Call) bool { return slices.Contains(other.Only, a.Name) })
	})
}

// uses reports whether a call takes a root attribute in its path or as a parameter.
func uses(call *api.Call, name string) bool {
	return slices.Contains(wire.Placeholders(call.Path), name) ||
		slices.ContainsFunc(call.Params, func(param api.Param) bool { return param.From == name })
}
