package reconcile

import (
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

func TestAShortReferenceIsAWholeSegmentOfItsOwnCollection(t *testing.T) {
	for _, test := range []struct {
		full string
		// same says that a change between the two is none, and answers that the server may give it for the short one.
		same, answers bool
	}{
		{"yards/n/bins/x", true, true},
		{"https://api.example/v1/yards/n/bins/x", true, true},
		{"yards/81/bins/x", true, true},
		{"bins/x", true, true},
		{"yards/s/bins/x", false, true},
		{"yards/n/sheds/x", false, false},
		{"yards/n/dustbins/x", false, false},
		{"yards/n/bins/box", false, false},
		{"yards/n/bins/a.x", false, false},
		{"yards/n/bins/x.old", false, false},
		{"yards/n/bins/x/lids/1", false, false},
		{"x.old", false, false},
	} {
		declared := []api.Attribute{{Name: "bin", Compare: api.SameName, NameForm: "yards/{yard}/bins/{bin}"}}
		a := &Under(declared, value.Object{"yard": "n"})[0]
		if Same(a, "x", test.full) != test.same || Same(a, test.full, "x") != test.same || holds(a, "x", test.full) != test.answers {
			t.Errorf("%s: same is %v, and answers is %v", test.full, Same(a, "x", test.full), holds(a, "x", test.full))
		}
	}
}

func TestAReferenceThatIsSentInFullComesBackAsTheSameObject(t *testing.T) {
	a := &Under([]api.Attribute{{Name: "bin", Compare: api.SameName, FullName: "yards/{yard}/bins/{bin}"}}, value.Object{"yard": "n"})[0]
	for answer, want := range map[string]bool{
		"x": true, "//api.example/yards/n/bins/x": true, "yards/81/bins/x": true, "yards/n/bins/X": true,
		"yards/s/bins/x": false, "backyards/n/bins/x": false, "yards/n/bins/x.old": false, "yards/n/bins/x/lids/1": false,
	} {
		for _, sent := range []string{"x", "yards/n/bins/x"} {
			if holds(a, sent, answer) != want {
				t.Errorf("%s for %s: %v", answer, sent, !want)
			}
		}
	}
}

func TestADotInsideAFullNameIsNoBoundary(t *testing.T) {
	if a := (&api.Attribute{}); holds(a, "x", "yards/n/bins/a.x") || !holds(a, "x", "yards/n/bins/x") {
		t.Error("x is the end of a segment, or is not a whole one")
	}
}

func TestMembersAreTheSameInAnyCaseOfAnAddress(t *testing.T) {
	members := &api.Attribute{Type: api.Set, Elem: &api.Attribute{Compare: api.SameMember}}
	if !Same(members, []any{"user:Ann@example.com", "allUsers"}, []any{"allUsers", "user:ann@example.com"}) {
		t.Error("the case of an address counts")
	}
	if x, y := "principal://p/subject/Ann", "principal://p/subject/ann"; Same(members.Elem, x, y) || holds(members.Elem, x, y) {
		t.Error("the case of a subject does not count")
	}
}
