package recording

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// passingRefusals are those of a challenge, of a token that has run out, and of a rate limit.
var passingRefusals = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}

// Recorder notes the exchanges of one test. They stay in memory until Finish has taken the secrets out.
type Recorder struct {
	*declared
	step  func() string
	start time.Time

	mutex     sync.Mutex
	exchanges []*Exchange
	secrets   *secrets
}

// NewRecorder takes a function that names the test's present step.
func NewRecorder(provider *api.Provider, step func() string) *Recorder {
	d := declaredIn(provider)
	return &Recorder{declared: d, step: step, start: time.Now(), secrets: newSecrets(d)}
}

// AddSecrets names values that are secret wherever they stand.
func (r *Recorder) AddSecrets(values ...string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.secrets.addGiven(values...)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// Wrap records what goes through a round tripper.
func (r *Recorder) Wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		request = request.Clone(request.Context())
		sent, err := drain(&request.Body)
		if err != nil {
			return nil, err
		}
		response, err := next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		answered, err := drain(&response.Body)
		if err != nil {
			return nil, err
		}
		e := &Exchange{turnOf(request.Context(), r.step()), writes(request), r.requestOf(request, sent), responseOf(response, answered)}

		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.secrets.learnCredentials(request, response)
		r.secrets.learn(e)
		if request.Context().Value(offRecordKey{}) == nil && !isLogin(e.Request) {
			r.add(e)
		}
		return response, nil
	})
}

// isLogin recognises OAuth's requests, which a recording leaves out.
func isLogin(request Request) bool {
	return value.Elements(value.Fields(request.Body)["grant_type"]) != nil || strings.Contains(request.URL, "/.well-known/openid-configuration")
}

// add leaves out what a replay has no use for: a refusal that was tried again, and a read that told nothing new.
func (r *Recorder) add(e *Exchange) {
	request, isAfterWrite := value.JSON(e.Request), false
	for i, earlier := range slices.Backward(r.exchanges) {
		if earlier.Request.URL != e.Request.URL || value.JSON(earlier.Request) != request {
			isAfterWrite = isAfterWrite || earlier.Writes && (earlier.Turn == e.Turn || e.Applying == "")
			continue
		}
		follows := earlier.Turn == e.Turn && !isAfterWrite
		if follows && slices.Contains(passingRefusals, earlier.Response.Status) {
			r.exchanges = slices.Delete(r.exchanges, i, i+1)
		} else if !e.Writes && (follows || e.Applying == "") && value.JSON(earlier.Response) == value.JSON(e.Response) {
			return
		}
		break
	}
	r.exchanges = append(r.exchanges, e)
}

// Mark returns a function that takes back what has been recorded since.
func (r *Recorder) Mark() (takeBack func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	before := slices.Clone(r.exchanges)
	return func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.exchanges = before
	}
}

// Finish adds the exchanges to the head of a recording, and replaces what is secret or volatile in both.
func (r *Recorder) Finish(head Recording, run Run) *Recording {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	head.Version, head.Exchanges = formatVersion, r.exchanges
	hidden := head.rewritten(r.secrets.hiding(run.Config))
	return hidden.rewritten(newSteadying(r.declared, run, r.start, hidden.Exchanges))
}

func (r *Recording) rewritten(w rewriting) *Recording {
	next := *r
	next.Settings, next.NoBystander, next.Exchanges = map[string]string{}, w.text(r.NoBystander), nil
	for _, e := range r.Exchanges {
		next.Exchanges = append(next.Exchanges, &Exchange{e.Turn, e.Writes, w.request(e.Request), w.response(e.Response)})
	}
	for name, text := range r.Settings {
		next.Settings[name] = w.text(text)
	}
	return &next
}
