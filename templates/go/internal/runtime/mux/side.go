package mux

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// kind is what a type's address starts with. An identity and a list go with their resource.
type kind string

const (
	resources   kind = ""
	dataSources kind = "data."
	ephemerals  kind = "ephemeral."
	actions     kind = "action."
	functions   kind = "function."
)

func (k kind) address(provider, name string) string {
	if k != functions {
		name = strings.TrimPrefix(name, provider+"_")
	}
	return string(k) + name
}

func addressesIn(provider string, schemas *tfprotov6.GetProviderSchemaResponse) []string {
	return slices.Concat(
		addressesOf(provider, resources, schemas.ResourceSchemas),
		addressesOf(provider, dataSources, schemas.DataSourceSchemas),
		addressesOf(provider, ephemerals, schemas.EphemeralResourceSchemas),
		addressesOf(provider, actions, schemas.ActionSchemas),
		addressesOf(provider, functions, schemas.Functions),
	)
}

func addressesOf[T any](provider string, k kind, byName map[string]T) []string {
	var addresses []string
	for name := range byName {
		addresses = append(addresses, k.address(provider, name))
	}
	return addresses
}

// side is a server that does not tell of the other side's types. The mux then sends it no request for one.
type side struct {
	server
	provider string
	denied   map[string]bool
}

func (s side) denies(k kind, name string) bool { return s.denied[k.address(s.provider, name)] }

func ownOf[T any](s side, k kind, byName map[string]T) map[string]T {
	byName = maps.Clone(byName)
	maps.DeleteFunc(byName, func(name string, _ T) bool { return s.denies(k, name) })
	return byName
}

func (s side) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.server.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.ResourceSchemas = ownOf(s, resources, resp.ResourceSchemas)
	resp.ListResourceSchemas = ownOf(s, resources, resp.ListResourceSchemas)
	resp.DataSourceSchemas = ownOf(s, dataSources, resp.DataSourceSchemas)
	resp.EphemeralResourceSchemas = ownOf(s, ephemerals, resp.EphemeralResourceSchemas)
	resp.ActionSchemas = ownOf(s, actions, resp.ActionSchemas)
	resp.Functions = ownOf(s, functions, resp.Functions)
	return resp, nil
}

func (s side) GetMetadata(ctx context.Context, req *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	resp, err := s.server.GetMetadata(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.Resources = slices.DeleteFunc(resp.Resources, func(m tfprotov6.ResourceMetadata) bool { return s.denies(resources, m.TypeName) })
	resp.ListResources = slices.DeleteFunc(resp.ListResources, func(m tfprotov6.ListResourceMetadata) bool { return s.denies(resources, m.TypeName) })
	resp.DataSources = slices.DeleteFunc(resp.DataSources, func(m tfprotov6.DataSourceMetadata) bool { return s.denies(dataSources, m.TypeName) })
	resp.EphemeralResources = slices.DeleteFunc(resp.EphemeralResources, func(m tfprotov6.EphemeralResourceMetadata) bool { return s.denies(ephemerals, m.TypeName) })
	resp.Actions = slices.DeleteFunc(resp.Actions, func(m tfprotov6.ActionMetadata) bool { return s.denies(actions, m.TypeName) })
	resp.Functions = slices.DeleteFunc(resp.Functions, func(m tfprotov6.FunctionMetadata) bool { return s.denies(functions, m.Name) })
	return resp, nil
}

func (s side) GetResourceIdentitySchemas(ctx context.Context, req *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	resp, err := s.server.GetResourceIdentitySchemas(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.IdentitySchemas = ownOf(s, resources, resp.IdentitySchemas)
	return resp, nil
}

func (s side) GetFunctions(ctx context.Context, req *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	resp, err := s.server.GetFunctions(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.Functions = ownOf(s, functions, resp.Functions)
	return resp, nil
}
