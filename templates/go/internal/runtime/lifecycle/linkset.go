package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// createLinks takes charge of all the links of an object. It removes none, since the plan of a create cannot show that.
func (o *Object) createLinks(ctx context.Context, c *change) (value.Object, error) {
	r, links := o.Resource, o.Resource.Links()
	existing, _, err := o.readBack(ctx, c.at, &engine.Receipt{})
	if err != nil {
		return nil, fmt.Errorf("cannot tell which links exist already, so nothing was changed: %w", err)
	}
	present := value.Elements(existing.Values[links.Name])
	if others := reconcile.Unconfigured(links, r.ListUpdates[0].Keys, c.wanted(links.Name), present); len(others) > 0 {
		return nil, &AttributeError{Path: links.Name, Err: fmt.Errorf(
			"these links exist and are not in %s:\n\n%s\n\nNothing was changed. To keep them, add them to %s. "+
				"To have a plan that shows their removal, import the resource:\n\n  %s",
			links.Name, o.listLinks(existing, others), links.Name, o.importCommand(c.plan))}
	}
	c.done = value.Object{}
	state, err := o.takeOver(ctx, c, existing)
	// A tainted set is destroyed, which must not take away links that were there before it.
	if err != nil && len(present) == 0 && c.done[links.Name] != nil {
		state = value.Merge(o.complete(c.plan), c.done)
		o.place(state, state, c.at)
	}
	return state, err
}

// listLinks has a line for each link, with the name that the list gives beside its key.
func (o *Object) listLinks(reading *engine.Reading, links []any) string {
	a := o.Resource.Links()
	var lines []string
	for _, element := range value.Elements(reading.Document) {
		link := engine.LinkIn(o.Resource, element)
		if !slices.ContainsFunc(links, func(other any) bool { return value.Equal(other, link) }) {
			continue
		}
		if a.HoldsObjects() {
			keys := value.Object{}
			for _, key := range o.Resource.ListUpdates[0].Keys {
				if v := value.Fields(link)[key]; v != nil && !api.Find(a.Elem.Attributes, key).Has(api.Sensitive) {
					keys[key] = v
				}
			}
			link = keys
		}
		line := "  - " + value.JSON(link)
		for _, field := range []string{"name", "login", "username", "slug"} {
			if name, isText := value.Fields(element)[field].(string); isText && !strings.Contains(line, value.JSON(name)) {
				line += " (" + value.JSON(name) + ")"
				break
			}
		}
		if a.Has(api.Sensitive) {
			line = "  - (sensitive value)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// deleteLinks removes the links that state has. One that was made since is not in the plan, and stays.
func (o *Object) deleteLinks(ctx context.Context, state value.Object) error {
	list := &o.Resource.ListUpdates[0]
	reading, at, err := o.findSaved(ctx, state)
	if errors.Is(err, engine.ErrGone) {
		return o.confirmGone(ctx, at)
	}
	if err != nil {
		return err
	}
	c := &change{prior: state, at: at, reading: reading}
	if err := o.writeElements(ctx, c, list); err != nil {
		return err
	}
	links := o.Resource.Links()
	for waiting := o.catchUp(); ; {
		if reading, err = o.Engine.Read(ctx, o.Resource, at); err != nil {
			return err
		}
		present := value.Elements(reading.Values[links.Name])
		if len(reconcile.Unconfigured(links, list.Keys, value.Elements(state[links.Name]), present)) == len(present) {
			return nil
		}
		if !waiting.wait(ctx) {
			return fmt.Errorf("the server accepted the request, but %s still has a link that was to be removed", links.Name)
		}
	}
}

// holdToLinks keeps a link that is not configured from passing for one that the server adds, so that the next plan shows it.
func (o *Object) holdToLinks(result *outcome, write reconcile.Write) {
	name := o.Resource.Links().Name
	if record := result.records[name]; record != nil {
		record.Unapplied = record.Unapplied || len(record.Added) > 0 || len(value.Elements(write.Answer[name])) > len(value.Elements(write.Chosen[name]))
		record.Added = nil
	}
	for i := range result.findings {
		result.findings[i].Verdict = reconcile.NotApplied
	}
}
