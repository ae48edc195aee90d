package acctest

import (
	"testing"

	"terraform-provider-template/internal/runtime/value"
)

func TestATestTakesOnlyAKeyThatIsNobodys(t *testing.T) {
	const blank = readDog + `200 {"name": ""}`
	for name, test := range map[string]struct {
		script script
		want   bool
	}{
		"not found":                             {nil, true},
		"refused":                               {script{readDog + "403"}, false},
		"taken":                                 {script{readDog + `200 {"name": "rex"}`}, false},
		"in the trash":                          {script{readDog + `200 {"name": "rex", "status": "trashed"}`, listDogs + "200 []"}, false},
		"blank, and not listed":                 {script{blank, listDogs + "200 []"}, true},
		"blank, and listed":                     {script{blank, listDogs + `200 [{"id": "1"}]`}, false},
		"blank, where another key is not found": {script{blank}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := sweeperOf(t, test.script...)
			r := &run{session: s.session}
			if r.isVacant(t.Context(), s.provider.Resources[0], value.Object{"yard": "north", "id": "1"}, false) != test.want {
				t.Errorf("wanted %v", test.want)
			}
		})
	}
}
