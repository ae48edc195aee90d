// Package snapshot keeps the values of an object that belongs to someone else, and puts them back.
// The live tests and the probe use it. A snapshot holds no secret, so it can be written to disk.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/value"
)

// Snapshot is an object as it was before a write.
type Snapshot struct {
	At value.Object `json:"at"`
	// Absent is set if there was no object.
	Absent bool `json:"absent,omitempty"`
	// Values holds the inputs that the read showed. Hidden names those that are secret or cannot be read.
	Values value.Object `json:"values"`
	Hidden []string     `json:"hidden"`
	// Risk says how an update could lose what is hidden, if it could.
	Risk string `json:"risk,omitempty"`

	// secrets complete the address for as long as the process runs.
	secrets value.Object
}

// These are wider than the provider's own idea of a secret, since a wrong guess here only leaves a field alone.
var (
	secretName = regexp.MustCompile(`(?i)secret|passw|passphrase|credential|(token|.key|pass|pwd)s?$`)
	secretText = regexp.MustCompile(`://[^/@\s]*:[^/@\s]*@|\*{3,}|•{3,}|PRIVATE KEY`)
)

// Take reads the object at an address.
func Take(ctx context.Context, o *lifecycle.Object, at value.Object) (*Snapshot, error) {
	r := o.Resource
	if r.Read == nil {
		return nil, errors.New("it cannot be read, so its values could not be put back")
	}
	reading, at, err := Read(ctx, o.Engine, r, at)
	if errors.Is(err, engine.ErrGone) {
		return &Snapshot{At: address(r, at), secrets: SecretParameters(r, at), Absent: true}, nil
	}
	if err != nil {
		return nil, err
	}
	s := of(r, at, reading.Values, reading.Document)
	s.Risk = risk(r, s.Hidden, reading.Document)
	return s, nil
}

// Read reads an object whose key the server may have spelled in another way, and returns the address that led to it.
func Read(ctx context.Context, e *engine.Engine, r *api.Resource, at value.Object) (*engine.Reading, value.Object, error) {
	reading, err := e.Read(ctx, r, at)
	if near := new(engine.NearMiss); errors.As(err, &near) {
		at = value.Merge(at, near.Keys)
		reading, err = e.Read(ctx, r, at)
	}
	return reading, at, err
}

// OfListed makes do with what a list showed. Whatever that lacks counts as hidden.
func OfListed(r *api.Resource, listed value.Object) *Snapshot {
	s := of(r, listed, listed, nil)
	s.Risk = risk(r, s.Hidden, nil)
	return s
}

// of has no document for an object in a list.
func of(r *api.Resource, at, values value.Object, document any) *Snapshot {
	s := &Snapshot{At: address(r, at), secrets: SecretParameters(r, at), Values: value.Object{}, Hidden: []string{}}
	for _, a := range Inputs(r) {
		// The secret keys of a map show in the document alone.
		raw, _ := value.At(document, a.ReadPlace())
		switch v, shown := values[a.Name]; {
		case isHidden(a) && !r.IsKey(a.Name) || holdsSecret(v) || holdsSecret(raw) || document == nil && !shown:
			s.Hidden = append(s.Hidden, a.Name)
		case shown:
			s.Values[a.Name] = v
		}
	}
	return s
}

// Inputs returns the attributes that a write sets on the object, and that stay as they were set.
func Inputs(r *api.Resource) []*api.Attribute {
	return slices.DeleteFunc(api.InSchema(r.Attributes), func(a *api.Attribute) bool {
		isClock := a.IsTime() && (strings.Contains(a.Name, "updat") || strings.Contains(a.Name, "modif"))
		return !a.IsInput() || a.TwinOf != "" || a.AliasOf != "" || isClock ||
			a.Has(api.Parent|api.URLOnly|api.Managing|api.CreateOption|api.Retired|api.Volatile|api.Echoed)
	})
}

func address(r *api.Resource, values value.Object) value.Object {
	at := value.Object{}
	for _, a := range r.Attributes {
		isPart := r.IsKey(a.Name) || a.Has(api.Parent|api.URLOnly) && !a.HoldsSecret()
		if v := values[a.Name]; isPart && v != nil && value.IsKnown(v) {
			at[a.Name] = v
		}
	}
	return at
}

// SecretParameters returns the secrets that requests carry outside their body, such as a required header.
func SecretParameters(r *api.Resource, values value.Object) value.Object {
	secrets := value.Object{}
	for _, a := range r.Attributes {
		// A delete may ask for a token that the create gave.
		isAsked := r.Delete != nil && slices.ContainsFunc(r.Delete.Params, func(param api.Param) bool { return param.From == a.Name })
		if v := values[a.Name]; (isAsked || a.Has(api.Parent|api.URLOnly)) && a.HoldsSecret() && v != nil && value.IsKnown(v) {
			secrets[a.Name] = v
		}
	}
	return secrets
}

func (s *Snapshot) address() value.Object { return value.Merge(s.secrets, s.At) }

func isHidden(a *api.Attribute) bool {
	if a.IsInput() && a.Has(api.NeverRead) || a.Has(api.Sensitive) || a.Type == api.String && len(a.Enum) == 0 && secretName.MatchString(a.Name) {
		return true
	}
	return a.Elem != nil && isHidden(a.Elem) || slices.ContainsFunc(api.InSchema(a.Attributes), isHidden)
}

func holdsSecret(v any) bool {
	if text, isText := v.(string); isText {
		if document, err := value.Parse(text); err == nil && strings.ContainsAny(text, "{[") {
			return holdsSecret(document)
		}
		return value.IsMask(text) || secretText.MatchString(text)
	}
	for name, field := range value.Fields(v) {
		if text, _ := field.(string); text != "" && secretName.MatchString(name) || holdsSecret(field) {
			return true
		}
	}
	return slices.ContainsFunc(value.Elements(v), holdsSecret)
}

// risk trusts only a PATCH to keep what it omits, and only a declared patch or a mask to do so inside a field.
func risk(r *api.Resource, hidden []string, document any) string {
	calls := r.Update
	if len(calls) == 0 {
		calls = r.Create
	}
	for _, call := range calls {
		if call.Body == api.MergePatch || call.Body == api.JSONPatch || call.Mask != nil {
			continue
		}
		overwrites := call.Overwrites || call.Method != http.MethodPatch
		for _, name := range hidden {
			a := api.Find(r.Attributes, name)
			isCarried := !a.Has(api.CreateOnly) || len(r.Update) == 0
			if len(call.Only) > 0 {
				isCarried = len(call.Only) > 1 && slices.Contains(call.Only, name)
			}
			if isCarried && (overwrites || a.Has(api.ClearedIfOmitted) || a.Elem != nil || a.Type == api.Object || a.IsFreeForm()) {
				return fmt.Sprintf("%s %s could drop %s, which cannot be put back", call.Method, call.Path, name)
			}
		}
		if overwrites && len(call.Only) == 0 && holdsSecret(document) {
			return fmt.Sprintf("%s %s could drop a secret, which cannot be put back", call.Method, call.Path)
		}
	}
	return ""
}
