package transport

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"
)

var inProgress = reply(409, `{"message": "Another operation is in progress."}`)

func TestWhichConflictsAreWaitedOut(t *testing.T) {
	const refusals = 2 * DefaultMaxRetries
	const waited, briefly, never = refusals + 1, lockedRetries + 1, 1
	for name, test := range map[string]struct {
		refusal  http.HandlerFunc
		attempts int
	}{
		"in words":               {inProgress, waited},
		"in a code":              {reply(409, `{"error": {"code": "AnotherOperationInProgress"}}`), waited},
		"in plain text":          {reply(423, `A backup of this volume is still running`), waited},
		"a pending event":        {reply(409, `{"errors": [{"detail": "The cluster has a pending event"}]}`), waited},
		"busy":                   {reply(409, `{"reason": "RESOURCE_BUSY"}`), waited},
		"later":                  {reply(409, `{"message": "Please try again later."}`), waited},
		"by a header":            {reply(409, ``, "Retry-After", "0"), waited},
		"a lock with no reason":  {reply(423, `{"code": "locked", "message": "volume is locked"}`), briefly},
		"a lock that is meant":   {reply(423, `{"message": "deletion protection is on"}`), never},
		"no reason":              {reply(409, ``), never},
		"it exists":              {reply(409, `{"code": "AlreadyExists"}`, "Retry-After", "0"), never},
		"it exists, and is busy": {reply(409, `{"message": "A volume called busy already exists"}`), never},
		"a ticket's state":       {reply(409, `{"message": "cannot go from in_progress to new"}`), never},
		"an old version":         {reply(409, `{"message": "The policy has changed. Try again later."}`), never},
		"the name of a property": {reply(409, `{"busy": false, "message": "not empty"}`), never},
		"another status":         {reply(400, `{"message": "Another operation is in progress."}`), never},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, append(slices.Repeat([]http.HandlerFunc{test.refusal}, refusals), fine)...)
			_, err := connect(t, Options{Endpoint: server.URL}).Do(t.Context(), Request{Method: "POST", Path: "/things"})
			if len(server.seen()) != test.attempts || (err == nil) != (test.attempts == waited) || MayHaveHappened(err) {
				t.Errorf("%d attempts, error %v", len(server.seen()), err)
			}
		})
	}
}

func TestTheWaitForAnotherOperationEndsWithTheTimeout(t *testing.T) {
	client, _ := New(Options{Endpoint: serve(t, inProgress).URL, MaxRetries: 1, RetryDelay: time.Minute})
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	_, err := client.Do(ctx, Request{Method: "POST", Path: "/things", Patient: true})
	if !IsBusy(err) || !errors.Is(err, context.DeadlineExceeded) || MayHaveHappened(err) {
		t.Error(err)
	}
}

func TestNoRetriesMeansNoWaitForAnotherOperation(t *testing.T) {
	client, _ := New(Options{Endpoint: serve(t, inProgress, fine).URL})
	if _, err := client.Do(t.Context(), Request{Method: "POST", Path: "/things"}); !IsBusy(err) {
		t.Error(err)
	}
}

func TestAWriteIsRecheckedUnlessItMayBeTheOtherOperation(t *testing.T) {
	stop := errors.New("stop")
	ctx := Rechecking(t.Context(), func() error { return stop })
	for server, want := range map[*script]error{
		serve(t, inProgress, fine): stop, serve(t, reply(423, ""), fine): stop, serve(t, reply(504, ""), inProgress, fine): nil,
	} {
		if _, err := connect(t, Options{Endpoint: server.URL}).Do(ctx, Request{Method: "PUT", Path: "/things/1", Repeatable: true}); !errors.Is(err, want) {
			t.Errorf("got %v, and wanted %v", err, want)
		}
	}
}

func TestATokenRequestThatWaitsIsNotRechecked(t *testing.T) {
	server := serve(t, inProgress, reply(200, `{"access_token": "first"}`, "Content-Type", "application/json"), fine)
	client := connect(t, Options{Endpoint: server.URL, Credentials: Credentials{OAuth2: &OAuth2{TokenURL: "/token", ClientID: "id", RefreshToken: "r"}}})
	ctx := Rechecking(t.Context(), func() error { return errors.New("rechecked") })
	if _, err := client.Do(ctx, Request{Method: "PUT", Path: "/things/1"}); err != nil {
		t.Error(err)
	}
}
