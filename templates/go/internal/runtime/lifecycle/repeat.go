package lifecycle

import (
	"fmt"
	"strings"

	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// A create fails when the server overrules a create-only value, and Terraform would replace the tainted object in
// every run, only to get the same answer. The plan for that replacement is given nothing of the object, so its refresh
// leaves word in the session. The plan cannot fail, since a destroy makes it too: it marks the private state that the
// replacement's delete is given, and the delete refuses.

// noteOverruled leaves word of a request that failed the object's create.
func (o *Object) noteOverruled(state value.Object) {
	m := o.Memory
	m.Repeats = nil
	if paths := m.StillOverruled(o.Resource.Attributes, state); len(paths) > 0 {
		// A delete that fails leaves the object with the private state that it was given, so that has what the next run needs.
		o.overruled.Store(o.Resource.Name+" "+m.Request, reconcile.Memory{
			Repeats: paths, Overruled: paths, Request: m.Request, Origin: reconcile.Untold,
			Schema: m.Schema, Configured: m.Configured, CreateOnly: m.CreateOnly, WriteOnly: m.WriteOnly, Endpoint: m.Endpoint,
		})
	}
}

// noteRepeat marks the plan for a create that asks for what the server has just overruled.
func (o *Object) noteRepeat(config value.Object) {
	if word, found := o.overruled.Load(o.Resource.Name + " " + reconcile.Request(o.Resource.Attributes, config)); found {
		*o.Memory, _ = word.(reconcile.Memory)
	}
}

// refuseRepeat keeps the object that such a create would replace.
func (o *Object) refuseRepeat() error {
	if len(o.Memory.Repeats) == 0 {
		return nil
	}
	return fmt.Errorf("the object was not replaced, because the server created it with another value for %s than is configured, "+
		"and would do so again.\n\nTo keep it, untaint it. %s.\n\nTo make a new one, change the configuration, or destroy this one first",
		strings.Join(o.Memory.Repeats, ", "), waysOnFromValue)
}
