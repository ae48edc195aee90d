package lifecycle

import (
	"fmt"

	"terraform-provider-template/internal/runtime/upload"
	"terraform-provider-template/internal/runtime/value"
)

// Files holds the values of an object's file attributes, by name.
type Files value.Object

// In returns an object's values with the marks of these files.
func (files Files) In(values value.Object) value.Object {
	if values == nil || len(files) == 0 {
		return values
	}
	values = value.Merge(values)
	for name, v := range files {
		values[name] = upload.Mark(v)
	}
	return values
}

// FilesIn returns the files as a state has them.
func (o *Object) FilesIn(state value.Object) Files {
	files := Files{}
	for _, a := range upload.Attributes(o.Resource) {
		files[a.Name] = state[a.Name]
	}
	return files
}

// PlanFiles reads the files that a configuration names. The doubt, if any, says why one could not be uploaded now.
func (o *Object) PlanFiles(config, prior value.Object) (files Files, doubt, err error) {
	files = Files{}
	for _, a := range upload.Attributes(o.Resource) {
		planned, err := upload.Plan(a, config[a.Name], prior[a.Name])
		if err != nil {
			return nil, nil, &AttributeError{Path: a.Name, Err: err}
		}
		if files[a.Name] = planned.Value; planned.Doubt == nil {
			continue
		}
		doubt = planned.Doubt
		outcome := "The apply fails unless an earlier step of it writes the file"
		if value.Equal(upload.Mark(planned.Value), upload.Mark(prior[a.Name])) {
			outcome = "The object keeps the file that was last uploaded"
		}
		o.warn(a.Name, "A file cannot be uploaded as it is", "For %s of %s, %s. %s.", a.Name, o.TypeName(), doubt, outcome)
	}
	return files, doubt, nil
}

// SettleFiles returns the planned files, each with its hash.
func (o *Object) SettleFiles(plan value.Object) (Files, error) {
	files := Files{}
	for _, a := range upload.Attributes(o.Resource) {
		var err error
		if files[a.Name], err = upload.Settle(a, plan[a.Name]); err != nil {
			return nil, &AttributeError{Path: a.Name, Err: fmt.Errorf("nothing was uploaded: %w", err)}
		}
	}
	return files, nil
}

// MarkFiles makes the object take marks in the place of its files, and send these for them, until undo is called.
func (o *Object) MarkFiles(files Files) (undo func()) {
	declared := o.Resource
	if len(files) > 0 {
		o.Resource, o.files = upload.Marked(declared), upload.Files{}
	}
	for _, v := range files {
		o.files.Add(v)
	}
	return func() { o.Resource = declared }
}
