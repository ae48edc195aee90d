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
	doneWords = []string{
		"true", "succeeded", "success", "successful", "done", "complete", "completed", "finished", "ok", "ready", "active",
		"created", "updated", "deleted", "available",
	}
	failedWords = []string{
		"failed", "failure", "error", "errored", "canceled", "cancelled", "aborted", "rejected", "timedout", "timeout",
	}
)

func isDone(status any) bool    { return slices.Contains(doneWords, simplify(value.Text(status))) }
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
	for {
		err := pace.Wait(ctx, response.RetryAfter())
		if err != nil {
			return fmt.Errorf("waiting for the job at %s: %w", e.Client.RedactPath(monitor.Path), err)
		}
		request := transport.Request{
			Method: http.MethodGet, URL: monitor.String(), Repeatable: true, SecretFields: wire.SecretFields(receipt.resource.Attributes),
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
		switch {
		case hasFailed(status) || isDone(status) && !value.IsZero(job["error"]):
			return e.jobFailure(receipt, status, job["error"], job)
		case response.Status == http.StatusAccepted:
			monitor = cmp.Or(monitorOf(receipt.resource, response), monitor)
		case isDone(status) || !isWord && status != false:
			if location := headerAddress(response, "Location"); location != nil {
				receipt.learnAddress(location.EscapedPath())
			}
			if status == nil && !isJobAt(job, monitor) {
				receipt.learnObject(body, receipt.call)
			}
			if !isDone(status) && len(response.Body) > 0 {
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
	document, _ := objectIn(body, r.call, r.resource.Attributes)
	if job, _ := jobIn(body); isJobAt(job, monitor) || !value.IsZero(job["error"]) {
		return false
	}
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
