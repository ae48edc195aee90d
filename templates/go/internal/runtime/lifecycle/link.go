package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/value"
)

// lookAtParent fails unless a parent that has one link at most is seen to be free. A create would move any link that it has.
func (o *Object) lookAtParent(ctx context.Context, plan value.Object) (beforeCreate, error) {
	reading, err := o.Engine.Read(ctx, o.Resource, plan)
	var taken *engine.Taken
	switch {
	case errors.As(err, &taken):
		return beforeCreate{}, fmt.Errorf("its parent is already associated with another object, and a create does not replace that association. "+
			"Nothing was changed. Remove that association first or, to manage it, import it:\n\n  %s", o.importCommand(value.Merge(plan, taken.Keys)))
	case errors.Is(err, engine.ErrGone):
		return beforeCreate{isNew: true, wasAbsent: true}, nil
	case err != nil:
		return beforeCreate{}, cannotTell(err)
	case o.Resource.AdoptExisting:
		return beforeCreate{existing: reading}, nil
	}
	return beforeCreate{}, o.alreadyExists(plan)
}
