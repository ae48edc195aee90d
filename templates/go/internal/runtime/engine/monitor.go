package engine

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// The words in which undeclared jobs commonly report. Any other status means that the work goes on. They are simplified.
var (
	doneWords = []string{"true", "succeeded", "success", "successful", "done", "complete", "completed", "finished", "ok", "updated", "deleted"}
	// An object that is like this is finished, and a job may not even have begun.
	restingWords = []string{"created", "active", "ready", "available"}
	endTimes     = []string{"finishedat", "completedat", "endedat", "endtime", "finishtime", "completiontime"}
	failedWords  = []string{
		"failed", "failure", "error", "errored", "canceled", "cancelled", "aborted", "rejected", "timedout", "timeout",
	}
)

func isDone(status any) bool    { return slices.Contains(doneWords, simplify(value.Text(status))) }
func isResting(status any) bool { return slices.Contains(restingWords, simplify(value.Text(status))) }
func hasFailed(status any) bool { return slices.Contains(failedWords, simplify(value.Text(status))) }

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

// awaitMonitor follows a job of which nothing is declared.
func (e *Engine) awaitMonitor(ctx context.Context, receipt *Receipt) error {
	monitor, response := receipt.monitor, receipt.response
	receipt.learnLinks(receipt.body)
	var pace Pace
	for unfinished := ""; ; {
		err := pace.Wait(ctx, response.RetryAfter())
		if err != nil {
			return fmt.Errorf("waiting for the job at %s%s: %w", e.Client.RedactPath(monitor.Path), unfinished, err)
		}
		request := transport.Request{
			Method: http.MethodGet, URL: monitor.String(), Repeatable: true, SecretFields: wire.SecretFields(receipt.resource.Attributes),
			Header: acceptAfter(receipt.call),
		}
		if response, err = e.poll(ctx, receipt, request); response == nil {
			return err
		}
		body, _ := response.JSON()
		arrived := response.URL.EscapedPath()
		if response.Status != http.StatusAccepted && (AddressIn(receipt.resource, arrived) != nil || receipt.isObject(body, monitor)) {
			receipt.learnAddress(arrived)
			receipt.learnObject(body, receipt.call)
			receipt.doubtDelete()
			return nil
		}

		job, status := jobIn(body)
		receipt.learnLinks(job)
		_, isWord := status.(string)
		isOver := isDone(status) || isResting(status) && receipt.hasEnded(body, response)
		if declared := receipt.call.Job; declared != nil {
			polled, _ := value.At(body, declared.Unwrap)
			if stated, _ := value.At(polled, declared.Status); isOneOf(stated, declared.Failed) {
				return e.jobFailure(receipt, stated, job["error"], job)
			} else if isOneOf(stated, declared.Done) {
				isOver = true
			}
		}
		if unfinished = ""; isResting(status) {
			unfinished = fmt.Sprintf(", which is still %q (if that means finished, the provider's maintainer can say so with `job` in tfsmith.yaml)", status)
		}
		switch {
		case hasFailed(status) || isOver && !value.IsZero(job["error"]):
			return e.jobFailure(receipt, status, job["error"], job)
		case response.Status == http.StatusAccepted:
			monitor = cmp.Or(monitorOf(receipt.resource, response), monitor)
		case isOver || !isWord && status != false:
			if location := headerAddress(response, "Location"); location != nil {
				receipt.learnAddress(location.EscapedPath())
			}
			if status == nil && !isJobAt(job, monitor) {
				receipt.learnObject(body, receipt.call)
			}
			if !isOver && len(response.Body) > 0 {
				receipt.doubtDelete()
			}
			receipt.learnResult(job, "result", "response", "resource")
			return nil
		}
	}
}

// jobIn finds a job and its status, at the top of an answer or within a usual envelope.
func jobIn(body any) (job value.Object, status any) {
	// An envelope's own status is about the poll, so the inner one comes first.
	for _, place := range []string{"job", "task", "operation", "action", "data/attributes", "data", ""} {
		found, _ := value.At(body, place)
		job = value.Fields(found)
		if status = firstOf(job, "done", "status", "state"); status != nil {
			break
		}
	}
	return job, status
}

func isJobAt(job value.Object, monitor *url.URL) bool {
	return job["id"] != nil && value.Text(job["id"]) == path.Base(monitor.Path)
}

// isObject reports whether a monitor has answered with the object, whose own status, such as "running", is not the job's.
func (r *Receipt) isObject(body any, monitor *url.URL) bool {
	job, _ := jobIn(body)
	return !isJobAt(job, monitor) && value.IsZero(job["error"]) && r.showsInputs(body)
}

// hasEnded reports whether a poll shows by more than its status that the work is over, or is about the object and no job.
func (r *Receipt) hasEnded(body any, response *transport.Response) bool {
	job, _ := jobIn(body)
	for name, v := range job {
		if slices.Contains(endTimes, simplify(name)) && isSet(v) {
			return true
		}
	}
	place := response.URL.EscapedPath()
	return !jobPath().MatchString(place) && (AddressIn(r.resource, path.Dir(place)) != nil || r.showsInputs(body))
}

func (r *Receipt) showsInputs(body any) bool {
	document, _ := objectIn(body, r.call, r.resource.Attributes)
	values := wire.Decode(r.resource.Attributes, document, nil)
	inputs := slices.DeleteFunc(slices.Clone(r.resource.Attributes), func(a api.Attribute) bool {
		v := r.at[a.Name]
		return !a.IsInput() || !wire.IsReturned(&a) || a.Has(api.Parent|api.NeverRead) || value.IsZero(v) || value.IsUnknown(v)
	})
	return len(inputs) > 0 && !slices.ContainsFunc(inputs, func(a api.Attribute) bool { return values[a.Name] == nil }) &&
		slices.ContainsFunc(inputs, func(a api.Attribute) bool { return value.SameSpelling(values[a.Name], r.at[a.Name]) })
}

// doubtDelete leaves the last word to a read, when nothing has said that a delete is done.
func (r *Receipt) doubtDelete() {
	r.Pending = r.Pending || r.call == r.resource.Delete
}

func firstOf(fields value.Object, names ...string) any {
	for _, name := range names {
		if fields[name] != nil {
			return fields[name]
		}
	}
	return nil
}
