package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-template/internal/runtime/lazy"
)

const (
	// Mask stands for a secret in a log, an error or an output.
	Mask = "***"
	// Cut stands for a write-only value in an output.
	Cut = "(write-only)"
)

const (
	// wordLength is the length of the start by which a form is looked up.
	wordLength = 4
	// DistinctLength is the least length of a secret that is hidden even inside a word.
	// To do that for a shorter one would shred the text, and give the secret away too.
	DistinctLength = 6
)

// Set is a growing set of values to hide. The cost of redacting depends on the text, not on their number.
type Set struct {
	mutex sync.RWMutex
	given map[string]bool
	// spared are the values that Add passes over.
	spared sync.Map
	// forms tells of each way to write a secret whether it could be ordinary words.
	forms map[string]bool
	// lengths maps the first bytes of forms to the lengths of those forms, in order.
	lengths map[string][]int
	// starts has the first byte of each form.
	starts [256]bool
}

// Add names further secrets.
func (s *Set) Add(values ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.given == nil {
		s.given, s.forms, s.lengths = map[string]bool{}, map[string]bool{}, map[string][]int{}
	}
	for _, value := range values {
		if _, isSpared := s.spared.Load(value); isSpared || s.given[value] || strings.TrimSpace(value) == "" || strings.Trim(value, "*") == "" {
			continue
		}
		s.given[value] = true
		common := IsCommon(value)
		for _, form := range formsOf(value) {
			s.forms[form], s.starts[form[0]] = common, true
			start := form[:min(len(form), wordLength)]
			if at, found := slices.BinarySearch(s.lengths[start], len(form)); !found {
				s.lengths[start] = slices.Insert(s.lengths[start], at, len(form))
			}
		}
	}
}

// Spare names a value that was made up, and so is no secret wherever it is sent. One that is a secret already stays one.
func (s *Set) Spare(value string) { s.spared.Store(value, true) }

// Has reports whether the value is a secret, however short.
func (s *Set) Has(value string) bool {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return s.given[value]
}

// Redact hides every secret in someone else's words, in plain or encoded form.
func (s *Set) Redact(text string) string { return s.Replace(text, Mask) }

// Replace is Redact with a mark of the caller's.
func (s *Set) Replace(text, mark string) string {
	return s.ReplaceFunc(text, func(string) string { return mark })
}

// ReplaceFunc is Redact with a mark for each piece of the text that it cuts out.
func (s *Set) ReplaceFunc(text string, mark func(piece string) string) string {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return replaceFunc(text, s.find(text, true, maxDecodings), mark)
}

// RedactDistinct is for the provider's own words. It spares the secrets that a sentence could hold by chance.
func (s *Set) RedactDistinct(text string) string { return s.ReplaceDistinct(text, Mask) }

// ReplaceDistinct is RedactDistinct with a mark of the caller's.
func (s *Set) ReplaceDistinct(text, mark string) string {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	return replace(text, s.find(text, false, maxDecodings), mark)
}

var commonText = lazy.Regexp(`^[A-Za-z]{1,15}([ _][A-Za-z]{1,15}){0,2}$`)

// IsCommon reports whether a text could be part of any sentence: it is short, or a word or a few.
func IsCommon(text string) bool {
	return len(text) < DistinctLength || commonText().MatchString(text)
}

// span is a part of a text, in bytes.
type span struct{ from, to int }

func replace(text string, spans []span, mark string) string {
	return replaceFunc(text, spans, func(string) string { return mark })
}

// replaceFunc puts one mark in the place of each run of spans, which may overlap.
func replaceFunc(text string, spans []span, mark func(piece string) string) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var replaced strings.Builder
	done := 0
	for len(spans) > 0 {
		run := spans[0]
		for spans = spans[1:]; len(spans) > 0 && spans[0].from < run.to; spans = spans[1:] {
			run.to = max(run.to, spans[0].to)
		}
		replaced.WriteString(text[done:run.from] + mark(text[run.from:run.to]))
		done = run.to
	}
	return replaced.String() + text[done:]
}

// find looks in the text, and in what each encoding makes of it, since servers put one on top of another.
func (s *Set) find(text string, common bool, decodings int) []span {
	if len(s.forms) == 0 {
		return nil
	}
	var found []span
	for at := range len(text) {
		if length := s.longestAt(text, at, common); length > 0 {
			found = append(found, span{at, at + length})
		}
	}
	if decodings > 0 {
		for _, view := range viewsOf(text) {
			for _, inner := range s.find(view.text, common, decodings-1) {
				found = append(found, view.source(inner))
			}
		}
	}
	return found
}

// longestAt gives the length of the longest secret that starts at a position, or 0.
func (s *Set) longestAt(text string, at int, common bool) int {
	if !s.starts[text[at]] {
		return 0
	}
	rest := text[at:]
	for start := min(len(rest), wordLength); start > 0; start-- {
		for _, length := range slices.Backward(s.lengths[rest[:start]]) {
			if length > len(rest) {
				continue
			}
			isCommon, isForm := s.forms[rest[:length]]
			if isForm && (common || !isCommon) && (standsOut(rest[:length]) || !isWordByte(text, at-1) && !isWordByte(text, at+length)) {
				return length
			}
		}
	}
	return 0
}

// standsOut reports whether a form is too long, or too odd, to be part of a word or a number.
func standsOut(form string) bool {
	const digits = "0123456789"
	return len(form) >= DistinctLength || len(form) >= 3 && strings.ContainsAny(form, digits) && strings.Trim(form, digits) != ""
}

func isWordByte(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	b := text[at]
	return b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}
