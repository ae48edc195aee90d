package plugin

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

const timeoutsName = "timeouts"

func defaultTimeouts(r *api.Resource) map[string]time.Duration {
	return map[string]time.Duration{
		"create": cmp.Or(r.Timeouts.Create, api.DefaultTimeout),
		"read":   cmp.Or(r.Timeouts.Read, api.DefaultTimeout),
		"update": cmp.Or(r.Timeouts.Update, api.DefaultTimeout),
		"delete": cmp.Or(r.Timeouts.Delete, api.DefaultTimeout),
	}
}

func addTimeouts(to *schema.Schema, r *api.Resource) {
	const doc = "Limits on each step, its retries and waits included, such as `30s` or `1h30m`."
	attributes := map[string]schema.Attribute{}
	for verb, limit := range defaultTimeouts(r) {
		attributes[verb] = schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: fmt.Sprintf("How long a %s may take. The default is `%s`.", verb, limit),
		}
	}
	if !r.Timeouts.AsBlock {
		to.Attributes[timeoutsName] = schema.SingleNestedAttribute{Optional: true, Attributes: attributes, MarkdownDescription: doc}
		return
	}
	attributes["default"] = schema.StringAttribute{Optional: true, MarkdownDescription: "The limit on each step that has none of its own."}
	to.Blocks[timeoutsName] = schema.SingleNestedBlock{Attributes: attributes, MarkdownDescription: doc}
}

// timeoutExample shows how a step is given more time.
func timeoutExample(r *api.Resource, verb string) string {
	if r.Timeouts.AsBlock {
		return fmt.Sprintf(`%s { %s = "…" }`, timeoutsName, timeoutFor(verb))
	}
	return fmt.Sprintf(`%s = { %s = "…" }`, timeoutsName, timeoutFor(verb))
}

// timeoutFor names the timeout that bounds a step. Plans and imports only read.
func timeoutFor(verb string) string {
	if verb == "plan" || verb == "import" {
		return "read"
	}
	return verb
}

func timeoutOf(r *api.Resource, verb string, values value.Object) time.Duration {
	name := timeoutFor(verb)
	limits := value.Fields(values[timeoutsName])
	text, _ := cmp.Or(limits[name], limits["default"]).(string)
	if limit, err := time.ParseDuration(text); err == nil {
		return limit
	}
	return defaultTimeouts(r)[name]
}

func checkTimeouts(diags *diag.Diagnostics, config value.Object) {
	for verb, v := range value.Fields(config[timeoutsName]) {
		if text, known := v.(string); known {
			if limit, err := time.ParseDuration(text); err != nil || limit <= 0 {
				diags.AddAttributeError(path.Root(timeoutsName).AtName(verb), "Invalid configuration",
					fmt.Sprintf("%s.%s must be a duration such as 30s or 1h30m.", timeoutsName, verb))
			}
		}
	}
}
