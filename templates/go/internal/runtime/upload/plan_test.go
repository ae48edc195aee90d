package upload

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func sumOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestTheHashThatAPlanShows(t *testing.T) {
	path, gone := filepath.Join(t.TempDir(), "logo.png"), filepath.Join(t.TempDir(), "gone.png")
	stub.ExpectError(t, os.WriteFile(path, []byte("now"), 0o600), "")
	for name, test := range map[string]struct {
		config, prior value.Object
		want          any
		doubt         string
	}{
		"of content":                       {value.Object{content: "now"}, nil, sumOf("now"), ""},
		"of an unchanged file":             {value.Object{source: path}, value.Object{digest: sumOf("now")}, sumOf("now"), ""},
		"none of one that may yet change":  {value.Object{source: path}, value.Object{digest: sumOf("old")}, value.Unknown, ""},
		"none of an unknown path":          {value.Object{source: value.Unknown}, nil, value.Unknown, ""},
		"none of a file that is to come":   {value.Object{source: gone}, nil, value.Unknown, "does not exist"},
		"the old one of a file that left":  {value.Object{source: gone}, value.Object{source: gone, digest: sumOf("old")}, sumOf("old"), "does not exist"},
		"the given one of a file to come":  {value.Object{source: gone, digest: sumOf("new")}, nil, sumOf("new"), ""},
		"the given one, though it differs": {value.Object{source: path, digest: sumOf("new")}, nil, sumOf("new"), "has the SHA-256"},
	} {
		t.Run(name, func(t *testing.T) {
			planned, err := Plan(&api.Attribute{Name: "logos"}, []any{test.config}, []any{test.prior})
			stub.ExpectError(t, err, "")
			stub.ExpectError(t, planned.Doubt, test.doubt)
			if got, _ := value.At(planned.Value, "0/"+digest); got != test.want {
				t.Errorf("it is %v", got)
			}
		})
	}
}

func TestAMarkChangesOnlyWithWhatIsSent(t *testing.T) {
	logo := value.Object{source: "a/logo.png", filename: "logo.png", digest: sumOf("now")}
	for field, changes := range map[string]bool{source: false, filename: true, contentType: true, digest: true} {
		if (Mark(value.Merge(logo, value.Object{field: "other"})) != Mark(logo)) != changes {
			t.Errorf("another %s should give %v", field, changes)
		}
	}
	if !value.IsUnknown(Mark([]any{logo, value.Unknown})) {
		t.Error("a list with an unknown file has a mark")
	}
}
