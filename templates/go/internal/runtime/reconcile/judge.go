package reconcile

import (
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// Verdict is what a server made of a value, from best to worst.
type Verdict int

const (
	// Applied values came back as sent, or in another spelling.
	Applied Verdict = iota
	// Rewritten values came back as something else, or not at all. They are taken as applied, with a warning.
	Rewritten
	// NotApplied values were ignored or overruled.
	NotApplied
)

// judge compares one attribute's answer with what was sent.
type judge struct {
	// addedBefore holds what the server is known to put in by itself, and added what it put in this time.
	addedBefore map[string]bool
	added       []string
	// unrecorded is set when the previous value is the server's own and not the user's.
	unrecorded bool
	imported   bool
}

func (j *judge) value(a *api.Attribute, sent, answer, previous any) Verdict {
	_, answer = opened(a, answer)
	_, previous = opened(a, previous)
	a, sent = opened(a, sent)
	if value.IsZero(sent) && value.IsZero(answer) || value.IsMask(answer) || a.Has(api.Sensitive) && value.IsEmpty(answer) {
		return Applied
	}
	switch sent := sent.(type) {
	case []any:
		return j.elements(a, sent, value.Elements(answer), value.Elements(previous))
	case value.Object:
		return j.fields(a, sent, value.Fields(answer), value.Fields(previous))
	case string:
		return j.text(a, sent, answer, previous)
	}
	if value.Text(sent) == value.Text(answer) {
		return Applied
	}
	return NotApplied
}

// field judges a value that the answer may not mention at all.
func (j *judge) field(a *api.Attribute, sent any, answers value.Object, name string, previous any) Verdict {
	answer, present := answers[name]
	switch {
	case present:
		return j.value(a, sent, answer, previous)
	case value.IsZero(sent) || a.HoldsSecret():
		return Applied
	}
	return Rewritten
}

func (j *judge) text(a *api.Attribute, sent string, answer, previous any) Verdict {
	got := value.Text(answer)
	switch {
	case sameText(a, sent, got) || value.SameSpelling(sent, got) || sameNumber(sent, got):
		return Applied
	case inEnum(a, got):
		return NotApplied
	case len(a.Enum) > 0 && got != "":
		// The server has a word of its own for this, which says nothing of what it stored.
		return Applied
	case previous == nil || !value.SameSpelling(previous, got):
		return Rewritten
	case j.imported && sent != "" && got != "" && (strings.Contains(got, sent) || strings.Contains(sent, got)):
		// An import finds the server's form of the value, such as a name with its domain.
		return Rewritten
	}
	return NotApplied
}

func inEnum(a *api.Attribute, text string) bool {
	return slices.ContainsFunc(a.Enum, func(allowed string) bool { return value.SameSpelling(allowed, text) })
}

func sameNumber(x, y string) bool {
	p, okP := value.Number(x)
	q, okQ := value.Number(y)
	return okP && okQ && p == q
}

func (j *judge) fields(a *api.Attribute, sent, answer, previous value.Object) Verdict {
	verdict := Applied
	for name, field := range sent {
		declared := part(a, name)
		_, present := answer[name]
		switch {
		case declared == nil || field == nil:
		case a.Type == api.Object && (declared.Has(api.NeverRead) || !declared.IsInput()):
		case a.Type == api.Object:
			verdict = max(verdict, j.field(declared, field, answer, name, previous[name]))
		case present:
			verdict = max(verdict, j.value(declared, field, answer[name], previous[name]))
		}
	}
	if a.Type != api.Object {
		for key, entry := range answer {
			if _, wanted := sent[key]; !wanted && !value.IsEmpty(entry) {
				_, wasThere := previous[key]
				verdict = max(verdict, j.extra("key "+key, wasThere))
			}
		}
	}
	return verdict
}

func (j *judge) elements(a *api.Attribute, sent, answer, previous []any) Verdict {
	element := part(a, "")
	got, was := matchAnswer(a, sent, answer), matchStrictly(a, sent, previous)
	// An element that the user took out must not pass for the new spelling of one that they put in.
	removed := was.spare()
	within := shapeOf(a, sent)
	if len(sent) == 0 {
		within = shapeOf(a, previous)
	}
	label := func(v any) string { return signature(element, v, within, true) }
	wasThere := map[string]bool{}
	for _, v := range removed {
		wasThere[label(v)] = true
	}

	verdict := Applied
	if a.Has(api.Ordered) && !slices.IsSorted(got.partner) {
		verdict = NotApplied
	}
	for i, v := range sent {
		if got.partner[i] == unmatched {
			return NotApplied
		}
		before := was.of(i)
		if before == nil && len(wasThere) > 0 && wasThere[label(got.of(i))] {
			before = got.of(i)
		}
		verdict = max(verdict, j.value(element, v, got.of(i), before))
	}
	for _, v := range got.spare() {
		verdict = max(verdict, j.extra("element "+signature(element, v, shapeOf(element, v), true), wasThere[label(v)]))
	}
	return verdict
}

// extra judges an element or key that was not sent. One that the user removed
// is no spelling: it may be an address on an allow list.
func (j *judge) extra(label string, wasThere bool) Verdict {
	sum := hash(label)
	if wasThere && !j.addedBefore[sum] && !j.unrecorded {
		return NotApplied
	}
	j.added = append(j.added, sum)
	if wasThere && j.unrecorded {
		return Rewritten
	}
	return Applied
}
