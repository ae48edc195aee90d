package api

import (
	"encoding/json"
	"os"
	"testing"
)

func TestMeanings(t *testing.T) {
	data, err := os.ReadFile("testdata/meanings.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct{ Name, Kind, Text string }
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	kinds := map[string]Attribute{
		"time": {Format: Time}, "flag": {Type: Bool}, "parent": {Is: Parent}, "variant": {Is: Variant}, "reference": {Refers: "site.id"},
	}
	for _, c := range cases {
		a := kinds[c.Kind]
		a.Name = c.Name
		if got := a.Description("the widget"); got != c.Text {
			t.Errorf("%s: got %q, want %q", c.Name, got, c.Text)
		}
	}
}

func TestAnInputWithNoDocSaysWhatIsKnown(t *testing.T) {
	a := Attribute{Name: "size", Is: Optional | CreateOnly, Enum: []string{"s", "m"}, Default: `"s"`}
	want := "The size of the widget. Allowed values: `s`, `m`. Defaults to `s`. Changing it replaces the resource."
	if got := a.Description("the widget"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if a.Doc = "How big."; a.Description("the widget") != a.Doc {
		t.Error("a Doc must stand as it is")
	}
}
