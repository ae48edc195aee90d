package reconcile

import (
	"cmp"
	"maps"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// unmatched marks an element that has no partner.
const unmatched = -1

// maxGuesses bounds the pairs that are tried one by one, so that a long list never takes quadratic time.
const maxGuesses = 40_000

// matching pairs the elements of two lists by content and by key, never by position.
type matching struct {
	list        *api.Attribute
	left, right []any
	// partner holds, for each element on the left, its index on the right.
	partner []int
	taken   []bool
}

func newMatching(list *api.Attribute, left, right []any) *matching {
	partner := make([]int, len(left))
	for i := range partner {
		partner[i] = unmatched
	}
	return &matching{list, left, right, partner, make([]bool, len(right))}
}

// matchStrictly pairs only what is surely the same element. One that is not wholly known pairs by its key alone.
func matchStrictly(list *api.Attribute, left, right []any) *matching {
	m := newMatching(list, left, right)
	m.byEquality()
	m.byContent(false, value.IsKnown)
	m.byContent(true, value.IsKnown)
	m.byKey()
	return m
}

// matchAnswer also pairs what is left by likeness, since a server may rewrite any part of an element.
func matchAnswer(list *api.Attribute, left, right []any) *matching {
	m := newMatching(list, left, right)
	all := func(any) bool { return true }
	m.byEquality()
	m.byContent(false, all)
	m.byContent(true, all)
	m.byKey()
	m.byLikeness()
	return m
}

// of returns the partner of an element on the left, or nil.
func (m *matching) of(i int) any {
	if m.partner[i] == unmatched {
		return nil
	}
	return m.right[m.partner[i]]
}

// spare returns the elements on the right that have no partner.
func (m *matching) spare() []any {
	var spare []any
	for j, element := range m.right {
		if !m.taken[j] {
			spare = append(spare, element)
		}
	}
	return spare
}

// pair joins the given elements on the left to free ones on the right that have the same label.
func (m *matching) pair(indexes []int, label func(any) string) {
	free := map[string][]int{}
	for j, element := range m.right {
		if !m.taken[j] {
			text := label(element)
			free[text] = append(free[text], j)
		}
	}
	for _, i := range indexes {
		text := label(m.left[i])
		if candidates := free[text]; len(candidates) > 0 {
			m.partner[i], m.taken[candidates[0]], free[text] = candidates[0], true, candidates[1:]
		}
	}
}

// byEquality goes first, because by content an empty field is the same as one that is not set.
func (m *matching) byEquality() {
	var indexes []int
	for i, v := range m.left {
		if value.IsKnown(v) {
			indexes = append(indexes, i)
		}
	}
	m.pair(indexes, func(v any) string { return value.JSON(withoutNulls(v)) })
}

func withoutNulls(v any) any {
	switch v := v.(type) {
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = withoutNulls(element)
		}
		return elements
	case value.Object:
		fields := value.Object{}
		for name, field := range v {
			if field != nil {
				fields[name] = withoutNulls(field)
			}
		}
		return fields
	}
	return v
}

func (m *matching) byContent(fold bool, eligible func(any) bool) {
	element := part(m.list, "")
	groups, shapes := map[string][]int{}, map[string]shape{}
	for i, v := range m.left {
		if m.partner[i] == unmatched && eligible(v) {
			s := shapeOf(element, v)
			name := s.String()
			groups[name], shapes[name] = append(groups[name], i), s
		}
	}
	// The elements that say most go first, so that a vaguer one cannot take their partner.
	mostFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(groups), mostFirst) {
		m.pair(groups[name], func(v any) string { return signature(element, v, shapes[name], fold) })
	}
}

func (m *matching) byKey() {
	key := keyOf(m.list)
	var indexes []int
	for i, v := range m.left {
		if name := value.Fields(v)[key]; m.partner[i] == unmatched && !value.IsEmpty(name) && value.IsKnown(name) {
			indexes = append(indexes, i)
		}
	}
	if len(indexes) > 0 {
		m.pair(indexes, func(v any) string { return value.Fold(value.Text(value.Fields(v)[key])) })
	}
}

// keyOf names the field that tells a list's objects apart, if any does.
func keyOf(list *api.Attribute) string {
	if list.Key != "" || !list.HoldsObjects() {
		return list.Key
	}
	for _, name := range []string{"name", "key"} {
		if field := api.Find(list.Elem.Attributes, name); field != nil && field.IsInput() && !field.Has(api.NeverRead) {
			return name
		}
	}
	return ""
}

func (m *matching) byLikeness() {
	var lonely, free []int
	for i, j := range m.partner {
		if j == unmatched {
			lonely = append(lonely, i)
		}
	}
	for j, taken := range m.taken {
		if !taken {
			free = append(free, j)
		}
	}
	for _, i := range lonely {
		if len(free) == 0 {
			return
		}
		best, bestScore := 0, -1
		if len(lonely)*len(free) <= maxGuesses {
			for at, j := range free {
				if score := likeness(m.left[i], m.right[j]); score > bestScore {
					best, bestScore = at, score
				}
			}
		}
		m.partner[i], m.taken[free[best]] = free[best], true
		free[best] = free[0]
		free = free[1:]
	}
}

// likeness counts the characters with which two scalars start alike, over all the fields of an object.
func likeness(x, y any) int {
	if fields, ok := x.(value.Object); ok {
		score := 0
		for name, field := range fields {
			score += likeness(field, value.Fields(y)[name])
		}
		return score
	}
	if value.IsUnknown(x) {
		return 0
	}
	p, q := value.Text(x), value.Text(y)
	shared := 0
	for shared < min(len(p), len(q)) && p[shared] == q[shared] {
		shared++
	}
	return shared
}

// inOrderOf sorts a list like another, and puts the elements that only it has at the end.
func inOrderOf(list *api.Attribute, model, elements []any) []any {
	m := matchAnswer(list, model, elements)
	sorted := make([]any, 0, len(elements))
	for i, j := range m.partner {
		if j != unmatched {
			sorted = append(sorted, m.of(i))
		}
	}
	return append(sorted, m.spare()...)
}
