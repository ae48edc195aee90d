package acctest

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

const byName = "by_name"

// dataSources configures the case's data sources, and one more that finds the object by its natural key.
func (r *run) dataSources() string {
	if len(r.LookupBy) == 0 {
		return r.DataSources
	}
	var arguments strings.Builder
	for _, name := range r.LookupBy {
		fmt.Fprintf(&arguments, "  %s = %s.%s\n", name, r.address(), name)
	}
	return fmt.Sprintf("%s\ndata \"%s_%s\" %q {\n%s\n  depends_on = [%s]\n}\n", r.DataSources, r.provider.Name, r.sourceName(), byName, arguments.String(), r.address())
}

// isFoundByName checks the key that the data source has found, and that an import by the same name finds it too.
func (r *run) isFoundByName(ctx context.Context, found value.Object) error {
	var parts []string
	for _, name := range r.LookupBy {
		parts = append(parts, name+"="+escapeID.Replace(value.Text(r.state[name])))
	}
	id := strings.Join(parts, "/")
	imported, err := r.object().KeysFor(ctx, id)
	if err != nil {
		return fmt.Errorf("the import of %s fails: %w", id, err)
	}
	key := r.resource.Lookup.Key
	for _, other := range []any{found[key], imported[key]} {
		if !value.SameSpelling(other, r.state[key]) {
			return fmt.Errorf("a lookup of %s finds the %s %s, and not %s", id, key, value.JSON(other), value.JSON(r.state[key]))
		}
	}
	return nil
}
