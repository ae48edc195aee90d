package engine

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// The words in which undeclared jobs commonly report. Any other status means that the work goes on.
var (
	doneWords = []string{
		"true", "succeeded", "success", "successful", "done", "complete", "completed", "finished", "ok", "ready", "active",
		"created", "deleted", "available",
	}
	failedWords = []string{"failed", "failure", "error", "errored", "canceled", "cancelled", "aborted", "rejected", "timed_out"}
)

// monitorOf finds the address that a response names for following its work.
func monitorOf(r *api.Resource, response *transport.Response) *url.URL {
	if monitor := cmp.Or(headerAddress(response, "Azure-AsyncOperation"), headerAddress(response, "Operation-Location")); monitor != nil {
		return monitor
	}
	if response.Status != http.StatusAccepted {
		return nil
	}
	monitor := cmp.Or(headerAddress(response, "Location"), headerAddress(response, "Content-Location"))
	if monitor != nil && monitor.RawQuery == "" && AddressIn(r, monitor.EscapedPath()) != nil {
		return nil
	}
	return monitor
}

// Await waits for the work that a write set off, and adds what it learns of the object to the receipt.
func (e *Engine) Await(ctx context.Context, receipt *Receipt) error {
	defer e.lists.forget()
	defer func() { e.Hide(receipt.resource.Attributes, receipt.Values) }()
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
	if receipt.monitor == nil {
		return nil
	}
	return e.awaitMonitor(ctx, receipt)
}

func (e *Engine) awaitJob(ctx context.Context, receipt *Receipt, job any) error {
	declared := receipt.call.Job
	poll := &api.Call{Method: http.MethodGet, Path: declared.Poll, Params: declared.Params}
	at := value.Merge(receipt.at, receipt.Values, value.Fields(job))
	var pace Pace
	for {
		receipt.learnLinks(job)
		status, _ := value.At(job, declared.Status)
		var problem any
		if declared.Error != "" {
			problem, _ = value.At(job, declared.Error)
		}
		switch {
		case isOneOf(status, declared.Failed) || isOneOf(status, declared.Done) && !value.IsZero(problem):
			return jobFailure(status, problem, job)
		case isOneOf(status, declared.Done):
			receipt.learnResult(job, declared.Result)
			return nil
		}

		request, err := Build(receipt.resource, poll, at, Payload{})
		if err != nil {
			return fmt.Errorf("the job cannot be followed: %w", err)
		}
		if err := pace.Wait(ctx, 0); err != nil {
			return fmt.Errorf("waiting for the job at %s, last %q: %w", request.Path, value.Text(status), err)
		}
		response, err := e.Client.Do(ctx, request)
		if err != nil {
			return receipt.pollFailure(err)
		}
		body, err := response.JSON()
		if err != nil {
			return receipt.pollFailure(err)
		}
		job, _ = value.At(body, declared.Unwrap)
	}
}

func (e *Engine) awaitMonitor(ctx context.Context, receipt *Receipt) error {
	monitor, response := receipt.monitor, receipt.response
	receipt.learnLinks(receipt.body)
	var pace Pace
	for {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		if err := pace.Wait(ctx, time.Duration(seconds)*time.Second); err != nil {
			return fmt.Errorf("waiting for the job at %s: %w", monitor.Path, err)
		}
		var err error
		response, err = e.Client.Do(ctx, transport.Request{
			Method: http.MethodGet, URL: monitor.String(), Repeatable: true, SecretFields: wire.SecretFields(receipt.resource.Attributes),
		})
		if err != nil {
			return receipt.pollFailure(err)
		}
		body, _ := response.JSON()
		if arrived := response.URL.EscapedPath(); AddressIn(receipt.resource, arrived) != nil && response.Status != http.StatusAccepted {
			receipt.learnAddress(arrived)
			receipt.learnObject(body, receipt.call)
			return nil
		}

		receipt.learnLinks(body)
		fields := value.Fields(body)
		status := firstOf(fields, "done", "status", "state")
		_, isWord := status.(string)
		switch {
		case isOneOf(status, failedWords) || status == true && !value.IsZero(fields["error"]):
			return jobFailure(status, fields["error"], body)
		case response.Status == http.StatusAccepted:
			monitor = cmp.Or(monitorOf(receipt.resource, response), monitor)
		case isOneOf(status, doneWords) || !isWord && status != false:
			if location := headerAddress(response, "Location"); location != nil {
				receipt.learnAddress(location.EscapedPath())
			}
			if status == nil {
				receipt.learnObject(body, receipt.call)
			}
			receipt.learnResult(body, "result", "response", "resource")
			return nil
		}
	}
}

func firstOf(fields value.Object, names ...string) any {
	for _, name := range names {
		if fields[name] != nil {
			return fields[name]
		}
	}
	return nil
}

// pollFailure is nil when a job that has vanished can be told from the object: some go with their work.
func (r *Receipt) pollFailure(err error) error {
	if IsGone(r.resource, err) && r.call == r.resource.Delete {
		r.Pending = true
		return nil
	}
	// Not wrapped: the poll's status must not pass for the object's.
	return fmt.Errorf("the job cannot be followed: %s", err.Error())
}

func jobFailure(status, problem, job any) error {
	if value.IsZero(problem) {
		problem = firstOf(value.Fields(job), "message", "detail", "reason", "errors", "error_message")
	}
	if message := value.Fields(problem)["message"]; message != nil {
		problem = message
	}
	if problem == nil {
		return fmt.Errorf("the job ended as %q", value.Text(status))
	}
	return fmt.Errorf("the job failed: %s", value.Text(problem))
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
	if len(r.missingKeys()) == 0 {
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
