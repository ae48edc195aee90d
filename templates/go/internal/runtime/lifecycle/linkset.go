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
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// createLinks takes charge of all the links of an object. It removes none, since the plan of a create cannot show that.
func (o *Object) createLinks(ctx context.Context, c *change) (value.Object, error) {
	r, links := o.Resource, o.Resource.Links()
	existing, _, err := o.readBack(ctx, c.at, &engine.Receipt{})
	if err != nil {
		return nil, fmt.Errorf("cannot tell which associations exist already, so nothing was changed: %w", err)
	}
	present := value.Elements(existing.Values[links.Name])
	if others := reconcile.Unconfigured(links, r.ListUpdates[0].Keys, c.wanted(links.Name), present); len(others) > 0 {
		return nil, &AttributeError{Path: links.Name, Err: fmt.Errorf(
			"these associations exist and are not in %s:\n\n%s\n\nNothing was changed. To keep them, add them to %s. "+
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

// deleteLinks leaves the object with no links. If it has gained one since the plan, nothing is removed.
func (o *Object) deleteLinks(ctx context.Context, state value.Object) error {
	r, links := o.Resource, o.Resource.Links()
	reading, at, err := o.findSaved(ctx, state)
	if errors.Is(err, engine.ErrGone) {
		return o.confirmGone(ctx, at)
	}
	if err != nil {
		return err
	}
	// A refresh gives the links as state spells them, so the next plan always gets past this.
	now := value.Elements(reconcile.Refresh(r, o.Memory, state, reading.Values)[links.Name])
	if unseen := reconcile.Unconfigured(links, r.ListUpdates[0].Keys, value.Elements(state[links.Name]), now); len(unseen) > 0 {
		return fmt.Errorf("these associations were added since the last refresh, so no plan has shown their removal:\n\n%s\n\n"+
			"Nothing was changed. Plan again to see them, and to remove them with the rest", o.listLinks(reading, unseen))
	}
	if len(now) == 0 {
		return nil
	}
	c := &change{at: at, reading: reading}
	if err := o.emptyLinks(ctx, c, value.Elements(reading.Values[links.Name])); err != nil {
		return err
	}
	for waiting := o.catchUp(); ; {
		if reading, err = o.Engine.Read(ctx, r, at); err != nil {
			return err
		}
		left := value.Elements(reading.Values[links.Name])
		if len(left) == 0 {
			return nil
		}
		if !waiting.wait(ctx) {
			return fmt.Errorf("the server accepted the request, but %s is not empty:\n\n%s", links.Name, o.listLinks(reading, left))
		}
	}
}

// emptyLinks sends the empty list. Where the API has no call for that, or refuses or ignores it, each of these links is removed.
func (o *Object) emptyLinks(ctx context.Context, c *change, links []any) error {
	list := &o.Resource.ListUpdates[0]
	if list.Clear != nil {
		if err := o.sendList(ctx, c, list, list.Clear, nil); err != nil && transport.StatusOf(err)/100 != 4 {
			return err
		}
		if err := o.settle(ctx, c, nil); err != nil || len(value.Elements(c.reading.Values[list.Attribute])) == 0 {
			return err
		}
	}
	c.prior = value.Object{list.Attribute: links}
	return o.writeElements(ctx, c, list)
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
