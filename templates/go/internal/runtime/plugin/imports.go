package plugin

import (
	"context"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/inventory"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/value"
)

var (
	notInLabel = regexp.MustCompile(`[^a-z0-9]+`)
	templates  = strings.NewReplacer("${", "$${", "%{", "%%{")
)

// PrintImports writes an import block for each object that exists, with the settings in the environment.
// An argument is a pattern of resource types, or name=value for a parent. What is left out is told to notes.
func PrintImports(ctx context.Context, declared *api.Provider, hooks *hook.Provider, args []string, out, notes io.Writer) error {
	session, err := Connect(ctx, declared, hooks, nil)
	if err != nil {
		return err
	}
	walk := &inventory.Inventory{Session: session, Given: value.Object{}}
	var patterns []string
	for _, arg := range args {
		if name, text, isValue := strings.Cut(arg, "="); isValue {
			walk.Given[name] = text
		} else {
			patterns = append(patterns, strings.TrimPrefix(arg, declared.Name+"_"))
		}
	}
	resources, err := listable(declared, patterns)
	if err != nil {
		return err
	}
	for _, r := range resources {
		objects, err := walk.Objects(ctx, r)
		if err != nil {
			return fmt.Errorf("listing %s: %s", r.Name, session.Engine.Client.RedactDistinct(err.Error()))
		}
		labels := map[string]bool{}
		for _, object := range objects {
			id := lifecycle.ImportID(r, object)
			if _, err := fmt.Fprintf(out, "import {\n  to = %s_%s.%s\n  id = %s\n}\n\n", declared.Name, r.Name, freeLabel(id, labels), quote(id)); err != nil {
				return err
			}
		}
	}
	for _, skipped := range walk.Skipped {
		_, _ = fmt.Fprintln(notes, "Not listed:", session.Engine.Client.RedactDistinct(skipped))
	}
	return nil
}

func listable(declared *api.Provider, patterns []string) ([]*api.Resource, error) {
	all := slices.DeleteFunc(slices.Clone(declared.Resources), func(r *api.Resource) bool { return !isListable(r) })
	matches := func(pattern string, r *api.Resource) bool {
		ok, _ := path.Match(pattern, r.Name)
		return ok
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(all, func(r *api.Resource) bool { return matches(pattern, r) }) {
			return nil, fmt.Errorf("%q matches no resource that can be listed", pattern)
		}
	}
	return slices.DeleteFunc(all, func(r *api.Resource) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, r) })
	}), nil
}

func isListable(r *api.Resource) bool {
	return len(r.Lists) > 0 && r.Read != nil && hasIdentity(r)
}

func freeLabel(id string, taken map[string]bool) string {
	wanted := strings.Trim(notInLabel.ReplaceAllString(strings.ToLower(id), "_"), "_")
	if wanted == "" || wanted[0] <= '9' {
		wanted = "id_" + wanted
	}
	label := wanted
	for n := 2; taken[label]; n++ {
		label = wanted + "_" + strconv.Itoa(n)
	}
	taken[label] = true
	return label
}

// quote writes a string for HCL, which has JSON's escapes but for \b and \f.
func quote(text string) string {
	return templates.Replace(strings.NewReplacer(`\\`, `\\`, `\b`, `\u0008`, `\f`, `\u000c`).Replace(value.JSON(text)))
}
