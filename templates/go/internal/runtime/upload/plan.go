package upload

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Planned is the plan for the attribute of a file, or of a list of them.
type Planned struct {
	Value any
	// Doubt says why the upload would fail, were it made now. An earlier step of the apply may yet mend that.
	Doubt error
}

// Plan fills in the names and the hashes. The hash of a path whose content is new stays unknown: Terraform
// would otherwise refuse a file that is rewritten before the upload, and by then a replacement has deleted the object.
func Plan(a *api.Attribute, config, prior any) (Planned, error) {
	var doubt error
	planned, err := each(a, config, prior, func(f, old file) error {
		if !f.isLocated() || value.IsUnknown(f[digest]) {
			f[digest] = cmp.Or(f[digest], value.Unknown)
			return nil
		}
		var gone missing
		if f[digest] != nil {
			// Whoever gives the hash vouches for a file that is still to be made.
			if err := f.check(io.Discard); !errors.As(err, &gone) {
				doubt = cmp.Or(doubt, err)
			}
			return nil
		}
		sum, err := f.sum(io.Discard)
		switch {
		case errors.As(err, &gone):
			if doubt, f[digest] = cmp.Or(doubt, err), value.Unknown; old[source] == f[source] {
				f[digest] = old[digest]
			}
		case err != nil:
			return err
		case f[source] != nil && sum != old[digest]:
			f[digest] = value.Unknown
		default:
			f[digest] = sum
		}
		return nil
	})
	return Planned{planned, doubt}, err
}

// Settle works out the hashes that a plan has left open.
func Settle(a *api.Attribute, planned any) (any, error) {
	return each(a, planned, nil, func(f, _ file) (err error) {
		if f.text(digest) == "" {
			f[digest], err = f.sum(io.Discard)
		}
		return err
	})
}

// each returns a copy of a value in which every file has a name, and has been edited.
func each(a *api.Attribute, v, prior any, edit func(f, old file) error) (any, error) {
	one := func(v, prior any) (any, error) {
		if value.Fields(v) == nil {
			return v, nil
		}
		f, old := file(value.Merge(value.Fields(v))), file(value.Fields(prior))
		if f[filename] == nil && !a.Has(api.Whole) {
			f[filename] = f.usualName(old, a.Name)
		}
		return value.Object(f), edit(f, old)
	}
	elements, isList := v.([]any)
	if !isList {
		return one(v, prior)
	}
	// The prior list may be the shorter.
	olds := slices.Concat(value.Elements(prior), make([]any, len(elements)))
	edited := make([]any, len(elements))
	for i, element := range elements {
		var err error
		if edited[i], err = one(element, olds[i]); err != nil {
			return nil, err
		}
	}
	return edited, nil
}

func (f file) usualName(old file, attribute string) any {
	switch {
	case value.IsUnknown(f[source]):
		return value.Unknown
	case f[source] != nil:
		return filepath.Base(f.text(source))
	}
	return cmp.Or(old.text(filename), attribute)
}
