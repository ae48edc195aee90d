package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/paging"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// The ways in which objects that can still be read commonly show a delete. Names and words are simplified.
var (
	statusNames  = []string{"status", "state", "phase", "lifecyclestate", "provisioningstate"}
	deletedWords = []string{
		"deleted", "terminated", "destroyed", "removed", "trashed", "softdeleted",
		"pendingdeletion", "pendingdelete", "scheduledfordeletion", "deleterequested",
	}
	deletedFlags  = []string{"deleted", "isdeleted", "deletedat", "deletedon", "deletedtime", "deletetime", "trashed", "markedfordeletionat"}
	deletingWords = []string{"deleting", "terminating", "destroying", "removing", "deleteinprogress"}

	// These are also states of an object that lives, so they count only where the delete brought them about.
	retiredWords = []string{"archived", "closed", "canceled", "cancelled", "revoked", "disabled", "inactive", "deactivated", "suspended", "expired"}
	retiredFlags = []string{"archived", "isarchived", "archivedat", "revoked", "revokedat", "disabled", "deactivated", "canceledat", "cancelledat"}
	liveFlags    = []string{"active", "isactive", "enabled"}
)

// AwaitGone reads an object after its delete, until it is seen to be gone. Some servers answer 200 and remove nothing.
func (e *Engine) AwaitGone(ctx context.Context, receipt *Receipt) error {
	r, at := receipt.resource, receipt.at
	var pace Pace
	for start := time.Now(); ; {
		reading, err := e.Read(ctx, r, at)
		isUnderWay := receipt.Pending
		switch {
		case errors.Is(err, ErrGone) && receipt.Redirect != "":
			return e.ConfirmGone(ctx, r, at)
		case errors.Is(err, ErrGone) && !errors.Is(err, ErrEmpty):
			return nil
		// The server said that it is deleted, and has its own way of not showing what does not exist.
		case receipt.Redirect == "" && showsNothing(err):
			siblings, listErr := e.someSiblings(ctx, r, at)
			if transport.StatusOf(err) == http.StatusForbidden && transport.StatusOf(listErr) == http.StatusForbidden {
				return fmt.Errorf("neither the object nor its list may be read after its delete, so it stays in state: %w", err)
			}
			if !shows(r, siblings, at) {
				return nil
			}
		case err != nil:
			return fmt.Errorf("the object could not be read after its delete, so it stays in state: %w", err)
		case wasRetired(r, at, reading) || !e.Exists(ctx, r, at, reading):
			return nil
		default:
			isUnderWay = isUnderWay || isBeingDeleted(r, reading.Document)
		}
		if !isUnderWay && time.Since(start) > Lag(r) {
			return stillThere(receipt)
		}
		if err := pace.Wait(ctx, 0); err != nil {
			return fmt.Errorf("%w\n\nStopped waiting for it to be deleted: %w", stillThere(receipt), err)
		}
	}
}

func showsNothing(err error) bool {
	status := transport.StatusOf(err)
	return status == http.StatusUnauthorized || status == http.StatusForbidden || IsInvalid(err) ||
		errors.Is(err, ErrNoFields) || errors.Is(err, paging.ErrIncomplete)
}

func stillThere(receipt *Receipt) error {
	if receipt.Redirect != "" {
		return fmt.Errorf("the delete was answered with a redirect to %s, and the object is still there, so it stays in state", receipt.Redirect)
	}
	return errors.New("the server accepted the delete, but the object is still there, so it stays in state. If the API only marks " +
		"an object as deleted, the provider's maintainer can name that field with `gone` in tfsmith.yaml")
}

// hasStatus reports whether the declared status field, or one with a usual name, holds one of the words.
func hasStatus(r *api.Resource, document any, words []string) bool {
	if r.Status != nil {
		if status, _ := value.At(document, r.Status.At); slices.Contains(words, simplify(value.Text(status))) {
			return true
		}
	}
	for name, v := range value.Fields(document) {
		if slices.Contains(statusNames, simplify(name)) && slices.Contains(words, simplify(value.Text(v))) {
			return true
		}
	}
	return false
}

func saysDeleted(r *api.Resource, document any) bool {
	for name, v := range value.Fields(document) {
		if slices.Contains(deletedFlags, simplify(name)) && isSet(v) {
			return true
		}
	}
	return hasStatus(r, document, deletedWords)
}

func isBeingDeleted(r *api.Resource, document any) bool {
	if r.Status != nil {
		if status, _ := value.At(document, r.Status.At); isOneOf(status, r.Status.Pending) {
			return true
		}
	}
	requested, _ := value.At(document, "metadata/deletionTimestamp")
	return isSet(requested) || hasStatus(r, document, deletingWords)
}

// wasRetired reports whether the object has been archived or switched off since its state was saved.
func wasRetired(r *api.Resource, state value.Object, reading *Reading) bool {
	for name, v := range value.Fields(reading.Document) {
		// State cannot say what a field that is no attribute held before.
		if a := fieldFor(r.Attributes, name); a == nil || value.Equal(state[a.Name], reading.Values[a.Name]) {
			continue
		}
		simple := simplify(name)
		if hasStatus(r, value.Object{name: v}, retiredWords) || slices.Contains(retiredFlags, simple) && isSet(v) ||
			slices.Contains(liveFlags, simple) && v == false {
			return true
		}
	}
	return false
}
