package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

const (
	// maxCandidates bounds the reads of one round, for the answer and again for the list.
	maxCandidates = 12
	// workLag is how long an object is looked for while the server may still be making it.
	workLag = 2 * time.Minute
	// uniqueLength is that of a key which no two things have by chance, as counted ones do.
	uniqueLength = 16
)

var (
	errNoKey       = errors.New("no value in the response identifies an object that could be confirmed as the new one")
	errSeveralKeys = errors.New("several objects match the request, and the provider cannot tell which is the new one")
	errOldKey      = errors.New("the response names an object that already existed")
)

// keySearch finds the key of a new object where the spec does not say what holds it.
// A wrong key would have a later destroy delete someone else's object, so every doubt ends in an error.
type keySearch struct {
	*Object
	key        string
	plan, sent value.Object
	receipt    *engine.Receipt

	// before is the whole list just before the create, if isListed, and after is the list in this round.
	before, after []any
	isListed      bool
	// free holds the values of the request under which a read found nothing before the create.
	free []any
}

// lead is a candidate with the object that is read under it.
type lead struct {
	engine.Candidate
	reading *engine.Reading
}

// startKeySearch notes what is there before a create. It returns nil if there is no key to look for.
func (o *Object) startKeySearch(ctx context.Context, call *api.Call, c *change) (*keySearch, func(), error) {
	if o.Resource.Read == nil || !slices.Contains(engine.MissingKeys(o.Resource, c.plan), call.FindsKey) {
		return nil, func() {}, nil
	}
	s := &keySearch{Object: o, key: call.FindsKey, plan: c.plan, sent: c.chosen}
	if _, locates := o.locating.Load(call); locates {
		return s, func() {}, nil
	}
	unlock, err := o.Engine.LockAlike(ctx, o.Resource, value.Fold(value.Text(s.sent[s.namingAttribute()])))
	if err != nil {
		return nil, nil, err
	}
	// Credentials that may create need not be allowed to list.
	s.before, err = o.Engine.Elements(ctx, o.Resource, c.plan)
	if s.isListed = err == nil; !s.isListed {
		for _, one := range s.sentCandidates() {
			if _, err := s.read(ctx, one.Key); errors.Is(err, engine.ErrGone) {
				s.free = append(s.free, one.Key)
			}
		}
	}
	return s, unlock, nil
}

// namingAttribute returns the name of the attribute that tells this object from those that are made beside it, if any.
func (s *keySearch) namingAttribute() string {
	for _, name := range namingAttributes {
		if a := s.attribute(name); a != nil && s.sent[name] != nil && !a.Has(api.Parent|api.Sensitive|api.Rewritten|api.UpdateOnly|api.NeverRead) {
			return name
		}
	}
	return ""
}

// sentCandidates returns the texts in the request that a path could take: the required ones, and names.
func (s *keySearch) sentCandidates() []engine.Candidate {
	var found []engine.Candidate
	for _, a := range api.InSchema(s.Resource.Attributes) {
		text, _ := s.sent[a.Name].(string)
		isLikely := (a.Has(api.Required) || slices.Contains(namingAttributes, a.Name)) && !a.Has(api.Parent|api.Sensitive)
		if key, ok := engine.AsKey(s.Resource, s.key, text); ok && isLikely && len(found) < 3 {
			found = append(found, engine.Candidate{Key: key, Source: engine.Sent})
		}
	}
	return found
}

// finish puts the confirmed key into the receipt, and takes any other out of it. With errOldKey the key is that object's.
func (s *keySearch) finish(ctx context.Context, call *api.Call, receipt *engine.Receipt, isPatient bool) error {
	s.receipt = receipt
	if key := receipt.Located(); key != nil {
		// A server that tells the address spares the next creates their lists.
		s.locating.Store(call, true)
		receipt.Values[s.key] = key
		return nil
	}
	found, err := s.await(ctx, isPatient)
	if found.Key == nil {
		delete(receipt.Values, s.key)
		return fmt.Errorf("%s %s succeeded, but the object's %s was not found: %w", call.Method, call.Path, s.key, err)
	}
	if err == nil {
		found.Key = s.ownKey(ctx, s.key, s.address(found.Key), found.reading)
		s.KeyPlace = s.placeOf(found.Key)
	}
	receipt.Values[s.key] = found.Key
	return err
}

// await looks again and again, since a new object may take a while to show.
func (s *keySearch) await(ctx context.Context, isPatient bool) (lead, error) {
	patience := max(engine.Lag(s.Resource), 2*appearLag)
	if s.receipt.IsAtWork() {
		patience = max(patience, workLag)
	}
	// An interrupt must not lose an object that one look would find.
	look, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerGrace)
	defer cancel()
	if ctx.Err() == nil {
		look = ctx
	}
	var pace engine.Pace
	for start := time.Now(); ; {
		found, err := s.round(look, time.Since(start) > appearLag)
		isSettled := err == nil || errors.Is(err, errSeveralKeys) || errors.Is(err, errOldKey) && time.Since(start) > appearLag
		if isSettled || !isPatient || time.Since(start) > patience || pace.Wait(ctx, 0) != nil {
			return found, err
		}
	}
}

// round reads under each candidate once. Until isLate, a candidate that finds nothing holds back the less likely ones.
func (s *keySearch) round(ctx context.Context, isLate bool) (lead, error) {
	if s.after = nil; s.isListed {
		s.after, _ = s.Engine.Elements(ctx, s.Resource, s.plan)
	}
	told := distinct(s.receipt.Candidates())
	fresh, matching := s.freshCandidates()
	var confirmed []lead
	var old lead
	isAwaited := false
	for _, one := range distinct(told[:min(len(told), maxCandidates)], s.sentCandidates(), fresh[:min(len(fresh), maxCandidates)]) {
		reading, err := s.read(ctx, one.Key)
		if err != nil {
			isAwaited = isAwaited || one.Source <= engine.Referring && len(confirmed) == 0
			continue
		}
		found := lead{one, reading}
		wasThere := s.isIn(s.before, found)
		isNew := !wasThere && s.isIn(s.after, found)
		switch {
		case wasThere:
			if old.Key == nil && s.isVouched(found) {
				old = found
			}
		case s.isVouched(found):
			return found, nil
		case s.confirms(found, isNew, matching) && (isNew || isLate || !isAwaited) &&
			!slices.ContainsFunc(confirmed, func(other lead) bool { return s.isSame(found, other) }):
			confirmed = append(confirmed, found)
		}
	}
	switch {
	case len(confirmed) > 1, len(confirmed) == 0 && matching > 1:
		return lead{}, errSeveralKeys
	case len(confirmed) == 1 && !s.isReadAnywhere(ctx):
		return confirmed[0], nil
	case old.Key != nil && !s.receipt.IsAtWork():
		return old, errOldKey
	}
	return lead{}, errNoKey
}

// isVouched reports whether the answer is about the object and calls this its key. The read then only has to resemble what was sent.
func (s *keySearch) isVouched(found lead) bool {
	attributes, values := s.Resource.Attributes, found.reading.Values
	if found.Source == engine.Stated {
		return resembles(attributes, s.sent, values)
	}
	if found.Source != engine.Named || s.receipt.IsAtWork() {
		return false
	}
	// The server may have changed a value, and said so in its answer.
	isAnswer := reconcile.Shown(attributes, s.receipt.Values, values).Matches()
	isEcho := reconcile.Shown(attributes, s.sent, s.receipt.Values).IsTelling()
	return (s.receipt.SaysCreated() || isEcho) && (isAnswer || resembles(attributes, s.sent, values))
}

// confirms reports whether a read, with what the lists show, proves a candidate that nothing vouches for.
func (s *keySearch) confirms(found lead, isNew bool, matching int) bool {
	attributes := s.Resource.Attributes
	shown := reconcile.Shown(attributes, s.sent, found.reading.Values)
	isOnlyNew := isNew && !shown.Differs && len(s.after) == len(s.before)+1
	switch found.Source {
	case engine.Listed:
		return shown.Matches() && isNew && matching <= 1
	case engine.Sent:
		return shown.Matches() && (isNew || slices.Contains(s.free, found.Key))
	case engine.OfJob:
		// A job's number may be that of an older object with the same values.
		isEcho := reconcile.Shown(attributes, s.sent, s.receipt.Values).Matches()
		return isOnlyNew || shown.Matches() && (isNew && matching <= 1 || !s.isListed && (isEcho || len(value.Text(found.Key)) >= uniqueLength))
	case engine.Unrelated:
		return isOnlyNew || shown.Matches()
	}
	return shown.Matches() || isNew && resembles(attributes, s.sent, found.reading.Values)
}

func (s *keySearch) address(key any) value.Object {
	var told value.Object
	if s.receipt != nil {
		told = s.keysOf(s.receipt.Values)
	}
	return value.Merge(s.complete(s.plan, told), value.Object{s.key: key})
}

func (s *keySearch) read(ctx context.Context, key any) (*engine.Reading, error) {
	reading, err := s.Engine.Read(ctx, s.Resource, s.address(key))
	if err == nil && !s.Engine.Exists(ctx, s.Resource, s.address(key), reading) {
		return nil, engine.ErrGone
	}
	return reading, err
}

// isReadAnywhere reports whether the server shows an object under a key that none has, so that a read proves no key.
func (s *keySearch) isReadAnywhere(ctx context.Context) bool {
	unused, _ := engine.AsKey(s.Resource, s.key, "2147483646")
	reading, err := s.Engine.Read(ctx, s.Resource, s.address(unused))
	return err == nil && reconcile.Shown(s.Resource.Attributes, s.sent, reading.Values).Matches()
}

// isSame reports whether two keys lead to one object, as its id and its slug may.
func (s *keySearch) isSame(a, b lead) bool {
	if ours, theirs := a.reading.Values[s.key], b.reading.Values[s.key]; ours != nil && theirs != nil {
		return value.Equal(ours, theirs)
	}
	holds := func(one lead, key any) bool { return len(s.placesOf(one.reading.Document, key)) > 0 }
	return holds(a, a.Key) && holds(a, b.Key) && holds(b, a.Key) && holds(b, b.Key) &&
		slices.Equal(s.placesOf(a.reading.Document, a.Key), s.placesOf(b.reading.Document, a.Key))
}

// distinct joins lists of candidates, and keeps the first of each value.
func distinct(lists ...[]engine.Candidate) []engine.Candidate {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(one engine.Candidate) bool {
		repeated := seen[value.Text(one.Key)]
		seen[value.Text(one.Key)] = true
		return repeated
	})
}

// placeOf returns the one place in the create's response that holds a key, unless that may be a job's by chance.
func (s *keySearch) placeOf(key any) string {
	holders := slices.DeleteFunc(s.receipt.Candidates(), func(one engine.Candidate) bool { return one.Place == "" || !value.Equal(one.Key, key) })
	if len(holders) != 1 || holders[0].Source == engine.OfJob {
		return ""
	}
	return holders[0].Place
}

// ownKey returns the key that an object shows if it is read under that too, and otherwise the one that it was read under.
// The field that is taken for a key that the spec does not place may be no key at all.
func (o *Object) ownKey(ctx context.Context, key string, at value.Object, reading *engine.Reading) any {
	shown := reading.Values[key]
	if value.IsEmpty(shown) || value.Equal(shown, at[key]) {
		return at[key]
	}
	if again, err := o.Engine.Read(ctx, o.Resource, value.Merge(at, value.Object{key: shown})); err != nil || !value.Equal(again.Values[key], shown) {
		return at[key]
	}
	return shown
}

// soughtKey names the key that a create looks for, if there is one.
func (o *Object) soughtKey() string {
	for _, call := range o.Resource.Create {
		if o.Resource.IsKey(call.FindsKey) {
			return call.FindsKey
		}
	}
	return ""
}

// refuseHiddenRename fails for a change to the input whose value turned out to be the key, since the object would be lost under the old one.
func (o *Object) refuseHiddenRename(c *change) error {
	key := o.attribute(o.soughtKey())
	if key == nil || !key.Has(api.Output) || !key.Has(api.NeverRead) {
		return nil
	}
	for _, name := range c.roots {
		if text, isText := c.prior[name].(string); isText && isAlike(text, c.prior[key.Name]) && !value.Equal(c.plan[name], text) {
			return &AttributeError{Path: name, Err: fmt.Errorf("%s seems to be the object's key, so a change would move the object. Nothing was changed.\n\n"+
				"Apply with -replace on this resource. The provider's maintainer can allow a rename with `key: %s` in tfsmith.yaml", name, o.attribute(name).CreatePlace())}
		}
	}
	return nil
}
