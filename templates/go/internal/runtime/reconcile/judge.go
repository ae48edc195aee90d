package reconcile

import (
	"net/netip"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Verdict is what a server made of a value, from best to worst.
type Verdict int

const (
	// Applied values came back as sent, or in another spelling.
	Applied Verdict = iota
	// Kept values came back with elements or keys that were there before Terraform first set them.
	// Nothing tells those from the ones that the server adds to every write.
	Kept
	// absent values did not come back at all. Outside this package they are NotApplied.
	absent
	// NotApplied values were ignored, dropped, cut short or overruled.
	NotApplied
)

var accessListName = lazy.Regexp(`allow|white_?list|trusted|permitted|authori[sz]ed|` +
	`(^|_)(admin|administrator|owner|member|user|collaborator|principal|group|team|role|permission|privilege|grant|scope|acl)(s|_ids|_names)$`)

// judge compares one attribute's answer with what was sent.
type judge struct {
	// addedBefore holds what the server is known to put in by itself, and added what it put in this time.
	addedBefore texts
	added       []string
	// replaced holds the strings that this write was to do away with. None passes for a new one's other form.
	replaced texts
	// unrecorded is set when the previous value is the server's own and not the user's.
	unrecorded bool
	// keepsKey is set when a key that the user took out is still there.
	keepsKey bool
}

// holds reports whether an answer has all of a value, in some spelling.
func holds(a *api.Attribute, v, answer any) bool {
	return (&judge{}).value(a, v, answer, nil) == Applied
}

func (j *judge) value(a *api.Attribute, sent, answer, previous any) Verdict {
	_, answer = opened(a, answer)
	_, previous = opened(a, previous)
	a, sent = opened(a, sent)
	if a.Has(api.Rewritten) || wire.IsZero(a, sent) && wire.IsZero(a, answer) || a.Has(api.Sensitive) && value.IsEmpty(answer) {
		return Applied
	}
	verdict := NotApplied
	shown, _ := answer.(string)
	switch sent := sent.(type) {
	case string:
		verdict = j.text(a, sent, value.Text(answer), previous)
	case []any:
		// A list of credentials is hidden whole.
		if masksWhole(a, shown) || answer == nil && holdsSecret(a, sent) {
			return Applied
		}
		verdict = j.elements(a, sent, value.Elements(answer), value.Elements(previous))
	case value.Object:
		if masksWhole(a, shown) {
			return Applied
		}
		verdict = j.fields(a, sent, value.Fields(answer), value.Fields(previous))
	default:
		if answer != nil && (masksWhole(a, shown) || respelled(a, value.Text(sent), value.Text(answer))) {
			return Applied
		}
	}
	if verdict == NotApplied && value.IsEmpty(answer) {
		return absent
	}
	return verdict
}

func (j *judge) text(a *api.Attribute, sent, answer string, previous any) Verdict {
	switch {
	case sameText(a, sent, answer):
		return Applied
	case a.Compare == api.SameMember, inEnum(a, answer) && inEnum(a, sent) && !strings.EqualFold(sent, answer):
		return NotApplied
	}
	if dynamic, given, ok := document(a, sent); ok {
		if _, got, ok := document(a, answer); ok {
			_, was, _ := document(a, previous)
			return j.value(dynamic, given, got, was)
		}
	}
	// A final dot marks a name in full, which the same name in short may well follow.
	isOld := j.replaced[answer] && !strings.HasSuffix(answer, ".")
	isOtherForm := otherForm(sent, answer)
	if a.Compare == api.SameName || a.FullName != "" {
		isOtherForm = namesSame(a, sent, answer)
	}
	if respelled(a, sent, answer) || standsFor(a, sent, answer) || !isOld && !inEnum(a, answer) && isOtherForm {
		return Applied
	}
	return NotApplied
}

func (j *judge) fields(a *api.Attribute, sent, answer, previous value.Object) Verdict {
	verdict := Applied
	for name, field := range sent {
		declared := inner(a, name)
		if declared == nil || field == nil || a.Type == api.Object && (declared.Has(api.NeverRead) || !declared.IsInput()) {
			continue
		}
		one := j.value(declared, field, answer[name], previous[name])
		if one == absent && a.Type != api.Object {
			one = NotApplied
		}
		verdict = max(verdict, one)
	}
	if a.Type == api.Object {
		return verdict
	}
	for key, entry := range answer {
		if sent[key] == nil && !value.IsZero(entry) {
			// A key that comes back with another value than the user's is the server's own.
			one := j.extra("key "+key, previous[key] != nil && (holds(inner(a, key), previous[key], entry) || spellsNull(entry)), false)
			verdict, j.keepsKey = max(verdict, one), j.keepsKey || one == NotApplied || one == Kept && secret.IsLabels(a.Name)
		}
	}
	return verdict
}

func (j *judge) elements(a *api.Attribute, sent, answer, previous []any) Verdict {
	element := inner(a, "")
	if len(answer) != len(sent) && !a.Has(api.Ordered) {
		sent = distinct(element, sent)
	}
	got, was := matchAnswer(a, sent, answer), matchStrictly(a, sent, previous)
	verdict := Applied
	if a.Has(api.Ordered) && !slices.IsSorted(got.partner) {
		verdict = NotApplied
	}
	for i, v := range sent {
		if got.partner[i] == unmatched {
			verdict = NotApplied
		} else {
			verdict = max(verdict, j.value(element, v, got.of(i), was.of(i)))
		}
	}

	// What the user took out is known by the same signs as what they left in.
	removed := matchAnswer(a, was.spare(), got.spare())
	wasThere := make([]bool, len(removed.right))
	for i, at := range removed.partner {
		if at != unmatched {
			wasThere[at] = sameKey(a, removed.left[i], removed.of(i)) || isAmong(element, removed.left[i], removed.of(i))
		}
	}
	for at, v := range removed.right {
		label := "element " + signature(element, v, shapeOf(element, v), value.Fold)
		verdict = max(verdict, j.extra(label, wasThere[at], wasThere[at] && givesAccess(a, v)))
	}
	return verdict
}

// isAmong reports whether an element that was removed is this one of the answer, whatever the server assigns to it.
func isAmong(element *api.Attribute, removed, answer any) bool {
	plain := *element
	plain.Is &^= api.Rewritten
	return (&judge{}).value(&plain, removed, answer, nil) <= absent && !value.IsEmpty(answer)
}

// givesAccess reports whether an element is too grave to pass for the server's own on a guess.
func givesAccess(list *api.Attribute, element any) bool {
	found := accessListName().MatchString(list.Name)
	value.Leaves(element, func(leaf any) {
		text, _ := leaf.(string)
		host, _, _ := strings.Cut(text, "/")
		_, err := netip.ParseAddr(host)
		found = found || err == nil || strings.Index(text, "@") > 0
	})
	return found
}

// distinct drops the repeats from a list, as a server that keeps a set does.
func distinct(element *api.Attribute, elements []any) []any {
	seen := texts{}
	return slices.DeleteFunc(slices.Clone(elements), func(v any) bool {
		text := signature(element, v, nil, value.Fold)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// extra judges an element or key that was not sent. One that the user removed
// is no addition: it may be an address on an allow list.
func (j *judge) extra(label string, wasThere, mustGo bool) Verdict {
	sum := hash(label)
	if wasThere && !j.addedBefore[sum] && (!j.unrecorded || mustGo) {
		return NotApplied
	}
	j.added = append(j.added, sum)
	if wasThere && j.unrecorded {
		return Kept
	}
	return Applied
}
