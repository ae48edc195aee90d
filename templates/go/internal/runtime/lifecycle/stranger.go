package lifecycle

import (
	"errors"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

var errStranger = errors.New("the key in its response leads to another object, which was left alone.\n\n" +
	"The provider may take the key from the wrong field, which its maintainer can correct with `key` in tfsmith.yaml. " +
	"If it is the server that changes the object's name, the setting is `rewritten: true` on that field")

// showsStranger reports whether the first read of a new object is of somebody else's, as it is if the key
// was taken from the wrong field. With that key in state, a later apply would overwrite or delete that object.
func (o *Object) showsStranger(sent, at, answer, read value.Object) bool {
	attributes, keys := o.Resource.Attributes, o.outputKeys(at)
	if o.Resource.Kind != api.Owned || len(keys) == 0 || resembles(attributes, sent, read) {
		return false
	}
	// The server may have changed a value, and said so in its answer.
	if reconcile.Shown(attributes, answer, read).IsTelling() && resembles(attributes, answer, read) {
		return false
	}
	hasSameKey, hasOtherKey := true, false
	for name, key := range keys {
		shown := read[name]
		isSame := !value.IsEmpty(shown) && (isAlike(key, shown) || isAlike(shown, key))
		hasSameKey, hasOtherKey = hasSameKey && isSame, hasOtherKey || !isSame && !value.IsEmpty(shown)
	}
	isEcho := reconcile.Shown(attributes, sent, answer).IsTelling() && resembles(attributes, sent, answer)
	sharesNothing := !reconcile.Shown(attributes, sent, read).IsTelling()
	// Any one of these three signs may be a server's quirk.
	return !hasSameKey && (isEcho && hasOtherKey || sharesNothing && (isEcho || hasOtherKey))
}
