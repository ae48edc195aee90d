package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/runtime/wire"
)

// Under returns the attributes with one object's parents in each form of a name, so that a short reference stands for one full name.
func Under(attributes []api.Attribute, parents value.Object) []api.Attribute {
	attributes = slices.Clone(attributes)
	for i, a := range attributes {
		parts := value.Object{}
		for _, name := range wire.Placeholders(a.FullName + a.NameForm) {
			if parts[name] = "{" + name + "}"; name != a.Name && !value.IsEmpty(parents[name]) && value.IsKnown(parents[name]) {
				parts[name] = lastSegment(value.Text(parents[name]))
			}
		}
		attributes[i].FullName, attributes[i].NameForm = wire.Fill(a.FullName, parts), wire.Fill(a.NameForm, parts)
	}
	return attributes
}

func lastSegment(name string) string { return name[strings.LastIndex(name, "/")+1:] }

// spelledOut gives the segments of the full name that a form makes of a short one. A parent that is not known is a star.
func spelledOut(form, name string) []string {
	if strings.Contains(name, "/") {
		return segmentsOf(name)
	}
	segments := strings.Split(form, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i] = "*"
		}
	}
	return append(segments[:len(segments)-1], name)
}

func segmentsOf(name string) []string { return strings.Split(strings.Trim(name, "/"), "/") }

// endAlike reports whether two names agree as far back as the shorter goes. A parent may have its number in the place of its name.
func endAlike(x, y []string) bool {
	for back := range min(len(x), len(y)) {
		p, q := x[len(x)-1-back], y[len(y)-1-back]
		isParent := back > 1
		if p != q && (back == 0 || p != "*") && (!isParent || isAmountOrAddress(p) == isAmountOrAddress(q)) {
			return false
		}
	}
	return true
}

func isShortFor(a *api.Attribute, short, full string) bool {
	return short != "" && !strings.Contains(short, "/") && endAlike(spelledOut(cmp.Or(a.FullName, a.NameForm), short), segmentsOf(full))
}

// namesSame reports whether an answer is a name of the object that a reference was sent for.
func namesSame(a *api.Attribute, sent, answer string) bool {
	form := a.FullName
	if segments := strings.Split(a.NameForm, "/"); form == "" && len(segments) > 1 {
		// The server has looked the short name up, under whichever parents it takes for granted.
		form = strings.Join(segments[len(segments)-2:], "/")
	}
	return answer != "" && endAlike(spelledOut(strings.ToLower(form), strings.ToLower(sent)), segmentsOf(strings.ToLower(answer)))
}
