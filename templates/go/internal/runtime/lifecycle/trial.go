package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Trial is one update of an experiment. It is worded as the provider would word it, and its outcome is not judged.
type Trial struct {
	// At is the object's address, and Values all that is configured.
	At, Values value.Object
	// Changed names the attributes that an update is for.
	Changed []string
	// Omitted attributes are left out of an update's body, and Nulled ones sent as null.
	Omitted, Nulled []string
	// Once takes a server's error for an answer, and does not repeat the request.
	Once bool
	// Lists lets it make the calls of the lists that have their own.
	Lists bool
	// Latest, if set, stands in for the read before the first call.
	Latest *engine.Reading `json:"-"`
}

func (t Trial) edit(document value.Object, attributes []api.Attribute) {
	for _, a := range attributes {
		switch {
		case slices.Contains(t.Omitted, a.Name):
			value.Remove(document, a.UpdatePlace())
		case slices.Contains(t.Nulled, a.Name):
			value.Set(document, a.UpdatePlace(), nil)
		}
	}
}

// TryUpdate makes each update call that carries a change, and returns what the answers told.
func (o *Object) TryUpdate(ctx context.Context, t Trial) (value.Object, error) {
	files, err := o.settleFiles(t.Values)
	if err != nil {
		return nil, err
	}
	defer o.markFiles(files)()
	t.Values = files.in(t.Values)
	r, told := o.Resource, value.Object{}
	c := &change{
		chosen: reconcile.Chosen(r.Attributes, t.Values, t.Values), plan: t.Values, roots: t.Changed,
		isNew: r.Kind != api.Singleton, isTrial: true, isOnce: t.Once, edit: t.edit,
	}
	look := func() (err error) {
		c.at = value.Merge(t.Values, t.At)
		if c.reading, t.Latest = t.Latest, nil; c.reading == nil && r.Read != nil {
			c.reading, err = o.Engine.Read(ctx, r, c.at)
		}
		if err == nil && c.reading != nil {
			c.prior, c.at = c.reading.Values, o.withVersion(c.at, c.reading)
		}
		return err
	}
	for i := range r.Update {
		call := &r.Update[i]
		attributes := o.carried(call, wire.ForUpdate)
		roots := o.rootsFor(call, attributes, t.Changed)
		if len(roots) == 0 {
			continue
		}
		if err := look(); err != nil {
			return told, err
		}
		receipt, err := o.negotiate(ctx, c, call, c.at, attributes, roots)
		if err == nil {
			err = o.Engine.Await(ctx, receipt)
			told = value.Merge(told, receipt.Values)
		}
		if err != nil {
			return told, err
		}
	}
	if !t.Lists || !slices.ContainsFunc(r.ListUpdates, func(list api.ListUpdate) bool { return slices.Contains(t.Changed, list.Attribute) }) {
		return told, nil
	}
	if err := look(); err != nil {
		return told, err
	}
	return told, o.writeLists(ctx, c)
}
