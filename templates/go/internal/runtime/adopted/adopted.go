// Package adopted reads the state that an earlier, hand-written provider has left. Only a project that
// has taken over from one has this package.
//
// Such state does not say what was configured. SDKv2 also stores its defaults, and a zero value for
// what is not set. So until an object is first written, a value leaves the server only where the
// earlier schema shows that a configuration must have put it there.
package adopted

import (
	"context"
	"fmt"
	"maps"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
)

// State is the provider's hook.OldState.
type State struct{}

// Around runs a step of an object that the earlier provider may have made.
func (State) Around(o *lifecycle.Object, verb string) hook.Around {
	return func(_ context.Context, step *hook.Step, next func() error) error {
		stored := step.Prior
		if stored == nil || o.Memory.Origin != reconcile.Found {
			return next()
		}
		resource := *o.Resource
		resource.Attributes = api.Changed(resource.Attributes, inherit)
		o.Resource = &resource
		if wasWritten(resource.Attributes, o.Memory) || o.Memory.Imported || o.Memory.Unconfirmed != nil {
			return next()
		}

		prior, err := withKeys(o, stored)
		if err != nil {
			return err
		}
		isUnproven := o.Memory.Endpoint == "" && isFoundByID(o.Resource, stored)
		assumed := assumedRecords(resource.Attributes, asStored(resource.Attributes, step.Config, prior), prior)
		records := maps.Clone(assumed)
		maps.Copy(records, o.Memory.Configured)
		step.Prior, o.Memory.Configured = prior, records
		if verb == "plan" {
			respelled := takeRespelled(resource.Attributes, records, step.Config)
			err = plan(resource.Attributes, step, stored, next)
			maps.Copy(records, respelled)
		} else {
			err = next()
		}
		step.Prior = stored
		maps.DeleteFunc(o.Memory.Configured, func(path string, record *reconcile.Record) bool { return assumed[path] == record })

		if verb == "read" && err == nil && step.State != nil {
			keepFixed(resource.Attributes, o.Memory, step, prior)
		}
		if verb == "read" && err == nil && step.State == nil && isUnproven {
			return fmt.Errorf("no object has the id that an earlier release stored. This release may read that id in another way, "+
				"so the object stays in state. If it is really gone, or to import it again, run:\n\n  terraform state rm %s.NAME", o.TypeName())
		}
		return err
	}
}

// inherit lets an input that cannot be computed keep what it has in state, which may be a default or a zero value.
func inherit(a *api.Attribute) {
	if a.Has(api.Optional) && (!a.IsComputed() || a.Has(api.NotComputed)) && !a.Has(api.Mirrored) && a.TwinOf == "" {
		a.Is |= api.Inherited
	}
}
