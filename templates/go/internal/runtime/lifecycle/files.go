package lifecycle

import (
	"context"
	"fmt"

	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/upload"
	"terraform-provider-template/internal/runtime/value"
)

// A step on an object with files is carried out on one that has a mark in the place of each.
// A mark is then treated as any other value that is never read.

// fileValues holds the values of an object's file attributes, by name.
type fileValues value.Object

// in returns an object's values with the marks of these files.
func (files fileValues) in(values value.Object) value.Object {
	if values == nil || len(files) == 0 {
		return values
	}
	values = value.Merge(values)
	for name, v := range files {
		values[name] = upload.Mark(v)
	}
	return values
}

func (o *Object) hasFiles() bool { return len(upload.Attributes(o.Resource)) > 0 }

func (o *Object) filesIn(state value.Object) fileValues {
	files := fileValues{}
	for _, a := range upload.Attributes(o.Resource) {
		files[a.Name] = state[a.Name]
	}
	return files
}

// markFiles makes the object take marks in the place of its files, and send these for them, until undo is called.
func (o *Object) markFiles(files fileValues) (undo func()) {
	declared := o.Resource
	if len(files) > 0 {
		o.Resource, o.files = upload.Marked(declared), upload.Files{}
	}
	for _, v := range files {
		o.files.Add(v)
	}
	return func() { o.Resource = declared }
}

// planFiles is Plan for an object with files.
func (o *Object) planFiles(ctx context.Context, config, prior value.Object) (reconcile.Proposal, error) {
	files, before := fileValues{}, o.filesIn(prior)
	for _, a := range upload.Attributes(o.Resource) {
		planned, err := upload.Plan(a, config[a.Name], prior[a.Name])
		if err != nil {
			return reconcile.Proposal{}, &AttributeError{Path: a.Name, Err: err}
		}
		if files[a.Name] = planned.Value; planned.Doubt == nil {
			continue
		}
		outcome := "The apply fails unless an earlier step of it writes the file"
		if value.Equal(upload.Mark(planned.Value), upload.Mark(prior[a.Name])) {
			outcome = "The object keeps the file that was last uploaded"
		}
		o.warn(a.Name, "A file cannot be uploaded as it is", "For %s of %s, %s. %s.", a.Name, o.TypeName(), planned.Doubt, outcome)
		o.Irreplaceable = fmt.Errorf("the object is not replaced, because its replacement could not be created: %w.\n\n"+
			"If an earlier step of the apply writes the file, set the file's sha256 from that step", planned.Doubt)
	}

	defer o.markFiles(files)()
	proposal, err := o.Plan(ctx, files.in(config), before.in(prior))
	proposal.Values = value.Merge(proposal.Values, files)
	if err == nil && len(proposal.Replace) > 0 {
		err = o.Irreplaceable
	}
	return proposal, err
}

// settleFiles returns the planned files, each with its hash.
func (o *Object) settleFiles(plan value.Object) (fileValues, error) {
	files := fileValues{}
	for _, a := range upload.Attributes(o.Resource) {
		var err error
		if files[a.Name], err = upload.Settle(a, plan[a.Name]); err != nil {
			return nil, &AttributeError{Path: a.Name, Err: fmt.Errorf("nothing was uploaded: %w", err)}
		}
	}
	return files, nil
}

// writeFiles is Create or Update for an object with files.
func (o *Object) writeFiles(config, plan, prior value.Object, write func(config, plan, prior value.Object) (value.Object, error)) (value.Object, error) {
	before := o.filesIn(prior)
	files, err := o.settleFiles(plan)
	if err != nil {
		return prior, err
	}
	defer o.markFiles(files)()
	state, err := write(files.in(config), files.in(plan), before.in(prior))
	if state == nil {
		return nil, err
	}
	for name, v := range files {
		// An update that failed may not have got as far as the file.
		if err != nil && prior != nil && !value.Equal(state[name], upload.Mark(v)) {
			files[name] = before[name]
		}
	}
	return value.Merge(state, files), err
}
