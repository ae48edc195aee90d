package main

import (
	"context"
	"net/http"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// latestRead is the read that no write has followed. It spares an update the read that it would begin with.
type latestRead struct {
	resource *api.Resource
	id       string
	reading  *engine.Reading
}

func (l *latestRead) update(ctx context.Context, object *lifecycle.Object, trial lifecycle.Trial) (value.Object, error) {
	if l.resource != object.Resource || l.id != lifecycle.ImportID(object.Resource, trial.At) {
		*l = latestRead{}
	}
	trial.Latest, trial.Lists = l.reading, true
	told, err := object.TryUpdate(ctx, trial)
	status := transport.StatusOf(err)
	if l.reading != nil && (status == http.StatusConflict || status == http.StatusPreconditionFailed) {
		// The server may have given the object a new version by itself.
		*l, trial.Latest = latestRead{}, nil
		return object.TryUpdate(ctx, trial)
	}
	if isOneCall := len(object.Resource.Update) == 1 && len(object.Resource.ListUpdates) == 0; !isOneCall || !engine.IsInvalid(err) {
		*l = latestRead{}
	}
	return told, err
}
