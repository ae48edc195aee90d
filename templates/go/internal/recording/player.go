package recording

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Player answers requests from a recording, in the place of the network.
type Player struct {
	*declared
	exchanges []*Exchange
	step      func() string

	mutex sync.Mutex
	// played holds the writes that have been made, and the reads that have been answered in their turn.
	played   map[*Exchange]bool
	bindings bindings
	fault    *Mismatch
}

// Mismatch is a request that the recording lacks, or a recorded write that was not made.
type Mismatch struct {
	Step, Request, Why string
}

func (m *Mismatch) Error() string {
	return fmt.Sprintf("the requests no longer match the recording: %s %s", m.Request, m.Why)
}

// NewPlayer takes a function that names the test's present step.
func NewPlayer(r *Recording, provider *api.Provider, step func() string) *Player {
	return &Player{declared: declaredIn(provider), exchanges: r.Exchanges, step: step, played: map[*Exchange]bool{}, bindings: bindings{}}
}

// Fault returns the first request that did not match, if there was one.
func (p *Player) Fault() *Mismatch {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.fault
}

// Fail notes a mismatch that the caller has found, and returns the first that there was.
func (p *Player) Fail(request, why string) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.fault = cmp.Or(p.fault, &Mismatch{p.step(), request, why})
	return p.fault
}

// Unplayed returns the first recorded write that was not made, if there is one.
func (p *Player) Unplayed() *Mismatch {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if at := slices.IndexFunc(p.exchanges, p.isDue); at >= 0 {
		return &Mismatch{p.exchanges[at].Step, p.exchanges[at].Request.String(), "was recorded, and is not made"}
	}
	return nil
}

func (p *Player) isDue(e *Exchange) bool { return e.Writes && !p.played[e] }

// RoundTrip never reaches the network.
func (p *Player) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := drain(&request.Body)
	if err != nil {
		return nil, err
	}
	turn, sent := turnOf(request.Context(), p.step()), p.requestOf(request, body)
	// The environment may hold the credentials that the recording was made with.
	if isLogin(sent) {
		return Response{http.StatusOK, Content{Body: value.Object{"access_token": "replayed", "token_type": "Bearer"}}}.answer(request), nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	find := p.read
	if writes(request) {
		find = p.write
	}
	e, err := find(turn, sent)
	if err != nil {
		p.fault = cmp.Or(p.fault, &Mismatch{turn.Step, p.bindings.hide(sent.String()), err.Error()})
		// The provider neither repeats a request that got this status, nor reads anything into it.
		return Response{http.StatusTeapot, Content{Body: value.Object{"message": "not in the recording"}}}.answer(request), nil
	}
	return p.filling().response(e.Response).answer(request), nil
}

// write holds a request to the next write of its turn.
func (p *Player) write(turn Turn, sent Request) (*Exchange, error) {
	at := slices.IndexFunc(p.exchanges, func(e *Exchange) bool { return p.isDue(e) && e.Turn == turn })
	if at < 0 {
		return nil, errors.New("is a write that it does not have")
	}
	e := p.exchanges[at]
	if err := p.bindings.match(p.declared, e.Request, sent); err != nil {
		return nil, err
	}
	p.played[e] = true
	return e, nil
}

// read answers a change's own reads in their order, since they may be polls. Any other gets the latest answer so far.
func (p *Player) read(turn Turn, sent Request) (*Exchange, error) {
	same := p.reads(sent)
	var own []*Exchange
	for _, e := range p.exchanges {
		if e.Turn != turn || turn.Applying == "" {
			continue
		}
		if p.isDue(e) {
			break
		}
		if e.Writes {
			own = nil
		} else if slices.Contains(same, e) {
			own = append(own, e)
		}
	}
	if len(own) > 0 {
		e := own[len(own)-1]
		if at := slices.IndexFunc(own, func(e *Exchange) bool { return !p.played[e] }); at >= 0 {
			e = own[at]
		}
		p.played[e] = true
		return e, nil
	}
	for _, e := range slices.Backward(p.past(turn)) {
		if slices.Contains(same, e) {
			return e, nil
		}
	}
	return nil, p.whyNoRead(turn, sent)
}

// past returns the exchanges before the first write that is due. Once Terraform has begun a step's changes, those of
// the other resources count as made, since they come in any order.
func (p *Player) past(turn Turn) []*Exchange {
	hasBegun := slices.ContainsFunc(p.exchanges, func(e *Exchange) bool { return e.Step == turn.Step && e.Applying != "" && e.Writes && p.played[e] })
	at := slices.IndexFunc(p.exchanges, func(e *Exchange) bool {
		return p.isDue(e) && (!hasBegun || e.Step != turn.Step || e.Applying == "" || e.Turn == turn)
	})
	if at < 0 {
		return p.exchanges
	}
	return p.exchanges[:at]
}

// reads returns the recorded reads that are the same request. One that fits as it stands goes before one that binds a stand-in.
func (p *Player) reads(sent Request) []*Exchange {
	var exact []*Exchange
	var loose bindings
	for _, e := range p.exchanges {
		trial := maps.Clone(p.bindings)
		switch {
		case e.Writes || trial.match(p.declared, e.Request, sent) != nil:
		case len(trial) == len(p.bindings):
			exact = append(exact, e)
		case loose == nil:
			loose = trial
		}
	}
	if len(exact) == 0 && loose != nil {
		p.bindings = loose
		return p.reads(sent)
	}
	return exact
}

func (p *Player) whyNoRead(turn Turn, sent Request) error {
	for _, e := range p.exchanges {
		if e.Turn == turn && turn.Applying != "" && !p.played[e] && (e.Writes || e.Request.Method == sent.Method) {
			return fmt.Errorf("is a read that it does not have; it goes on with %s", e.Request)
		}
	}
	return errors.New("is a read that it does not have")
}

// filling puts the test's own secrets back into an answer.
func (p *Player) filling() rewriting {
	return rewriting{leaf: func(_ place, v any) any {
		text := p.bindings.fill(value.Text(v))
		if text == value.Text(v) {
			return v
		} else if _, isNumber := v.(json.Number); isNumber {
			return numberOr(text)
		}
		return text
	}}
}
