package lifecycle

import (
	"testing"
	"testing/synctest"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// sides are the ways to close a crate, each with the JSON that chooses it.
var sides = map[string]string{
	"strap": `"strap": {"width": 2}`, "glued": `"glued": true`, "nails": `"nails": 8`, "lid/hinge": `"lid": {"hinge": "left"}`,
}

// strictDepot refuses to hold two sides at once. Only one attribute states the rule.
func strictDepot(t *testing.T, style string, traits api.Trait) *depot {
	strap := optional("strap", api.Object, 0, optional("width", api.Integer, 0))
	strap.ExactlyOneOf = []string{"glued", "nails", "lid.hinge"}
	method, update := "PATCH", mergesDeep
	if style == "overwrite" {
		method, update = "PUT", overwrites
	}
	d := newDepot(t, method, update, strap, optional("glued", api.Bool, traits), optional("nails", api.Integer, traits),
		optional("lid", api.Object, 0, text("hinge", traits), text("colour", 0)))
	if style == "merge patch" {
		d.crate.Update[0].Body = api.MergePatch
	}
	d.refuse = func(sent value.Object) string {
		if len(sidesIn(update(d.stored, sent))) > 1 {
			return "only one way to close it"
		}
		return ""
	}
	return d
}

func sidesIn(stored value.Object) (set []string) {
	for place := range sides {
		if v, _ := value.At(stored, place); v != nil {
			set = append(set, place)
		}
	}
	return set
}

func TestSwitchingSidesLeavesOneSet(t *testing.T) {
	starts := map[string]func(d *depot, from, to string){
		"created":  func(d *depot, from, _ string) { d.apply(from) },
		"imported": func(d *depot, from, _ string) { d.adopt(from) },
		"drifted":  func(d *depot, from, to string) { d.apply(to); d.stored = object(from) },
	}
	for _, style := range []string{"overwrite", "merge", "merge patch"} {
		for origin, start := range starts {
			for kind, traits := range map[string]api.Trait{"plain": 0, "sent empty": api.SendEmpty} {
				t.Run(style+"/"+origin+"/"+kind, func(t *testing.T) {
					for _, from := range sides {
						for place, to := range sides {
							if from == to {
								continue
							}
							d := strictDepot(t, style, traits)
							start(d, "{"+from+"}", "{"+to+"}")
							d.apply("{" + to + "}")
							if set := sidesIn(d.stored); len(set) != 1 || set[0] != place || len(d.sent) != 1 {
								t.Errorf("from %s to %s sent %s and left %s", from, to, value.JSON(d.sent), value.JSON(d.stored))
							}
						}
					}
				})
			}
		}
	}
}

func TestASideGoesWithoutWhatLiesBesideIt(t *testing.T) {
	for _, style := range []string{"overwrite", "merge", "merge patch"} {
		d := strictDepot(t, style, 0)
		d.adopt(`{"lid": {"hinge": "left", "colour": "red"}}`)
		d.apply(`{"glued": false}`)
		d.expectStored(`{"glued": false, "lid": {"colour": "red"}}`)
	}
}

func TestAnObjectGoesWithASideThatItRequires(t *testing.T) {
	hinge := api.Attribute{Name: "hinge", Is: api.Required, Conflicts: []string{"../glued"}}
	d := newDepot(t, "PUT", overwrites, optional("glued", api.Bool, 0), optional("lid", api.Object, 0, hinge, text("colour", 0)))
	d.adopt(`{"lid": {"hinge": "left", "colour": "red"}}`)
	d.apply(`{"glued": true}`)
	d.expectStored(`{"glued": true}`)
}

func TestASideThatTheServerKeepsStaysInThePlan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := strictDepot(t, "merge", 0)
		d.refuse = func(value.Object) string { return "" }
		d.update = func(stored, _ value.Object) value.Object { return value.Merge(stored, object(`{"glued": true}`)) }
		d.adopt(`{"lid": {"hinge": "left", "colour": "red"}}`)
		for range 2 {
			d.fail(`{"glued": true}`, "lid.hinge")
		}
		d.update = mergesDeep
		d.apply(`{"glued": true}`)
		d.expectStored(`{"glued": true, "lid": {"colour": "red"}}`)
	})
}

func TestASideThatTheServerDerivesIsLeftAlone(t *testing.T) {
	for _, traits := range []api.Trait{0, api.NeverRead} {
		days := api.Attribute{Name: "days", Type: api.Integer, Is: api.Optional | traits, Conflicts: []string{"until"}}
		d := newDepot(t, "PATCH", mergesDeep, days, text("until", 0))
		d.adopt(`{"days": 7, "until": "spring"}`)
		d.apply(`{"days": 7}`)
		d.apply(`{"days": 8}`)
		d.expectStored(`{"days": 8, "until": "spring"}`)
	}
}

func TestSidesInAnElement(t *testing.T) {
	glued := api.Attribute{Name: "glued", Type: api.Bool, Is: api.Optional | api.SendEmpty, Conflicts: []string{"lid.hinge"}}
	boxes := optional("boxes", api.List, 0, text("name", 0), glued, optional("lid", api.Object, 0, text("hinge", 0)))
	boxes.Key = "name"
	d := newDepot(t, "PUT", overwrites, boxes)
	d.adopt(`{"boxes": [{"name": "a", "glued": true}, {"name": "b", "lid": {"hinge": "left"}}]}`)
	d.apply(`{"boxes": [{"name": "a", "lid": {"hinge": "top"}}, {"name": "b", "glued": true}]}`)
	d.expectStored(`{"boxes": [{"name": "a", "lid": {"hinge": "top"}}, {"name": "b", "glued": true, "lid": {}}]}`)
}

func TestASideIsUnknownWhileItsRivalIs(t *testing.T) {
	days := api.Attribute{Name: "days", Type: api.Integer, Is: api.Optional | api.Nullable, Default: "30", Conflicts: []string{"until"}}
	d := newDepot(t, "PUT", overwrites, days, text("until", 0))
	d.apply(`{"days": 7}`)
	_ = d.step(false, func(o *Object) error {
		if proposal, err := o.Plan(t.Context(), value.Object{"until": value.Unknown}, d.state); !value.IsUnknown(proposal.Values["days"]) {
			t.Errorf("days is planned as %v (%v)", proposal.Values["days"], err)
		}
		return nil
	})
}
