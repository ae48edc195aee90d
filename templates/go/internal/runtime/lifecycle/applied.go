package lifecycle

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

// checkApplied finds out what the server made of a write. It reads again while a change does not show,
// and writes once more where the answer has shown that other words would do.
func (o *Object) checkApplied(ctx context.Context, c *change, write reconcile.Write) *outcome {
	for {
		waiting := o.catchUp()
		// A late read explains a change that is missing, but not a value that has gone.
		isMissing := func(result *outcome) bool { return len(result.failed()) > 0 && (len(result.erased) == 0 || c.mending) }
		result := o.reread(ctx, c, write, waiting, o.assess(c, write), func(result *outcome) bool {
			return isMissing(result) && waiting.isEarly() || o.stalenessAt(c, result.unapplied()) == stale
		})
		// Other words are tried first, or a server that needs them would cost the whole wait with every such update.
		if c.roots = o.reword(c, result); len(c.roots) == 0 {
			return o.reread(ctx, c, write, waiting, result, func(result *outcome) bool {
				return isMissing(result) && o.stalenessAt(c, result.failed()) != current
			})
		}
		c.mending = true
		if err := o.write(ctx, c); err != nil {
			if c.reading == nil {
				c.reading = result.reading
			}
			result.mendErr = err
			return result
		}
	}
}

// reread reads the object again for as long as its outcome is worth waiting on.
func (o *Object) reread(ctx context.Context, c *change, write reconcile.Write, waiting *catchUp, result *outcome, waits func(*outcome) bool) *outcome {
	for waits(result) {
		if !waiting.wait(ctx) {
			result.mayLag = o.stalenessAt(c, result.failed()) != current
			break
		}
		if reading, err := o.Engine.Read(ctx, o.Resource, c.at); err == nil {
			c.reading = reading
			result = o.assess(c, write)
		}
	}
	return result
}

func (o *Object) assess(c *change, write reconcile.Write) *outcome {
	result := &outcome{reading: c.reading, redirect: c.redirect, isCreate: write.Prior == nil}
	if c.reading != nil {
		write.Answer = c.reading.Values
		result.ignored = c.removals.Ignored(c.wording.Attempts, c.before.Values, write.Answer)
		result.erased = reconcile.Erased(o.Resource, c.withheld, c.before.Values, write.Answer)
		result.moved, result.gone = reconcile.Lost(o.Resource.Attributes, c.omitted, o.shownBy(c.before), o.shownBy(c.reading))
		result.appended = reconcile.Appended(o.Resource.Attributes, c.chosen, c.before.Values, write.Answer)
		result.lingering = o.Memory.Lingering(o.Resource.Attributes, c.chosen, write.Answer)
		for _, leftover := range reconcile.Leftovers(o.Resource.Attributes, c.chosen, c.prior) {
			if leftover.IsIn(c.reading.Document) && !slices.Contains(result.leftovers, leftover.Path) {
				result.leftovers = append(result.leftovers, leftover.Path)
			}
		}
		reworded := slices.Concat(slices.Sorted(maps.Keys(c.wording.Clearings)), slices.Sorted(maps.Keys(c.wording.Attempts)))
		result.blanked = reconcile.Blanked(o.Resource.Attributes, reworded, c.chosen, c.before.Values, write.Answer)
	}
	result.records, result.findings = reconcile.Remember(reconcile.Under(o.Resource.Attributes, c.at), o.Memory, write)
	if o.Resource.OwnsLinks {
		o.holdToLinks(result, write)
	}
	for _, path := range result.appended {
		if record := result.records[path]; record != nil {
			record.Unapplied = true
		}
	}
	// A removal stays in the next plan for as long as its records do.
	for path, record := range o.Memory.Configured {
		isNear := func(other string) bool {
			return strings.HasPrefix(path+".", other+".") || strings.HasPrefix(other, path+".")
		}
		if result.records[path] == nil && slices.ContainsFunc(result.ignored, isNear) {
			result.records[path] = record
		}
	}
	// The other side of a conflict may have had none.
	for _, path := range result.ignored {
		if result.records[path] == nil {
			result.records[path] = &reconcile.Record{}
		}
	}
	return result
}

// reword changes the wording by what a write has shown, and names the root attributes to send again.
func (o *Object) reword(c *change, result *outcome) []string {
	var paths []string
	for _, path := range result.erased {
		if !slices.Contains(c.wording.Needed, path) {
			c.wording, paths = needing(c.wording, path), append(paths, path)
		}
	}
	for _, path := range result.moved {
		if next, ok := o.restoring(c, path); ok {
			c.wording, paths = next, append(paths, path)
		}
	}
	if next, ok := nextForLeftovers(c.wording); ok && len(result.leftovers) > 0 {
		c.wording, paths = next, append(paths, result.leftovers...)
	}
	for _, path := range result.ignored {
		if next, ok := nextWay(c.wording, c.removals[path]); ok {
			c.wording, paths = next, append(paths, path)
		}
	}
	for _, finding := range result.findings {
		// A list goes whole, so there are no other words for a key in one of its elements.
		isList := finding.Attribute.Type == api.List || finding.Attribute.Type == api.Set
		isSkipped := value.IsEmpty(finding.Sent) && finding.Verdict == reconcile.NotApplied && c.wording.Clearings[finding.Path] == reconcile.ByOmitting
		if next, ok := nextClearing(c.wording, finding.Path); ok && finding.Changed && (finding.KeepsKey && !isList || isSkipped) {
			c.wording, paths = next, append(paths, finding.Path)
		}
	}
	for _, path := range result.lingering {
		if c.wording.Clearings[path] == reconcile.ByOmitting {
			c.wording, _ = nextClearing(c.wording, path)
			paths = append(paths, path)
		}
	}
	// A patch has said all that there is to say, a redirect may mean that nothing arrived, and no write is repeated blindly.
	if c.redirect != "" || slices.ContainsFunc(o.Resource.Update, func(call api.Call) bool { return call.Body == api.JSONPatch }) {
		return nil
	}
	for i, path := range paths {
		paths[i] = reconcile.RootOf(path)
	}
	return paths
}

// remember keeps the records of a write, and warns of the values that do not fail it.
func (o *Object) remember(result *outcome) {
	o.Memory.Configured, o.Memory.Imported = result.records, false
	for _, path := range result.blanked {
		o.warn(path, "A removed key stays with an empty value",
			"The server has no way to remove a key from %s, so each key that you removed is still there, and empty. It causes no diff.", path)
	}
	for _, path := range result.lingering {
		o.warn(path, "The server keeps something that was removed",
			"%s still has a key or a field that you removed, with the same value. The provider treats it as a value that the server sets, so it causes no diff.", path)
	}
	for _, path := range result.leftovers {
		o.warn("", "The server keeps the fields of a former variant",
			"%s is no longer set, and the server still shows values that belong to it. They cause no diff.", path)
	}
	for _, finding := range result.findings {
		switch {
		case finding.Verdict == reconcile.Kept:
			o.warn(finding.Path, "The server keeps more than is configured",
				"%s has elements or keys that were there before Terraform first set it, and that the server kept or put back. "+
					"The provider treats them as added by the server, so they cause no diff.", finding.Path)
		case !result.fails(finding):
			o.warn(finding.Path, "The server does not have a configured value",
				"%s. The next plan shows the difference.\n\n%s.", describe(finding), waysOnFromValue)
		}
	}
}
