package engine

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// jobLag is how long a job may take to show at its address.
const jobLag = 3 * time.Second

// Await waits for the work that a write set off, and adds what it learns of the object to the receipt.
func (e *Engine) Await(ctx context.Context, receipt *Receipt) error {
	defer e.lists.forget()
	defer func() { e.Hide(receipt.resource.Attributes, receipt.Values) }()
	if receipt.redirected != nil {
		return e.awaitRedirect(ctx, receipt)
	}
	if declared := receipt.call.Job; declared != nil {
		found, _ := value.At(receipt.body, declared.At)
		jobs, isList := found.([]any)
		if !isList && !value.IsEmpty(found) {
			jobs = []any{found}
		}
		for _, job := range jobs {
			if err := e.awaitJob(ctx, receipt, job); err != nil {
				return err
			}
		}
		if len(jobs) > 0 {
			return nil
		}
	}
	if receipt.offered != nil && e.isJob(ctx, receipt, receipt.offered) {
		receipt.monitor, receipt.Pending = receipt.offered, false
	}
	if receipt.monitor == nil {
		return nil
	}
	return e.awaitMonitor(ctx, receipt)
}

func (e *Engine) awaitJob(ctx context.Context, receipt *Receipt, job any) error {
	declared := receipt.call.Job
	polls, unfilled := receipt.pollsFor(job)
	var pace Pace
	for response := receipt.response; ; {
		receipt.learnLinks(job)
		status, _ := value.At(job, declared.Status)
		var problem any
		if declared.Error != "" {
			problem, _ = value.At(job, declared.Error)
		}
		switch {
		case isOneOf(status, declared.Done) && value.IsZero(problem):
			receipt.learnResult(job, declared.Result)
			return nil
		case isOneOf(status, declared.Done) || isOneOf(status, declared.Failed) || hasFailed(status):
			return e.jobFailure(receipt, status, problem, job)
		}

		if unfilled != nil {
			return fmt.Errorf("the job cannot be followed: %w", unfilled)
		}
		err := pace.Wait(ctx, response.RetryAfter())
		if err != nil {
			return fmt.Errorf("waiting for the job, which is still %q: %w", e.Client.Redact(value.Text(status)), err)
		}
		if response = nil; len(polls) > 1 {
			if response = e.pollOwn(ctx, declared, polls[0]); response == nil {
				polls = polls[1:]
			}
		}
		if response == nil {
			if response, err = e.poll(ctx, receipt, polls[0]); response == nil {
				return err
			}
		}
		body, err := response.JSON()
		if err != nil {
			return fmt.Errorf("the job cannot be followed: %w", err)
		}
		job, _ = value.At(body, declared.Unwrap)
	}
}

// pollOwn asks at a job's own address, which may be wrong behind a gateway. It returns nil if that does not show the job.
func (e *Engine) pollOwn(ctx context.Context, declared *api.Job, request transport.Request) *transport.Response {
	response, err := e.Client.Do(ctx, request)
	if err != nil {
		return nil
	}
	body, _ := response.JSON()
	job, _ := value.At(body, declared.Unwrap)
	// A flag that is down may be left out.
	if status, _ := value.At(job, declared.Status); status == nil && (value.Fields(job) == nil || !isOneOf(true, declared.Done)) {
		return nil
	}
	return response
}

// poll asks after a job. It returns nil if the job of a delete has vanished, as some do with their object.
func (e *Engine) poll(ctx context.Context, receipt *Receipt, request transport.Request) (*transport.Response, error) {
	var pace Pace
	for start := time.Now(); ; {
		response, err := e.Client.Do(ctx, request)
		isMissing := IsGone(receipt.resource, err)
		switch {
		case err == nil:
			return response, nil
		case isMissing && receipt.call == receipt.resource.Delete:
			receipt.Pending = true
			return nil, nil
		case isMissing && time.Since(start) < jobLag && pace.Wait(ctx, 0) == nil:
			continue
		case ctx.Err() != nil:
			return nil, fmt.Errorf("waiting for the job: %w", ctx.Err())
		}
		// Not wrapped: the poll's status must not pass for the object's.
		return nil, fmt.Errorf("the job cannot be followed: %s", err.Error())
	}
}

func (e *Engine) jobFailure(receipt *Receipt, status, problem, job any) error {
	if value.IsZero(problem) {
		problem = firstOf(value.Fields(job), "message", "detail", "reason", "errors", "error_message")
	}
	if message := value.Fields(problem)["message"]; message != nil {
		problem = message
	}
	if problem == nil {
		return fmt.Errorf("the job ended as %q", e.Client.Redact(value.Text(status)))
	}
	return fmt.Errorf("the job failed: %s", secret.NameValues(e.Client.Quote(problem), receipt.at))
}

// learnResult reads the object, or its key, out of a finished job.
func (r *Receipt) learnResult(job any, places ...string) {
	for _, place := range places {
		if result, ok := value.At(job, place); ok && place != "" {
			r.learnObject(result, &api.Call{})
			r.learnLastKey(result)
		}
	}
}

// learnLinks looks in a job for the object that it is about, so that the key is saved even if the job fails.
func (r *Receipt) learnLinks(job any) {
	if r.job = job; len(r.missingKeys()) == 0 {
		return
	}
	value.Leaves(job, func(leaf any) {
		if text, ok := leaf.(string); ok {
			if address, err := url.Parse(text); err == nil {
				r.learnAddress(address.EscapedPath())
			}
		}
	})
	fields := value.Fields(job)
	for _, name := range value.Names(fields) {
		if isOneOf(simplify(name), []string{"resourceid", "targetid", "objectid", simplify(r.resource.Name + "id")}) {
			r.learnLastKey(fields[name])
		}
	}
}
