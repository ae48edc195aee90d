// Package mux serves the generated provider in one binary with the code that it takes over from.
// Only a project that has such code has this package.
//
// Each type belongs to one side, and the other side is made to deny it. The provider block is the old code's.
package mux

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/plugin"
)

// OldCode is the earlier provider. A type is written as "takeover" in tfsmith.yaml writes it: widget, or data.widget.
type OldCode struct {
	// Providers has one entry, or one for each part of a provider that was muxed already.
	Providers []Provider
	// Moved lists the types that the old code no longer serves. It serves all of its others.
	Moved []string
	// Kept lists the types that the old code is relied on for.
	Kept []string
}

// Provider is what a constructor of the old code has returned.
type Provider []any

// Of takes an SDKv2 provider, a framework provider, a server of protocol 5 or 6, or a function that returns one of these.
// An error may follow it.
func Of(results ...any) Provider { return results }

func (p Provider) server(ctx context.Context) (tfprotov6.ProviderServer, error) {
	if err, failed := p[len(p)-1].(error); failed {
		return nil, err
	}
	switch made := p[0].(type) {
	case tfprotov6.ProviderServer:
		return made, nil
	case tfprotov5.ProviderServer:
		return tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return made })
	case provider.Provider:
		return providerserver.NewProtocol6(made)(), nil
	case interface {
		GRPCProvider() tfprotov5.ProviderServer
	}:
		return tf5to6server.UpgradeServer(ctx, made.GRPCProvider)
	}
	if f := reflect.ValueOf(p[0]); f.Kind() == reflect.Func && f.Type().NumIn() == 0 && f.Type().NumOut() > 0 {
		var results Provider
		for _, result := range f.Call(nil) {
			results = append(results, result.Interface())
		}
		return results.server(ctx)
	}
	return nil, fmt.Errorf("old_code in tfsmith.yaml gives a %T, which is no provider of SDKv2 or of the framework", p[0])
}

// Serve is plugin.Serve for both sides.
func Serve(declared *api.Provider, hooks *hook.Provider, old OldCode, version, address string, debugging bool) error {
	return plugin.Listen(address, debugging, func() tfprotov6.ProviderServer {
		return NewServer(context.Background(), declared, hooks, old, version)
	})
}

// NewServer joins the two sides. If they do not fit, the server says so when it is asked for its schema.
func NewServer(ctx context.Context, declared *api.Provider, hooks *hook.Provider, old OldCode, version string) tfprotov6.ProviderServer {
	if hooks.Configure == nil {
		// Without a hook the local arguments would be said to have no effect, and here the old code reads them.
		quiet := *hooks
		quiet.Configure = func(context.Context, map[string]any) error { return nil }
		hooks = &quiet
	}
	generated := plugin.NewServer(declared, hooks, version).(server)
	joined, err := join(ctx, declared, generated, old)
	if err != nil {
		return unfit{generated, err}
	}
	return joined
}

func join(ctx context.Context, declared *api.Provider, generated server, old OldCode) (server, error) {
	var parts []tfprotov6.ProviderServer
	for _, one := range old.Providers {
		part, err := one.server(ctx)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	earlier, err := muxOf(ctx, parts...)
	if err != nil {
		return nil, err
	}
	schemas, err := earlier.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err == nil {
		err = plugin.ErrorIn(schemas.Diagnostics)
	}
	if err != nil {
		return nil, err
	}

	isMoved := map[string]bool{}
	for _, address := range old.Moved {
		isMoved[address] = true
	}
	stays := map[string]bool{}
	for _, address := range addressesIn(declared.Name, schemas) {
		stays[address] = !isMoved[address]
	}
	if at := slices.IndexFunc(old.Kept, func(address string) bool { return !stays[address] }); at >= 0 {
		return nil, fmt.Errorf("takeover in tfsmith.yaml leaves %s to the old code, which has no such type", old.Kept[at])
	}
	shared, err := newGuest(ctx, declared, generated, schemas.Provider, parts)
	if err != nil {
		return nil, err
	}
	return muxOf(ctx, side{earlier, declared.Name, isMoved}, side{shared, declared.Name, stays})
}

// server is the whole protocol, whose later parts are found by interface.
type server interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

func muxOf(ctx context.Context, servers ...tfprotov6.ProviderServer) (server, error) {
	var constructors []func() tfprotov6.ProviderServer
	for _, one := range servers {
		constructors = append(constructors, func() tfprotov6.ProviderServer { return one })
	}
	return tf6muxserver.NewMuxServer(ctx, constructors...)
}

// unfit fails every command at its first request. A provider that exits instead is shown as one that did not start, with no reason.
type unfit struct {
	server
	err error
}

func (u unfit) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{Diagnostics: []*tfprotov6.Diagnostic{{
		Severity: tfprotov6.DiagnosticSeverityError,
		Summary:  "The provider's old code does not fit it",
		Detail:   u.err.Error(),
	}}}, nil
}
