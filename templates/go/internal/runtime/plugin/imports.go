package plugin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/inventory"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/value"
)

var (
	notInLabel = lazy.Regexp(`[^a-z0-9]+`)
	templates  = strings.NewReplacer("${", "$${", "%{", "%%{")
)

// PrintImports writes an import block for each object that exists, with the settings in the environment.
// An argument is a pattern of resource types, or name=value for a parent. What is left out is told to notes.
func PrintImports(ctx context.Context, declared *api.Provider, hooks *hook.Provider, args []string, out, notes io.Writer) error {
	session, err := Connect(ctx, declared, hooks, nil)
	if err != nil {
		return err
	}
	walk := &inventory.Inventory{Session: session, Given: value.Object{}, KeepsToGiven: true}
	var patterns []string
	for _, arg := range args {
		if name, text, isValue := strings.Cut(arg, "="); !isValue {
			patterns = append(patterns, strings.TrimPrefix(arg, declared.Name+"_"))
		} else if text == "" {
			return fmt.Errorf("%q has no value", arg)
		} else {
			walk.Given[name] = text
		}
	}
	resources, err := chosen(declared, patterns)
	if err == nil {
		err = checkParents(walk, resources)
	}
	if err != nil {
		return err
	}

	redact := session.Engine.Client.RedactDistinct
	var empty []string
	for _, r := range resources {
		reason := whyNotListable(r)
		if lacking := walk.Lacks(r); reason == "" && len(lacking) > 0 {
			reason = "its objects have no parent named " + strings.Join(lacking, " or ")
		}
		if reason == "" {
			objects, err := walk.Objects(ctx, r)
			if err != nil {
				return fmt.Errorf("listing %s: %s", r.Name, redact(err.Error()))
			}
			for i, label := range labelsOf(walk, r, objects) {
				if _, err := fmt.Fprintf(out, "import {\n  to = %s_%s.%s\n  id = %s\n}\n\n", declared.Name, r.Name, label, quote(lifecycle.ImportID(r, objects[i]))); err != nil {
					return err
				}
			}
			if len(objects) > 0 {
				continue
			}
			reason = walk.WhyNone(r)
		}
		empty = append(empty, fmt.Sprintf("No %s_%s: %s.", declared.Name, r.Name, reason))
	}
	for _, skipped := range walk.Skipped {
		_, _ = fmt.Fprintln(notes, "Not listed:", redact(skipped))
	}
	// Of all the types, most are usually empty, and that is no news beside those that are not.
	if len(patterns) > 0 || len(empty) == len(resources) {
		for _, note := range empty {
			_, _ = fmt.Fprintln(notes, note)
		}
	}
	return nil
}

// chosen returns the resources that the patterns match. Each has to match one that can be listed.
func chosen(declared *api.Provider, patterns []string) ([]*api.Resource, error) {
	matching := func(patterns ...string) []*api.Resource {
		return slices.DeleteFunc(slices.Clone(declared.Resources), func(r *api.Resource) bool {
			return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool {
				ok, _ := path.Match(pattern, r.Name)
				return ok
			})
		})
	}
	for _, pattern := range patterns {
		switch found := matching(pattern); {
		case len(found) == 0:
			return nil, fmt.Errorf("%q matches no resource", pattern)
		case !slices.ContainsFunc(found, isListable):
			return nil, fmt.Errorf("%q matches no resource that can be listed. For %s_%s, %s", pattern, declared.Name, found[0].Name, whyNotListable(found[0]))
		}
	}
	return matching(patterns...), nil
}

// checkParents refuses a parent that none of the resources has, which is most likely misspelled.
func checkParents(walk *inventory.Inventory, resources []*api.Resource) error {
	var known []string
	for _, r := range resources {
		known = append(known, inventory.Arguments(r)...)
	}
	for _, name := range value.Names(walk.Given) {
		if !slices.ContainsFunc(resources, func(r *api.Resource) bool { return !slices.Contains(walk.Lacks(r), name) }) {
			return fmt.Errorf("%q is not a parent of these resources. Their parents are: %s", name, cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(known))), ", "), "none"))
		}
	}
	return nil
}

func isListable(r *api.Resource) bool { return whyNotListable(r) == "" }

func whyNotListable(r *api.Resource) string {
	switch {
	case r.Read == nil:
		return "the API has no read, so it cannot be imported"
	case len(r.Lists) == 0:
		return "the API has no list of them"
	case !hasIdentity(r):
		return "the key is a secret or is not a scalar, so it is not printed"
	}
	return ""
}

// labelsOf gives each object a label of its names. Those that would share one get their IDs too, so that no label depends on the order.
func labelsOf(walk *inventory.Inventory, r *api.Resource, objects []value.Object) []string {
	labels, uses := make([]string, len(objects)), map[string]int{}
	for i, object := range objects {
		labels[i] = asLabel(strings.Join(walk.Names(r, object), " "))
		uses[labels[i]]++
	}
	taken := map[string]bool{}
	for i, wanted := range labels {
		if uses[wanted] > 1 || wanted == "" {
			wanted = asLabel(wanted + " " + value.Text(objects[i][r.Keys[len(r.Keys)-1]]))
		}
		if wanted == "" || wanted[0] <= '9' {
			wanted = strings.TrimSuffix(r.Name+"_"+wanted, "_")
		}
		labels[i] = wanted
		for n := 2; taken[labels[i]]; n++ {
			labels[i] = wanted + "_" + strconv.Itoa(n)
		}
		taken[labels[i]] = true
	}
	return labels
}

func asLabel(text string) string {
	return strings.Trim(notInLabel().ReplaceAllString(strings.ToLower(text), "_"), "_")
}

// quote writes a string for HCL, which has JSON's escapes but for \b and \f.
func quote(text string) string {
	return templates.Replace(strings.NewReplacer(`\\`, `\\`, `\b`, `\u0008`, `\f`, `\u000c`).Replace(value.JSON(text)))
}
