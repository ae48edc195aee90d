package engine

import (
	"encoding/json"
	"os"
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

// The generator's tests read the same file.
func TestSharedCases(t *testing.T) {
	var cases map[string][]string
	data, err := os.ReadFile("testdata/states.json")
	if err != nil || json.Unmarshal(data, &cases) != nil || len(cases) != 4 {
		t.Fatal("the cases cannot be read", err)
	}
	for list, statuses := range cases {
		for _, status := range statuses {
			isGone := saysDeleted(dog(), value.Object{"status": status})
			// A job that reports "deleted" is done, so the lists may overlap there.
			if isDone(status) != (list == "done") && list != "gone" || hasFailed(status) != (list == "failed") || isGone != (list == "gone") {
				t.Errorf("%q is not taken for %s", status, list)
			}
		}
	}
}
