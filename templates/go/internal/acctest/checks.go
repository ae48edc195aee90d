package acctest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/inventory"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/plugin"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
)

// stateCheck keeps the object's state for the later steps, and checks what its data sources say.
type stateCheck struct{ *run }

func (c stateCheck) CheckState(ctx context.Context, req statecheck.CheckStateRequest, resp *statecheck.CheckStateResponse) {
	instances := req.State.Values.RootModule.Resources
	for _, instance := range instances {
		instance.AttributeValues = c.fromBlocks(instance.AttributeValues)
		if instance.Address == c.address() {
			c.state = instance.AttributeValues
		}
	}
	if c.step == "create" && c.server != nil {
		resp.Error = c.isFound(ctx)
	}
	resp.Error = errors.Join(resp.Error, c.readBack(ctx), c.checkBystander(ctx))
	for _, instance := range instances {
		items, isList := instance.AttributeValues["items"]
		switch {
		case instance.Address == "data."+c.provider.Name+"_"+c.sourceName()+".test":
			resp.Error = errors.Join(resp.Error, c.agrees("the data source", c.state, instance.AttributeValues))
		case instance.Mode == "data" && instance.Name == byName:
			resp.Error = errors.Join(resp.Error, c.isFoundByName(plugin.WithHooks(ctx, c.hooks, c.Resource), instance.AttributeValues))
		case instance.Mode == "data" && instance.Name != "parent" && isList && !slices.ContainsFunc(value.Elements(items), func(item any) bool { return !c.isBystander(item) }):
			resp.Error = errors.Join(resp.Error, fmt.Errorf("%s does not list the object", instance.Address))
		}
	}
	if c.step == "create" && resp.Error == nil {
		resp.Error = c.placeBystander(ctx)
	}
}

func (r *run) sourceName() string { return cmp.Or(r.resource.SourceName, r.Resource) }

// fromBlocks gives the values of the resource, or of its data source, the shape that the runtime has them in.
func (r *run) fromBlocks(values value.Object) value.Object {
	return tfvalue.FromBlocks(r.resource.Attributes, values)
}

// isFound checks what a query and a bulk import rest on: that the lists lead to the object, and its ID back to its keys.
func (r *run) isFound(ctx context.Context) error {
	if len(r.resource.Lists) == 0 || len(r.resource.Create) > 1 {
		return nil
	}
	id := lifecycle.ImportID(r.resource, r.state)
	walk := &inventory.Inventory{Session: r.session, Given: r.state}
	objects, err := walk.Objects(ctx, r.resource)
	if err == nil && len(objects) > 0 && !slices.ContainsFunc(objects, func(found value.Object) bool { return strings.EqualFold(lifecycle.ImportID(r.resource, found), id) }) {
		return fmt.Errorf("a query does not find %s, but %s", id, lifecycle.ImportID(r.resource, objects[0]))
	}
	return err
}

// importCheck compares what an import finds with what was applied.
type importCheck struct{ *run }

func (c importCheck) CheckPlan(_ context.Context, req plancheck.CheckPlanRequest, resp *plancheck.CheckPlanResponse) {
	for _, change := range req.Plan.ResourceChanges {
		if change.Address != c.address() {
			continue
		}
		imported := value.Merge(c.fromBlocks(value.Fields(change.Change.Before)))
		for _, a := range c.resource.Attributes {
			// An import shows labels in their output alone.
			if a.Has(api.Additive) {
				imported[a.Name] = imported["effective_"+a.Name]
			}
		}
		resp.Error = c.agrees("the import", c.state, imported)
		if change.Change.Actions.Replace() {
			resp.Error = fmt.Errorf("the import plans a replacement, for %v", change.Change.ReplacePaths)
		}
		for _, key := range c.resource.Keys {
			if !value.SameSpelling(imported[key], c.state[key]) {
				resp.Error = c.disagreement("the import", reconcile.Finding{Path: key, Attribute: api.Find(c.resource.Attributes, key), Sent: c.state[key], Answer: imported[key]})
			}
		}
	}
}

// agrees checks that every input which the API returns is there, in some spelling. The mock rewrites nothing.
func (r *run) agrees(who string, applied, seen value.Object) error {
	attributes := slices.DeleteFunc(slices.Clone(r.resource.Attributes), func(a api.Attribute) bool { return a.Has(api.Shared | api.Managing) })
	// A real server may move a value that is not configured, and state has the old one until the next refresh.
	config := applied
	if object := r.objectOf(r.Resource); object != nil && r.server == nil {
		config = object.latest
	}
	write := reconcile.Write{Chosen: reconcile.Chosen(attributes, config, applied), Answer: seen}
	_, findings := reconcile.Remember(attributes, &reconcile.Memory{}, write)
	var errs []error
	for _, finding := range findings {
		if r.server != nil || finding.Verdict == reconcile.NotApplied || value.IsEmpty(finding.Answer) {
			errs = append(errs, r.disagreement(who, finding))
		}
	}
	return errors.Join(errs...)
}

// disagreement shows both values, but no secret.
func (r *run) disagreement(who string, finding reconcile.Finding) error {
	if finding.Attribute.HoldsSecret() {
		return fmt.Errorf("%s has another %s than was applied", who, finding.Path)
	}
	shown := func(v any) string { return r.session.Engine.Client.RedactDistinct(value.JSON(v)) }
	return fmt.Errorf("%s has %s as %.300s, and not as %.300s", who, finding.Path, shown(finding.Answer), shown(finding.Sent))
}
