package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

var (
	escapeID   = strings.NewReplacer("%", "%25", "/", "%2F")
	unescapeID = strings.NewReplacer("%25", "%", "%2F", "/", "%2f", "/")
)

// Import returns the state to refresh for an import ID: the keys in order, joined by slashes.
func (o *Object) Import(id string) (value.Object, error) {
	keys, err := o.ParseID(id)
	if err != nil {
		return nil, err
	}
	return o.ImportKeys(keys)
}

// ParseID reads the keys out of an import ID.
func (o *Object) ParseID(id string) (value.Object, error) {
	id, scopes := o.cutScopes(id)
	if len(o.Resource.ImportKeys()) == 0 {
		return value.Merge(scopes), nil
	}
	for _, texts := range o.readings(id) {
		keys, fits := value.Merge(scopes), true
		for name, text := range texts {
			if text == "" && engine.IsOptionalKey(o.Resource, name) {
				continue
			}
			v, ok := partFrom(o.attribute(name), text)
			keys[name], fits = v, fits && ok && text != ""
		}
		if fits {
			return keys, nil
		}
	}

	forms := append([]string{o.importForm(nil)}, o.Resource.ImportFormats...)
	var hints []string
	for _, key := range o.Resource.ImportKeys() {
		if o.attribute(key).Type == api.Integer {
			hints = append(hints, key+" is a whole number")
		}
	}
	if len(o.Resource.ImportKeys()) > 1 {
		hints = append(hints, "a slash inside any part but the last is written %2F")
	}
	message := "the import ID does not have the form " + strings.Join(forms, " or ")
	if len(hints) > 0 {
		message += ", where " + strings.Join(hints, ", and ")
	}
	return nil, fmt.Errorf("%s", message)
}

// partFrom reads one part of an import ID. A list is written as JSON, or with commas between its elements.
func partFrom(a *api.Attribute, text string) (any, bool) {
	if a.Type != api.List && a.Type != api.Set {
		return wire.FromText(a, text)
	}
	texts := strings.Split(text, ",")
	if parsed, err := value.Parse(text); err == nil && value.Elements(parsed) != nil {
		texts = nil
		for _, element := range value.Elements(parsed) {
			texts = append(texts, value.Text(element))
		}
	}
	elements := make([]any, len(texts))
	for i, text := range texts {
		var ok bool
		if elements[i], ok = wire.FromText(a.Elem, text); !ok {
			return nil, false
		}
	}
	return elements, true
}

// ImportKeys returns the state to refresh for the keys of a resource identity.
func (o *Object) ImportKeys(keys value.Object) (value.Object, error) {
	o.Memory.Imported = true
	return o.WithShared(o.Resource.Attributes, keys, nil)
}

// needsImportedKeys reports whether an object is found only under the keys that it was imported by, and not under those that it
// shows. The next refresh would look for it under the latter, and take it for deleted or take another in its place.
func (o *Object) needsImportedKeys(ctx context.Context, at, state value.Object) (bool, error) {
	shown := value.Merge(at, o.keysOf(state))
	if value.Equal(shown, at) {
		return false, nil
	}
	again, err := o.readSurely(ctx, shown)
	if err == nil && value.Equal(value.Merge(shown, o.keysOf(again.Values)), shown) {
		return false, nil
	}
	// A server may address the object by another form of an input, as it may after a create. A key of its own has one form.
	isShownOtherwise := func(key string) bool { return o.attribute(key).Has(api.Output) && !value.Equal(shown[key], at[key]) }
	wrong := slices.IndexFunc(o.Resource.Keys, isShownOtherwise)
	switch {
	case wrong < 0:
		return true, nil
	case err != nil && !errors.Is(err, engine.ErrGone):
		return false, err
	}
	return false, fmt.Errorf("the object exists, but the API does not find it by its %s, which is how the provider would read it from now on. "+
		"Nothing was imported.\n\nThe provider's maintainer can name the property that identifies it, with `key` on the resource in tfsmith.yaml",
		o.Resource.Keys[wrong])
}

// readings lists the ways to split an import ID among the keys, the most exact first.
func (o *Object) readings(id string) []map[string]string {
	var readings []map[string]string
	for _, format := range slices.Concat(o.Resource.ImportFormats, []string{o.Resource.ID, o.Resource.FullName}) {
		if texts, ok := wire.Match(format, id); ok && format != "" {
			readings = append(readings, texts)
		}
	}
	parts := strings.Split(id, "/")
	keys := o.Resource.ImportKeys()
	// The keys that the provider sets may be left out.
	if len(parts) < len(keys) {
		keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return o.attribute(key).Has(api.Shared) && o.Shared[key] != "" })
	}
	if len(parts) < len(keys) || len(keys) == 0 {
		return readings
	}

	// Spare slashes belong to the key that spans segments, or else to the last.
	long := slices.IndexFunc(keys, func(key string) bool { return strings.Contains(o.readPath(), "{+"+key+"}") })
	if long < 0 {
		long = len(keys) - 1
	}
	end := long + len(parts) - len(keys) + 1
	parts = slices.Concat(parts[:long], []string{strings.Join(parts[long:end], "/")}, parts[end:])
	texts := map[string]string{}
	for i, key := range keys {
		texts[key] = unescapeID.Replace(parts[i])
	}
	return append(readings, texts)
}

// importForm spells the import ID, with the keys that are known filled in.
func (o *Object) importForm(known value.Object) string {
	parts := make([]string, len(o.Resource.ImportKeys()))
	for i, key := range o.Resource.ImportKeys() {
		parts[i] = "{" + key + "}"
		if v := known[key]; !value.IsEmpty(v) && !value.IsUnknown(v) && !o.attribute(key).Has(api.Sensitive) {
			parts[i] = escapeID.Replace(value.Text(v))
		} else if known != nil && (v == nil || value.IsUnknown(v)) && engine.IsOptionalKey(o.Resource, key) {
			parts[i] = ""
		}
	}
	if len(parts) == 0 {
		return o.Resource.Name + o.scopesText(known)
	}
	return strings.Join(parts, "/") + o.scopesText(known)
}

// ImportID spells the import ID of the object that has these values. A secret in it is left as {name}.
func ImportID(r *api.Resource, values value.Object) string {
	return (&Object{Resource: r}).importForm(values)
}

func (o *Object) importCommand(known value.Object) string {
	return fmt.Sprintf("terraform import %s.NAME '%s'", o.TypeName(), strings.ReplaceAll(o.importForm(known), "'", `'\''`))
}
