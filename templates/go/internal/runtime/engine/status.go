package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Lag is how long an object may take to show after its create has ended, or to go after its delete.
func Lag(r *api.Resource) time.Duration { return cmp.Or(r.Timeouts.Lag, 30*time.Second) }

// AwaitReady reads the object until its status field has settled. It returns the last reading even with an error.
func (e *Engine) AwaitReady(ctx context.Context, r *api.Resource, at value.Object, reading *Reading) (*Reading, error) {
	var pace Pace
	for r.Status != nil {
		status, _ := value.At(reading.Document, r.Status.At)
		if isOneOf(status, r.Status.Failed) {
			return reading, fmt.Errorf("the object's %s is %q", r.Status.At, value.Text(status))
		}
		if !isOneOf(status, r.Status.Pending) {
			break
		}
		if err := pace.Wait(ctx, 0); err != nil {
			return reading, fmt.Errorf("waiting for the object, whose %s is still %q: %w", r.Status.At, value.Text(status), err)
		}
		next, err := e.Read(ctx, r, at)
		if err != nil {
			return reading, err
		}
		reading = next
	}
	return reading, nil
}
