package engine

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Candidate is a value that may be the key of a new object.
type Candidate struct {
	Key    any
	Source Source
	// Place is where its document holds it. It is empty for a header, a poll's answer or a bare value.
	Place string
}

// Source says what speaks for a candidate, the most first.
type Source int

const (
	// Stated is the value at the call's KeyAt.
	Stated Source = iota
	// Named values are called as the object's own key would be, or are in an address of such an object.
	Named
	// Referring values are called as some object's key would be.
	Referring
	// Unrelated values have any other name.
	Unrelated
	// OfJob values seem to be the key of the job, and not of what it makes.
	OfJob
	// Sent values were in the request.
	Sent
	// Listed values are those of a new element of the list.
	Listed
)

// maxDepth bounds how far down a document a key is looked for.
const maxDepth = 5

var (
	keyName     = lazy.Regexp(`(^|_)(ids?|[ug]?uid|sid|pk|identifier|key|slug|number|ref|reference|handle|name)$|id$`)
	ownKeyName  = lazy.Regexp(`^(id|[ug]?uid|sid|pk|identifier|key)$`)
	wrapperName = lazy.Regexp(`^(data|result|response|item|entity|object|resource|target|record|id)?s?$`)
	jobName     = lazy.Regexp(`(^|_)(job|task|operation|action|request|batch|trace|correlation)s?(_|id$|$)`)
	remarkName  = lazy.Regexp(`(^|_)(status|state|status_code|message|msg|description|errors?|warnings?|type|kind|method|count|total|at|time|date|timestamp)$`)
	// A dot segment or white space would make another path of it, or is prose.
	keyText = lazy.Regexp(`^[\pL\pN_@~+=-][\pL\pN_@~+=.:|-]*$`)

	waitingWords = []string{"queued", "pending", "accepted", "scheduled", "submitted", "started", "running", "inprogress", "processing"}
)

// Located returns the key in a Location header that is the address of such an object. That is the server's own word.
func (r *Receipt) Located() any {
	location := headerAddress(r.response, "Location")
	// The end of /jobs/7 fits /{id}, and that of /jobs/things/7 fits /things/{id}.
	if location == nil || r.monitor != nil || jobPath().MatchString(location.Path) && !jobPath().MatchString(r.resource.Read.Path) {
		return nil
	}
	return AddressIn(r.resource, location.EscapedPath())[r.call.FindsKey]
}

// IsAtWork reports whether the answer seems to be about work that the server has taken on, and not about the object.
func (r *Receipt) IsAtWork() bool {
	if r.response.Status == http.StatusAccepted || r.call.Job != nil || r.monitor != nil {
		return true
	}
	_, status := jobIn(r.body)
	return r.response.Status != http.StatusCreated && (status == false || slices.Contains(waitingWords, simplify(value.Text(status))))
}

// SaysCreated reports whether the answer's status says that it is about something new.
func (r *Receipt) SaysCreated() bool { return r.response.Status == http.StatusCreated }

// Candidates returns what the answer to a create, and its job, hold that may be the key, the likeliest first.
func (r *Receipt) Candidates() []Candidate {
	resource, key := r.resource, r.call.FindsKey
	found := candidatesIn(resource, key, r.body, r.IsAtWork() && (r.call.Job == nil || r.call.Job.At == ""))
	for i, one := range found {
		if one.Place == r.call.KeyAt && one.Place != "" {
			found[i].Source = Stated
		}
	}
	for _, one := range candidatesIn(resource, key, r.job, true) {
		found = append(found, Candidate{Key: one.Key, Source: one.Source})
	}
	if location := headerAddress(r.response, "Location"); location != nil && r.monitor == nil {
		source := Named
		if r.IsAtWork() || jobPath().MatchString(location.Path) {
			source = OfJob
		}
		last, _ := url.PathUnescape(path.Base(location.EscapedPath()))
		texts := []string{last}
		if strings.HasPrefix(r.response.URL.Path+"/", strings.TrimSuffix(location.Path, "/")+"/") {
			texts = nil
		}
		for _, param := range resource.Read.Params {
			if param.From == key {
				texts = append(texts, location.Query().Get(param.Name))
			}
		}
		for _, text := range texts {
			if v, ok := AsKey(resource, key, text); ok {
				found = append(found, Candidate{Key: v, Source: source})
			}
		}
	}
	// A poll may have led to the object itself.
	if told := r.Values[key]; !value.IsEmpty(told) && !slices.ContainsFunc(found, func(one Candidate) bool { return value.Equal(one.Key, told) }) {
		found = append(found, Candidate{Key: told, Source: Referring})
	}
	slices.SortStableFunc(found, func(a, b Candidate) int { return cmp.Compare(a.Source, b.Source) })
	return found
}

// CandidatesIn returns the values in an object's document that may be its key, the likeliest first.
func CandidatesIn(r *api.Resource, key string, document any) []Candidate {
	found := candidatesIn(r, key, document, false)
	slices.SortStableFunc(found, func(a, b Candidate) int { return cmp.Compare(a.Source, b.Source) })
	return found
}

// longestKey is no part of keyText, where a count would take several milliseconds to compile.
const longestKey = 200

// AsKey reads a text as a value of the key, if one segment of a path could hold it.
func AsKey(r *api.Resource, key, text string) (any, bool) {
	if utf8.RuneCountInString(text) > longestKey || !keyText().MatchString(text) {
		return nil, false
	}
	return wire.FromText(api.Find(r.Attributes, key), text)
}

func candidatesIn(r *api.Resource, key string, document any, isJob bool) []Candidate {
	var found []Candidate
	hidden := wire.SecretFields(r.Attributes)
	var visit func(v any, place, names []string)
	visit = func(v any, place, names []string) {
		if len(place) > maxDepth {
			return
		}
		switch v := v.(type) {
		case nil, bool:
		case []any:
			// Among several, none has the answer's word.
			first := len(found)
			for i, element := range v[:min(len(v), 3)] {
				visit(element, append(slices.Clip(place), strconv.Itoa(i)), names)
			}
			for i := first; i < len(found) && len(v) > 1; i++ {
				found[i].Source = max(found[i].Source, Referring)
			}
		case value.Object:
			for _, name := range value.Names(v) {
				// A secret must not get into an address, which servers log.
				if !secret.IsName(name) && !slices.Contains(hidden, name) {
					visit(v[name], append(slices.Clip(place), value.Place(name)), append(slices.Clip(names), secret.Words(name)))
				}
			}
		default:
			if one, ok := candidateOf(r, key, value.Text(v), names, isJob); ok {
				one.Place = strings.Join(place, "/")
				found = append(found, one)
			}
		}
	}
	visit(document, nil, nil)
	return found
}

// candidateOf weighs a value by the names of the properties that lead to it.
func candidateOf(r *api.Resource, key, text string, names []string, isJob bool) (Candidate, bool) {
	name, holder := "", ""
	if len(names) > 0 {
		name = names[len(names)-1]
	}
	if len(names) > 1 {
		holder = names[len(names)-2]
	}
	noun := r.Name[strings.LastIndex(r.Name, "_")+1:]
	isOwn := func(name string) bool {
		return name == r.Name || strings.TrimSuffix(name, "s") == noun || wrapperName().MatchString(name)
	}
	if address, err := url.Parse(text); err == nil && strings.Contains(text, "/") {
		v, source := AddressIn(r, address.EscapedPath())[key], Referring
		if isOwn(holder) && !isJob {
			source = Named
		}
		return Candidate{Key: v, Source: source}, v != nil
	}

	v, ok := AsKey(r, key, text)
	subject, isID := strings.CutSuffix(simplify(name), "id")
	isKey := ownKeyName().MatchString(name) || name == key || name == ""
	namesJob := func(name string) bool { return jobName().MatchString(name) && !jobName().MatchString(noun) }
	source := Unrelated
	switch {
	case remarkName().MatchString(name), isOneOf(text, doneWords), isOneOf(text, waitingWords):
		ok = false
	case namesJob(name), isKey && namesJob(holder), isKey && isJob && (holder == "" || holder == "data"):
		source = OfJob
	case isKey && isOwn(holder), isID && isOwn(subject) && (isOwn(holder) || namesJob(holder)):
		source = Named
	case keyName().MatchString(name):
		source = Referring
	}
	return Candidate{Key: v, Source: source}, ok
}
