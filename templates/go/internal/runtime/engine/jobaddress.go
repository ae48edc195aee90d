package engine

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// The properties in which a job gives its own address, and those that may as well lead to something else. They are simplified.
var (
	selfNames = []string{"self", "selflink", "selfurl", "selfuri", "statusurl", "statusuri", "pollurl", "pollingurl", "monitor", "monitorurl"}
	linkNames = []string{"url", "uri", "href", "link", "location"}
)

// linksIn returns the addresses in a job by their simplified names, from its top level and from a block of links.
func linksIn(job value.Object) map[string]string {
	links := map[string]string{}
	add := func(name string, link any) {
		if fields := value.Fields(link); fields != nil {
			link = firstOf(fields, "href", "url")
		}
		if text, _ := link.(string); strings.HasPrefix(text, "/") || strings.Contains(text, "://") {
			links[simplify(name)] = text
		}
	}
	block := firstOf(job, "links", "_links")
	for _, link := range value.Elements(block) {
		add(value.Text(value.Fields(link)["rel"]), link)
	}
	for name, link := range value.Merge(value.Fields(block), job) {
		add(name, link)
	}
	return links
}

// ownAddress returns the address that a job gives for itself, or nil.
func (r *Receipt) ownAddress(job any) *url.URL {
	links := linksIn(value.Fields(job))
	for _, name := range slices.Concat(selfNames, linkNames) {
		if links[name] == "" {
			continue
		}
		address, err := transport.Resolve(r.response.URL, links[name])
		if err == nil && r.mayBeJobAt(job, address) && (slices.Contains(selfNames, name) || jobPath().MatchString(address.Path)) {
			return address
		}
	}
	return nil
}

// mayBeJobAt reports whether an address names a job, if that has a name, and is on the server that started it.
// A sandbox's answers may well name the production host.
func (r *Receipt) mayBeJobAt(job any, address *url.URL) bool {
	if address == nil || !transport.SameOrigin(address, r.response.URL) || AddressIn(r.resource, address.EscapedPath()) != nil {
		return false
	}
	var names []string
	for property, v := range value.Fields(job) {
		if simple := simplify(property); !value.IsEmpty(v) && slices.Contains([]string{"id", "uuid", "name", "jobid", "taskid", "operationid"}, simple) {
			names = append(names, path.Base(value.Text(v)))
		}
	}
	// What lies below a job, such as its cancel, is not the job.
	last := path.Base(strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/status"))
	return len(names) == 0 || slices.Contains(names, last)
}

// offeredMonitor returns the address that the body of a 202 gives for a job of which nothing is declared.
func (r *Receipt) offeredMonitor() *url.URL {
	job, _ := jobIn(r.body)
	address := r.ownAddress(job)
	// An object gives an address for itself too, which need not be that of its read.
	if !r.Pending || address == nil || !jobPath().MatchString(address.Path) {
		return nil
	}
	return address
}

// pollsFor returns the requests that may read a declared job: at its own address, then at the declared path.
func (r *Receipt) pollsFor(job any) ([]transport.Request, error) {
	declared := r.call.Job
	call := &api.Call{Method: http.MethodGet, Path: declared.Poll, Params: declared.Params}
	at := r.pollValues(job)
	byPath, err := Build(r.resource, call, at, Payload{})
	address := r.ownAddress(job)
	if address == nil && r.mayBeJobAt(job, r.monitor) {
		address = r.monitor
	}
	if address == nil {
		return []transport.Request{byPath}, err
	}

	call.Path = "/"
	own, ownErr := Build(r.resource, call, at, Payload{})
	own.Path, own.Template, own.URL = "", "", address.String()
	maps.DeleteFunc(own.Query, func(name string, _ []string) bool { return address.Query().Has(name) })
	if err != nil {
		return []transport.Request{own}, ownErr
	}
	return []transport.Request{own, byPath}, ownErr
}

// pollValues fills in a poll's path. Its last parameter is the job's key, and those before it are the job's scope.
func (r *Receipt) pollValues(job any) value.Object {
	known := value.Merge(r.at, r.Values)
	at := value.Merge(known, value.Fields(job))
	names := wire.Placeholders(r.call.Job.Poll)
	for _, name := range names[:max(len(names)-1, 0)] {
		if v := known[name]; r.resource.IsKey(name) && !value.IsEmpty(v) && !value.IsUnknown(v) {
			at[name] = v
		} else if text, _ := at[name].(string); strings.Contains(text, "://") {
			// A job may name its zone by the zone's address.
			at[name] = path.Base(text)
		}
	}
	return at
}
