package acctest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
	"terraform-provider-template/internal/snapshot"
)

// exercise is what a test has done with its object's top-level attributes.
type exercise struct {
	// set ones were configured in a write that succeeded, changed ones were given another value in place,
	// and a read of the test's own has shown the latest value of those in readBack.
	set, changed, readBack map[string]bool
	// chosen is what the latest write configured, and before what the read ahead of it showed.
	chosen, before value.Object
	// isAccepted is set once the API has accepted a request that writes.
	isAccepted bool
}

func newExercise() *exercise {
	return &exercise{set: map[string]bool{}, changed: map[string]bool{}, readBack: map[string]bool{}}
}

// settable leaves out the object's address, the provider's own switches, and the second names of an attribute.
func settable(r *api.Resource) []*api.Attribute {
	return slices.DeleteFunc(api.InSchema(r.Attributes), func(a *api.Attribute) bool {
		return !a.IsInput() || a.TwinOf != "" || a.AliasOf != "" || a.Has(api.Parent|api.Shared|api.Managing|api.Retired|api.Mirrored)
	})
}

// updatable returns the fields that an update can change, and those of them that a read should show.
func updatable(r *api.Resource) (all, readable []string) {
	for _, a := range settable(r) {
		if len(r.Update)+len(r.ListUpdates) == 0 || a.Replaces() || a.Has(api.CreateOption|api.URLOnly) {
			continue
		}
		all = append(all, a.Name)
		if r.Read != nil && !a.Has(api.NeverRead|api.Sensitive) && !a.IsFile() {
			readable = append(readable, a.Name)
		}
	}
	return all, readable
}

// watch returns the hooks that note the writes of the resource.
func (x *exercise) watch(r *api.Resource) hook.Resource {
	write := func(_ context.Context, step *hook.Step, next func() error) error {
		chosen := reconcile.Chosen(r.Attributes, step.Config, step.Plan)
		x.isAccepted = false
		if err := next(); err != nil {
			return err
		}
		x.noteWrite(r, chosen, step.Prior)
		return nil
	}
	return hook.Resource{Create: write, Update: write, Response: func(ctx context.Context, request *transport.Request, _ *transport.Response) error {
		if request.Method != "" && request.Method != http.MethodGet && !transport.IsReading(ctx) {
			x.isAccepted = true
		}
		return nil
	}}
}

// noteWrite has no prior state for a create.
func (x *exercise) noteWrite(r *api.Resource, chosen, prior value.Object) {
	x.chosen = chosen
	for _, a := range settable(r) {
		v := chosen[a.Name]
		if v == nil || prior != nil && (!x.isAccepted || reconcile.Same(a, v, prior[a.Name])) {
			continue
		}
		x.set[a.Name] = true
		if prior != nil {
			x.changed[a.Name], x.readBack[a.Name] = true, false
		}
	}
}

// noteRead takes no word of the state's, which keeps a configured value that the API hides or leaves out.
func (x *exercise) noteRead(r *api.Resource, read value.Object, isUpdate bool) {
	_, findings := reconcile.Remember(r.Attributes, &reconcile.Memory{}, reconcile.Write{Chosen: x.chosen, Answer: read})
	for _, a := range settable(r) {
		sent, shown, before := x.chosen[a.Name], read[a.Name], x.before[a.Name]
		isMissed := slices.ContainsFunc(findings, func(finding reconcile.Finding) bool {
			return finding.Verdict == reconcile.NotApplied && reconcile.RootOf(finding.Path) == a.Name
		})
		isHidden := a.Has(api.NeverRead) || value.IsMask(shown) || a.Has(api.Sensitive) && !reconcile.Same(a, sent, shown)
		if sent == nil || !x.set[a.Name] || isMissed || isHidden {
			continue
		}
		isShown := shown != nil
		if isUpdate && x.changed[a.Name] {
			// Many APIs leave out a false or a zero, so that one shows by the going of the value before it.
			isShown = !reconcile.Same(a, shown, before) && (isShown || !wire.IsZero(a, before))
		} else if x.changed[a.Name] {
			continue
		}
		x.readBack[a.Name] = x.readBack[a.Name] || isShown
	}
	x.before = read
}

// checkUpdate fails unless a change was read back, or was accepted where none could be.
func (x *exercise) checkUpdate(r *api.Resource) error {
	all, readable := updatable(r)
	changed := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !x.changed[name] })
	switch {
	case len(all) == 0:
		return nil
	case len(changed) == 0:
		return fmt.Errorf("no update was made, although one can change %s", some(all))
	case len(readable) > 0 && !slices.ContainsFunc(changed, func(name string) bool { return x.readBack[name] }):
		return fmt.Errorf("no update was read back: it changed %s, and a read should show %s", some(changed), some(readable))
	}
	return nil
}

func some(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// report is the line that `tfsmith verify` reads.
func (x *exercise) report(r *api.Resource) string {
	names := func(have map[string]bool) []any {
		found := []any{}
		for _, a := range settable(r) {
			if have == nil || have[a.Name] {
				found = append(found, a.Name)
			}
		}
		return found
	}
	return "attributes: " + value.JSON(value.Object{"settable": names(nil), "set": names(x.set), "changed": names(x.changed), "readBack": names(x.readBack)})
}

// readBack reads the object after an apply, and notes which of the written values the API shows.
func (r *run) readBack(ctx context.Context) error {
	if r.resource.Read == nil {
		return nil
	}
	reading, _, err := snapshot.Read(plugin.WithHooks(ctx, r.hooks, r.Resource), r.session.Engine, r.resource, r.state)
	if err != nil {
		return errors.Join(errors.New("the object cannot be read back"), err)
	}
	r.exercise.noteRead(r.resource, reading.Values, r.step == "update")
	return nil
}
