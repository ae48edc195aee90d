package secret

import "strings"

// contextLength is how much of the text at either side of a cut finds it again, when the rest has changed.
const contextLength = 3

// Recut cuts out of a text what was cut out of its earlier form, of which only the surroundings are known.
// Where they are gone, all is cut.
func Recut(earlier, text string) string {
	first, last := strings.Index(earlier, Cut), strings.LastIndex(earlier, Cut)+len(Cut)
	before, after := earlier[:first], earlier[last:]
	if len(text) > len(before)+len(after) && strings.HasPrefix(text, before) && strings.HasSuffix(text, after) {
		return earlier
	}
	// What was cut from anywhere else is not the password of a connection string that stands beside it.
	werePasswords := CutPasswords(strings.ReplaceAll(earlier, Cut, "x"), Cut) == earlier
	if cut := CutPasswords(text, Cut); werePasswords && cut != text && strings.Count(cut, Cut) == strings.Count(earlier, Cut) {
		return cut
	}
	// From the first sign to the last, since the secret may have either of them in it.
	opening, closing := before[max(len(before)-contextLength, 0):], after[:min(len(after), 1)]
	from, to := strings.Index(text, opening), strings.LastIndex(text, closing)
	if from < 0 || to <= from+len(opening) {
		return Cut
	}
	return text[:from+len(opening)] + Cut + text[to:]
}
