package random

import (
	"math/rand/v2"
	"strings"
	"testing"
)

var pieces = []string{"a", "B", "7", "/", "..", ".", "%", "%2F", "%25", "%zz", "?", "#", "&", "=", "{", "}", "{k}", "{+k}",
	"<", ">", ";", ",", `"`, `\`, " ", "\n", "\x00", "\xff", "é", "rel=next", `rel="next"`, "http://", ":"}

// Seed gives a fuzz test a fixed run of awkward texts, which plain `go test` goes through. Each input is a pair.
func Seed(f *testing.F) {
	source := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var all strings.Builder
		for range source.IntN(7) {
			all.WriteString(pieces[source.IntN(len(pieces))])
		}
		return all.String()
	}
	for range 3000 {
		f.Add(text(), text())
	}
}
