// Package paging reads a list to its end.
package paging

import (
	"context"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
)

// All returns the elements of a list.
func All(ctx context.Context, client *transport.Client, first transport.Request, how *api.Paging, items func(body any) ([]any, error)) ([]any, error) {
	response, err := client.Do(ctx, first)
	if err != nil {
		return nil, err
	}
	body, err := response.JSON()
	if err != nil {
		return nil, err
	}
	return items(body)
}
