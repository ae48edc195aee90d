package plugin

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/tfvalue"
)

// GetProviderSchema has the framework tell of every type in outline, and adds the declared attributes itself. Every command
// asks for all of them and uses few, so the framework's costlier form of a schema is built only when its type is used.
func (s server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	outline := *s.provider
	outline.inOutline = true
	resp, err := providerserver.NewProtocol6(&outline)().GetProviderSchema(ctx, req)
	if err != nil || resp.Provider == nil {
		return resp, err
	}
	// The framework has no way to say how many of each block there may be.
	resp.Provider.Block.BlockTypes = tfvalue.Describe(s.provider.declared.Locals, "the provider").BlockTypes

	prefix := s.provider.declared.Name + "_"
	for declared, hooks := range s.provider.served {
		fill(resp.ResourceSchemas[prefix+declared.Name], hooks.extend(declared).Attributes, ownerOf(declared))
	}
	for name, source := range s.provider.sources {
		_, _, owner := source.describe()
		fill(resp.DataSourceSchemas[prefix+name], source.attributes(), owner)
	}
	return resp, nil
}

func fill(outline *tfprotov6.Schema, declared []api.Attribute, owner string) {
	// The framework stops at an error.
	if outline == nil {
		return
	}
	described := tfvalue.Describe(declared, owner)
	outline.Block.Attributes = append(described.Attributes, outline.Block.Attributes...)
	outline.Block.BlockTypes = append(described.BlockTypes, outline.Block.BlockTypes...)
}

// CheckSchemas has the framework check every schema. A running provider checks only those of the types that are used.
func CheckSchemas(ctx context.Context, declared *api.Provider, hooks *hook.Provider) error {
	resp, err := newServer(declared, hooks, "dev").frameworkServer.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return err
	}
	return ErrorIn(resp.Diagnostics)
}

// ErrorIn joins the errors among some diagnostics.
func ErrorIn(diagnostics []*tfprotov6.Diagnostic) (err error) {
	for _, one := range diagnostics {
		if one != nil && one.Severity == tfprotov6.DiagnosticSeverityError {
			err = errors.Join(err, fmt.Errorf("%s: %s", one.Summary, one.Detail))
		}
	}
	return err
}

// ownerOf names a resource's object in the descriptions that its attributes lack.
func ownerOf(r *api.Resource) string { return "the " + api.Words(r.Name) }
