package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

var errStranger = errors.New("the object was created, but the key in the response leads to another object, which was left alone")

// showsStranger reports whether the first read of a new object is of somebody else's, as it is if the key
// was taken from the wrong field. With that key in state, a later apply would overwrite or delete that object.
// Another name alone may be the server's doing, and another key alone a second form of the first.
func (o *Object) showsStranger(sent, at, answer, read value.Object) bool {
	keys := o.outputKeys(at)
	if o.Resource.Kind != api.Owned || len(keys) == 0 {
		return false
	}
	hasKey, hasOtherKey := false, false
	for name, key := range keys {
		if shown := read[name]; !value.IsEmpty(shown) {
			hasKey, hasOtherKey = true, hasOtherKey || !hasWords(shown, key) && !hasWords(key, shown)
		}
	}
	if hasKey && !hasOtherKey {
		return false
	}

	isText := func(a *api.Attribute) bool {
		return a != nil && a.IsInput() && a.Type == api.String && len(a.Enum) == 0 && !a.Has(api.Parent|api.Sensitive|api.Rewritten|api.UpdateOnly) &&
			!value.IsEmpty(sent[a.Name]) && !value.IsEmpty(read[a.Name])
	}
	// The server may have changed a value, and said so in its answer.
	differs := func(name string) bool { return !isAlike(sent[name], read[name]) && !isAlike(answer[name], read[name]) }
	for _, name := range namingAttributes {
		if isText(o.attribute(name)) {
			// The server may also have added to the name, to make it unique.
			isEchoed, isAddedTo := value.Equal(sent[name], answer[name]), hasWords(read[name], sent[name])
			return differs(name) && (isEchoed && hasOtherKey || (isEchoed || hasOtherKey) && !isAddedTo)
		}
	}
	return hasOtherKey && slices.ContainsFunc(api.InSchema(o.Resource.Attributes), func(a *api.Attribute) bool {
		return a.Has(api.Required) && isText(a) && differs(a.Name)
	})
}

// hasWords reports whether a value has another in it as whole words, as "urn:dog:7" has 7.
func hasWords(whole, part any) bool {
	spaced := func(v any) string { return " " + strings.Join(wordsOf(value.Text(v)), " ") + " " }
	return strings.Contains(spaced(whole), spaced(part))
}

// leaveUnreachable ends a create whose object no key is known for. Its tainted state keeps the next apply from making another.
func (o *Object) leaveUnreachable(plan value.Object) (value.Object, error) {
	o.Memory.Unconfirmed = &reconcile.Unconfirmed{At: time.Now().UnixNano(), HasWrongKey: true}
	return o.complete(plan), o.unreachable()
}

// unreachable gives no import command, since the only key that is known is the other object's.
func (o *Object) unreachable() error {
	return fmt.Errorf("%w.\n\nThe provider seems to take the key from the wrong field, which its maintainer can correct with `key` in tfsmith.yaml. "+
		"If it is the server that changes the object's name, the setting is `rewritten: true` on that field.\n\n"+
		"The state holds a tainted placeholder for the new object. Delete that object on the server, or import it with a corrected provider. "+
		"Before either, remove the placeholder:\n\n  terraform state rm %s.NAME", errStranger, o.TypeName())
}
