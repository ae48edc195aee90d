package plugin

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// form is a text that is made of an object's keys: its import ID, or its full name.
type form struct {
	name, what string
	keys       []string
	build      func(parts value.Object) (string, error)
	parse      func(text string) (value.Object, error)
}

// functionsOf gives a function that builds each of a resource's forms, and one that parses it.
func functionsOf(r *api.Resource) []func() function.Function {
	var forms []form
	if keys := r.ImportKeys(); len(keys) > 1 && r.Read != nil && r.IAM == nil && hasIdentity(r) {
		object := func() *lifecycle.Object {
			return &lifecycle.Object{Session: &lifecycle.Session{}, Resource: r, Memory: &reconcile.Memory{}}
		}
		forms = append(forms, form{r.Name + "_id", "import ID", keys,
			func(parts value.Object) (string, error) { return lifecycle.ImportID(r, parts), nil },
			func(text string) (value.Object, error) { return object().ParseID(text) },
		})
	}
	if r.FullName != "" {
		forms = append(forms, form{r.Name + "_name", "full name", wire.Placeholders(r.FullName),
			func(parts value.Object) (string, error) { return buildName(r.FullName, parts) },
			func(text string) (value.Object, error) { return parseName(r.FullName, text) },
		})
	}
	var functions []func() function.Function
	for _, f := range forms {
		functions = append(functions, func() function.Function { return builder{f} }, func() function.Function { return parser{f} })
	}
	return functions
}

func buildName(template string, parts value.Object) (string, error) {
	for _, name := range value.Names(parts) {
		if strings.Contains(value.Text(parts[name]), "/") {
			return "", fmt.Errorf("%s must not hold a slash", name)
		}
	}
	return wire.Fill(template, parts), nil
}

func parseName(template, text string) (value.Object, error) {
	texts, ok := wire.Match(template, text)
	if !ok {
		return nil, fmt.Errorf("the text does not have the form %s", template)
	}
	parts := value.Object{}
	for name, part := range texts {
		parts[name] = part
	}
	return parts, nil
}

type builder struct{ form }

func (b builder) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = b.name
}

func (b builder) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{Summary: "Builds the " + b.what + " from its parts.", Return: function.StringReturn{}}
	for _, key := range b.keys {
		resp.Definition.Parameters = append(resp.Definition.Parameters, function.StringParameter{Name: key, MarkdownDescription: "The value of `" + key + "`."})
	}
}

func (b builder) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	parts := value.Object{}
	for i, key := range b.keys {
		var part string
		if resp.Error = req.Arguments.GetArgument(ctx, i, &part); resp.Error == nil && part == "" {
			resp.Error = function.NewArgumentFuncError(int64(i), key+" must not be empty")
		}
		if parts[key] = part; resp.Error != nil {
			return
		}
	}
	if text, err := b.build(parts); err != nil {
		resp.Error = function.NewFuncError(err.Error())
	} else {
		resp.Error = resp.Result.Set(ctx, text)
	}
}

type parser struct{ form }

func (p parser) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "parse_" + p.name
}

func (p parser) types() map[string]attr.Type {
	fields := map[string]attr.Type{}
	for _, key := range p.keys {
		fields[key] = types.StringType
	}
	return fields
}

func (p parser) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:    "Splits the " + p.what + " into its parts.",
		Parameters: []function.Parameter{function.StringParameter{Name: "text", MarkdownDescription: "The text to split."}},
		Return:     function.ObjectReturn{AttributeTypes: p.types()},
	}
}

func (p parser) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	parts, err := p.parse(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	fields := map[string]attr.Value{}
	for _, key := range p.keys {
		fields[key] = types.StringValue(value.Text(parts[key]))
	}
	resp.Error = resp.Result.Set(ctx, types.ObjectValueMust(p.types(), fields))
}
