package mock

import (
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// startJob makes a write's answer stand for work under way, where the API does. The work is done by the first poll.
func (s *Server) startJob(a *answer, step *Step, r *request, o *object) {
	s.serial++
	declared := step.Job
	if declared == nil {
		if a.status == http.StatusAccepted && r.route.Location {
			path := fmt.Sprintf("/mock-jobs/%d", s.serial)
			a.header.Set("Location", path)
			s.jobs[path] = value.Object{"status": "succeeded", "result": s.present(o, nil)}
		}
		return
	}

	at := declared.At
	if s.spec.elements(s.spec.at(r.route.Response, at)) != nil {
		at = append(at[:len(at):len(at)], "-")
	}
	job := declared.Error.remove(declared.Result.remove(s.spec.sample(s.spec.at(r.route.Response, at), s.serial, 1)))
	path := expand(declared.Path, func(name string) string {
		isScope := !strings.HasPrefix(strings.TrimLeft(declared.Path[strings.LastIndex(declared.Path, "{"):], "{+"), name+"}")
		if own := value.Fields(job)[name]; (own == nil || isScope) && o.ids[name] != nil {
			return value.Text(o.ids[name])
		} else if _, isText := own.(string); isText || own == nil {
			job = Place{name}.put(job, fmt.Sprintf("job-%d", s.serial))
		}
		return value.Text(value.Fields(job)[name])
	})
	a.body = at.put(a.body, declared.Status.put(job, declared.Pending))

	job = declared.Status.put(job, declared.Done)
	if declared.Result != nil && step.Role != "delete" {
		job = declared.Result.put(job, s.present(o, nil))
	}
	s.jobs[path] = declared.Unwrap.put(nil, job)
}
