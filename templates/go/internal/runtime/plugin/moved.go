package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/tfvalue"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// moveForeign takes a moved block from a type that the resource names. Like an import it stores little
// but the keys, and the refresh that follows reads the rest.
func (r *declaredResource) moveForeign(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	at := slices.IndexFunc(r.declared.MovedFrom, func(source api.MoveSource) bool {
		return source.Type == req.SourceTypeName && isAddressOf(source, req.SourceProviderAddress)
	})
	if at < 0 {
		return
	}
	summary := "Cannot move " + req.SourceTypeName + " to " + r.provider + "_" + r.declared.Name
	state, err := movedState(r.declared, r.declared.MovedFrom[at], req.SourceRawState.JSON)
	if err != nil {
		resp.Diagnostics.AddError(summary, sentence(err.Error())+" Nothing was changed. Use a removed block and an import block instead.")
		return
	}
	memory, err := (&reconcile.Memory{Schema: len(r.declared.Upgrades), Imported: true, Moved: true}).Marshal()
	if err != nil {
		resp.Diagnostics.AddError(summary, err.Error())
		return
	}
	resp.TargetState.Raw = tfvalue.Raw(r.declared.Attributes, resp.TargetState.Schema.Type().TerraformType(ctx), state)
	setIdentity(ctx, resp.TargetIdentity, state)
	resp.Diagnostics.Append(resp.TargetPrivate.SetKey(ctx, memoryKey, memory)...)
}

// isAddressOf reports whether an address is that of the source's provider. A name with no host is one in either CLI's own registry.
func isAddressOf(source api.MoveSource, address string) bool {
	// OpenTofu 1.11 sends only the start of the type's name.
	if implied, _, _ := strings.Cut(source.Type, "_"); address == implied {
		return true
	}
	return slices.ContainsFunc([]string{"", "registry.terraform.io/", "registry.opentofu.org/"}, func(host string) bool {
		return strings.EqualFold(host+source.Provider, address)
	})
}

// movedState quotes no value in an error, since it cannot know which of another provider's are secrets.
func movedState(r *api.Resource, source api.MoveSource, raw []byte) (value.Object, error) {
	var stored value.Object
	if err := value.Unmarshal(raw, &stored); err != nil {
		return nil, fmt.Errorf("its state cannot be read: %w", err)
	}
	state := value.Object{}
	isLeftToID := func(key string) bool { return source.Attributes[key] == "" && isNeededKey(r, key) }
	if source.ID != "" || len(source.Attributes) == 0 || slices.ContainsFunc(r.ImportKeys(), isLeftToID) {
		var err error
		if state, err = keysInID(r, source.ID, value.Text(stored["id"])); err != nil {
			return nil, err
		}
	}
	for name, path := range source.Attributes {
		if v := storedAt(stored, path); !value.IsEmpty(v) {
			var fits bool
			if state[name], fits = wire.FromText(api.Find(r.Attributes, name), value.Text(v)); !fits || value.Fields(v) != nil || value.Elements(v) != nil {
				return nil, fmt.Errorf("its %s is not of the type that %s has", path, name)
			}
		}
	}
	for _, key := range r.ImportKeys() {
		if value.IsEmpty(state[key]) && isNeededKey(r, key) {
			return nil, fmt.Errorf("its state has no value for %s, which says where the object is", key)
		}
	}
	return state, nil
}

// isNeededKey is false for a key that the provider block may supply, or that an object can do without.
func isNeededKey(r *api.Resource, key string) bool {
	return !api.Find(r.Attributes, key).Has(api.Shared) && !engine.IsOptionalKey(r, key)
}

// keysInID reads an id by its format, or with none as an import ID.
func keysInID(r *api.Resource, format, id string) (value.Object, error) {
	if format == "" {
		// A provider is not configured for a move. Any shared key may be left out, and the refresh supplies it.
		session := &lifecycle.Session{Shared: map[string]string{}}
		for _, key := range r.ImportKeys() {
			session.Shared[key] = key
		}
		keys, err := (&lifecycle.Object{Session: session, Resource: r}).ParseID(id)
		if err != nil {
			return nil, fmt.Errorf("its id is read as an import ID, and %w", err)
		}
		return keys, nil
	}
	texts, fits := wire.Match(format, id)
	keys := value.Object{}
	for name, text := range texts {
		v, ok := wire.FromText(api.Find(r.Attributes, name), text)
		keys[name], fits = v, fits && ok
	}
	if !fits {
		return nil, fmt.Errorf("its id does not have the form %s", format)
	}
	return keys, nil
}

// storedAt follows a dotted path, through blocks of which there is one.
func storedAt(v any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		if blocks := value.Elements(v); len(blocks) == 1 {
			v = blocks[0]
		}
		v = value.Fields(v)[name]
	}
	return v
}

// arrival completes a move with the provider's settings. An object that is not found then is more likely
// sought in the wrong place than gone, and to drop it would lose it and make another.
func (s *step) arrival(_ context.Context, shared *hook.Step, next func() error) (err error) {
	if !s.Memory.Moved || shared.Prior == nil || s.verb == "plan" {
		return next()
	}
	if shared.Prior, err = s.WithShared(s.declared.Attributes, shared.Prior, nil); err != nil {
		return err
	}
	if err := next(); err != nil {
		return err
	}
	if s.verb == "read" && shared.State == nil {
		return fmt.Errorf("the object that was moved here is not found as %q, and stays in state. "+
			"Use a removed block and an import block instead of the moved block", lifecycle.ImportID(s.declared, shared.Prior))
	}
	s.Memory.Moved = false
	return nil
}
