package reconcile

import (
	"cmp"
	"maps"
	"slices"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// unmatched marks an element that has no partner.
const unmatched = -1

// fewShapes is the number of shapes up to which each is looked for in the whole list.
const fewShapes = 4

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
	return match(list, left, right, value.IsKnown)
}

// matchAnswer also pairs what is left by likeness, since a server may rewrite any part of an element.
func matchAnswer(list *api.Attribute, left, right []any) *matching {
	m := match(list, left, right, func(any) bool { return true })
	m.byLikeness()
	return m
}

func match(list *api.Attribute, left, right []any, hasContent func(any) bool) *matching {
	m := newMatching(list, left, right)
	if len(left) == 0 || len(right) == 0 {
		return m
	}
	m.byKey(verbatim, true)
	m.byEquality()
	m.byContent(verbatim, hasContent)
	m.byContent(value.Canonical, hasContent)
	m.byKey(verbatim, false)
	m.byKey(value.Canonical, false)
	return m
}

// lonely and free return the indexes of the elements with no partner, on the left and on the right.
func (m *matching) lonely() []int {
	return indexesWhere(len(m.left), func(i int) bool { return m.partner[i] == unmatched })
}

func (m *matching) free() []int {
	return indexesWhere(len(m.right), func(j int) bool { return !m.taken[j] })
}

func indexesWhere(length int, wanted func(int) bool) []int {
	var indexes []int
	for i := range length {
		if wanted(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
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

// pair joins elements on the left to those of the candidates on the right that are free and have the same label.
func (m *matching) pair(indexes, candidates []int, label func(any) string) {
	if len(indexes) == 0 || len(candidates) == 0 {
		return
	}
	free := map[string][]int{}
	for _, j := range candidates {
		if !m.taken[j] {
			text := label(m.right[j])
			free[text] = append(free[text], j)
		}
	}
	for _, i := range indexes {
		text := label(m.left[i])
		if alike := free[text]; len(alike) > 0 {
			m.partner[i], m.taken[alike[0]], free[text] = alike[0], true, alike[1:]
		}
	}
}

// byEquality goes before byContent, for which an empty field is the same as one that is not set.
func (m *matching) byEquality() {
	known := slices.DeleteFunc(m.lonely(), func(i int) bool { return !value.IsKnown(m.left[i]) })
	m.pair(known, m.free(), func(v any) string { return value.JSON(value.WithoutNulls(v)) })
}

func (m *matching) byContent(spell func(string) string, eligible func(any) bool) {
	element := part(m.list, "")
	groups, shapes := map[string][]int{}, map[string]shape{}
	for _, i := range m.lonely() {
		if eligible(m.left[i]) {
			s := shapeOf(element, m.left[i])
			name := s.String()
			groups[name], shapes[name] = append(groups[name], i), s
		}
	}
	free := m.free()
	candidates := func([]int) []int { return free }
	if len(groups) > fewShapes {
		candidates = m.sharingAField(spell)
	}
	// The elements that say most go first, so that a vaguer one cannot take their partner.
	mostFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(groups), mostFirst) {
		m.pair(groups[name], candidates(groups[name]), func(v any) string { return signature(element, v, shapes[name], spell) })
	}
}

// sharingAField returns a way to narrow the search for some objects: their partners have the rarest of their scalar fields.
func (m *matching) sharingAField(spell func(string) string) func(indexes []int) []int {
	element := part(m.list, "")
	labels := func(v any) []string {
		var labels []string
		for name, nested := range shapeOf(element, v) {
			if field := part(element, name); element.Type == api.Object && nested == nil && !wire.IsZero(field, value.Fields(v)[name]) {
				labels = append(labels, name+signature(field, value.Fields(v)[name], nil, spell))
			}
		}
		return labels
	}
	index := map[string][]int{"": m.free()}
	for _, j := range index[""] {
		for _, label := range labels(m.right[j]) {
			index[label] = append(index[label], j)
		}
	}
	return func(indexes []int) []int {
		var candidates []int
		seen := texts{}
		for _, i := range indexes {
			if rarest := rarest(index, append(labels(m.left[i]), "")); !seen[rarest] {
				seen[rarest], candidates = true, append(candidates, index[rarest]...)
			}
		}
		slices.Sort(candidates)
		return slices.Compact(candidates)
	}
}

func rarest(index map[string][]int, labels []string) string {
	return slices.MinFunc(labels, func(x, y string) int { return cmp.Or(cmp.Compare(len(index[x]), len(index[y])), cmp.Compare(x, y)) })
}

// byKey pairs by the key's spelling. With onlyUnique it passes over a key that several elements have, for their content to decide.
func (m *matching) byKey(spell func(string) string, onlyUnique bool) {
	key := keyOf(m.list)
	if key == "" {
		return
	}
	label := func(v any) string { return spell(value.Text(value.Fields(v)[key])) }
	keyed := slices.DeleteFunc(m.lonely(), func(i int) bool { return !hasKey(m.left[i], key) })
	if onlyUnique {
		for _, side := range [][]any{m.left, m.right} {
			count := make(map[string]int, len(side))
			for _, v := range side {
				count[label(v)]++
			}
			keyed = slices.DeleteFunc(keyed, func(i int) bool { return count[label(m.left[i])] > 1 })
		}
	}
	m.pair(keyed, m.free(), label)
}

func hasKey(element any, key string) bool {
	name := value.Fields(element)[key]
	return !value.IsEmpty(name) && value.IsKnown(name)
}

// keyOf names the field that tells a list's objects apart, if any does. What the server assigns is no key.
func keyOf(list *api.Attribute) string {
	if !list.HoldsObjects() {
		return ""
	}
	for _, name := range []string{list.Key, "name", "key"} {
		field := api.Find(list.Elem.Attributes, name)
		if field != nil && !field.Has(api.NeverRead) && (field.IsInput() || name == list.Key && !list.IsInput()) {
			return name
		}
	}
	return ""
}

// sameKey reports whether two elements have a key, and the same one in some form.
func sameKey(list *api.Attribute, sent, answer any) bool {
	key := keyOf(list)
	return hasKey(sent, key) && hasKey(answer, key) && holds(part(list.Elem, key), value.Fields(sent)[key], value.Fields(answer)[key])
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
