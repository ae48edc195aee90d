package plugin

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/validate"
	"terraform-provider-template/internal/runtime/value"
)

// onAttribute points a diagnostic at the attribute with a dotted path. Terraform then quotes
// that line of the configuration, so an attribute that holds a secret is never pointed at.
func onAttribute(attributes []api.Attribute, dotted string, diagnostic diag.Diagnostic) diag.Diagnostic {
	names := strings.Split(dotted, ".")
	if root := api.Find(attributes, names[0]); root == nil || root.HoldsSecret() {
		return diagnostic
	}
	at := path.Empty()
	for i, name := range names {
		a := api.Find(attributes, name)
		if at, attributes = at.AtName(name), nil; a == nil {
			continue
		}
		if attributes = a.Attributes; a.Has(api.SetOfOne) {
			break
		} else if a.Has(api.ListOfOne) && i < len(names)-1 {
			at = at.AtListIndex(0)
		}
	}
	return diag.WithPath(at, diagnostic)
}

func checkConfig(diags *diag.Diagnostics, attributes []api.Attribute, config value.Object) {
	if config == nil {
		return
	}
	for _, problem := range validate.Config(attributes, config) {
		text := sentence(problem.Text)
		if !strings.HasSuffix(text, ".") && !strings.Contains(text, "\n") {
			text += "."
		}
		var diagnostic diag.Diagnostic = diag.NewErrorDiagnostic("Invalid configuration", text)
		if problem.Warning {
			diagnostic = diag.NewWarningDiagnostic("Value not known to the provider", text)
		}
		diags.Append(onAttribute(attributes, strings.Join(problem.Path, "."), diagnostic))
	}
}

// openingWords start a message without being the name of an attribute, whose case must stay.
var openingWords = []string{"another", "cannot", "its", "neither", "no", "nothing", "only", "resetting", "the", "there", "these", "this", "waiting"}

// sentence turns the text of a Go error into prose. A name or a command at either end stays as it is.
func sentence(text string) string {
	if first, _, _ := strings.Cut(text, " "); slices.Contains(openingWords, first) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	lastLine := text[strings.LastIndex(text, "\n")+1:]
	if lastLine != "" && lastLine[0] != ' ' && unicode.IsLetter(rune(text[len(text)-1])) {
		text += "."
	}
	return text
}
