package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-template/internal/runtime/api"
)

// values reads arguments from the provider block, or else the environment, and gathers what is wrong with them.
type values struct {
	decl  *api.Provider
	block map[string]tftypes.Value
	diags diag.Diagnostics
}

// scalar gives a string, a number or a boolean as text, and "" for anything else.
func scalar(value tftypes.Value) string {
	var text string
	var number big.Float
	var truth bool
	switch {
	case value.IsNull() || !value.IsKnown():
		return ""
	case value.As(&text) == nil:
		return text
	case value.As(&number) == nil:
		return number.Text('f', -1)
	case value.As(&truth) == nil:
		return strconv.FormatBool(truth)
	}
	return ""
}

// inBlock reports whether the block sets any of the arguments. An empty string sets nothing.
func (v *values) inBlock(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return scalar(v.block[name]) != "" })
}

// get gives a string or a number as text. It is "" when the argument is unset or unknown.
func (v *values) get(name string) string {
	value, exists := v.block[name]
	if !exists || !value.IsKnown() || v.inBlock(name) {
		return scalar(value)
	}
	return v.environment(name)
}

func (v *values) environment(name string) string {
	for _, variable := range variablesOf(v.decl, name) {
		if value := os.Getenv(variable); value != "" {
			return value
		}
	}
	// People use the two words for the same thing.
	twin := map[string]string{"token": "api_key", "api_key": "token"}[name]
	if _, taken := v.block[twin]; twin != "" && !taken {
		return os.Getenv(variableName(v.decl, twin))
	}
	return ""
}

func (v *values) unknown() []string {
	var names []string
	for name, value := range v.block {
		if !value.IsFullyKnown() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// reject reports a fault where the value came from. The problem completes a sentence.
func (v *values) reject(name, problem string) {
	variables := variablesOf(v.decl, name)
	if at := slices.IndexFunc(variables, func(variable string) bool { return os.Getenv(variable) != "" }); at >= 0 && !v.inBlock(name) {
		v.diags.AddError("Invalid "+name, fmt.Sprintf("The environment variable %s %s.", variables[at], problem))
	} else {
		v.diags.AddAttributeError(path.Root(name), "Invalid "+name, fmt.Sprintf("The provider's %s %s.", name, problem))
	}
}

// require reports an argument that has no value.
func (v *values) require(name, reason string) {
	v.diags.AddError("Missing "+name, fmt.Sprintf("%s Set %s in the provider block, or the environment variable %s.",
		reason, name, variableName(v.decl, name)))
}

func (v *values) count(name string, fallback int) int {
	text := strings.TrimSpace(v.get(name))
	if text == "" {
		return fallback
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		v.reject(name, "must be a whole number, 0 or more")
	}
	return count
}

func (v *values) flag(name string) bool {
	truth, err := strconv.ParseBool(cmp.Or(v.get(name), "false"))
	if err != nil {
		v.reject(name, "must be true or false")
	}
	return truth
}

func (v *values) rate(name string) float64 {
	text := strings.TrimSpace(v.get(name))
	if text == "" {
		return 0
	}
	rate, err := strconv.ParseFloat(text, 64)
	if err != nil || rate < 0 || math.IsNaN(rate) {
		v.reject(name, "must be a number, 0 or more")
	}
	return rate
}

// words reads a list, which the environment separates with spaces or commas. An empty list in the block is kept.
func (v *values) words(name string, fallback []string) []string {
	var elements []tftypes.Value
	if value := v.block[name]; !value.IsNull() && value.As(&elements) == nil {
		var words []string
		for _, element := range elements {
			words = append(words, strings.Fields(scalar(element))...)
		}
		return words
	}
	if text := v.environment(name); text != "" {
		return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	}
	return fallback
}

// headers gives the block's headers and the environment's, by canonical name.
func (v *values) headers() (block, environment map[string]string) {
	block, environment = map[string]string{}, map[string]string{}
	var elements map[string]tftypes.Value
	if value := v.block["headers"]; !value.IsNull() && value.As(&elements) == nil {
		for name, element := range elements {
			if !element.IsNull() {
				block[http.CanonicalHeaderKey(name)] = scalar(element)
			}
		}
	}
	var parsed map[string]string
	if text := v.environment("headers"); text != "" && json.Unmarshal([]byte(text), &parsed) != nil {
		v.reject("headers", `must be a JSON object of strings, such as {"X-Tenant": "blue"}`)
	}
	for name, value := range parsed {
		environment[http.CanonicalHeaderKey(name)] = value
	}
	return block, environment
}
