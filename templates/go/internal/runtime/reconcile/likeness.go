package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

const (
	// maxRivals bounds the elements that are weighed as one's partner, so that a long list never takes quadratic time.
	maxRivals = 16
	// maxName bounds the strings that are taken apart as names.
	maxName = 256
)

// byLikeness pairs each element with the one that is most like it among those that share its rarest clue.
// Elements whose keys differ are never paired.
func (m *matching) byLikeness() {
	lonely, free := m.lonely(), m.free()
	if len(lonely) == 0 || len(free) == 0 {
		return
	}
	index := map[string][]int{"": free}
	for _, j := range free {
		for _, clue := range clues(nil, "", m.right[j], true) {
			index[clue] = append(index[clue], j)
		}
	}
	best := make(map[int]string, len(lonely))
	for _, i := range lonely {
		shared := slices.DeleteFunc(clues(nil, "", m.left[i], false), func(clue string) bool { return len(index[clue]) == 0 })
		if len(shared) > 0 {
			best[i] = rarest(index, shared)
		}
	}
	// The surest go first, and those with no clue take what is left.
	doubt := func(i int) int {
		if best[i] == "" {
			return len(free) + 1
		}
		return len(index[best[i]])
	}
	slices.SortStableFunc(lonely, func(x, y int) int { return cmp.Compare(doubt(x), doubt(y)) })
	for _, i := range lonely {
		index[best[i]] = m.takeLikest(i, index[best[i]])
	}
	for _, i := range m.lonely() {
		index[""] = m.takeLikest(i, index[""])
	}
}

// takeLikest pairs an element with one of the first candidates, and returns them less those in front that are taken.
func (m *matching) takeLikest(i int, candidates []int) []int {
	for len(candidates) > 0 && m.taken[candidates[0]] {
		candidates = candidates[1:]
	}
	key, best, bestScore := keyOf(m.list), unmatched, -1
	for _, j := range candidates[:min(len(candidates), maxRivals)] {
		if m.taken[j] {
			continue
		}
		if hasKey(m.left[i], key) && hasKey(m.right[j], key) && !m.list.Has(api.Rewritten) && !sameKey(m.list, m.left[i], m.right[j]) {
			continue
		}
		if score := likeness(m.left[i], m.right[j]); score > bestScore {
			best, bestScore = j, score
		}
	}
	if best != unmatched {
		m.partner[i], m.taken[best] = best, true
	}
	return candidates
}

// clues adds each scalar of a value under its place. For an answer it adds the names that the scalar may be a full form of.
func clues(found []string, at string, v any, isAnswer bool) []string {
	switch v := v.(type) {
	case value.Object:
		for name, field := range v {
			found = clues(found, at+"/"+name, field, isAnswer)
		}
		return found
	case []any:
		for _, element := range v {
			found = clues(found, at, element, isAnswer)
		}
		return found
	}
	if value.IsEmpty(v) || value.IsUnknown(v) {
		return found
	}
	plain, _ := splitURI(value.Text(v))
	text := value.Canonical(plain)
	found = append(found, at+"="+text)
	for i := 1; i < len(text)-1 && len(text) <= maxName; i++ {
		if isAnswer && strings.IndexByte(beforeSuffix, text[i]) >= 0 {
			found = append(found, at+"="+text[:i])
		}
		if isAnswer && strings.IndexByte(afterPrefix, text[i]) >= 0 || text[i] == '/' {
			found = append(found, at+"="+text[i+1:])
		}
	}
	return found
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
	p, q := strings.ToLower(value.Text(x)), strings.ToLower(value.Text(y))
	shared := 0
	for shared < min(len(p), len(q)) && p[shared] == q[shared] {
		shared++
	}
	return shared
}
