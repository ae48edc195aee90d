package engine

import (
	"context"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/value"
)

func TestAMutexTakesAllNamesOfAParentForOne(t *testing.T) {
	type write struct{ mutex, yard string }
	const short, spelled = "yard/{yard}", "farms/f/yards/{yard}"
	for _, test := range []struct {
		first, second write
		waits         bool
	}{
		{write{short, "north"}, write{short, "farms/f/yards/north"}, true},
		{write{short, "https://api.example/v1/farms/f/yards/north"}, write{short, "farms/81/yards/north"}, true},
		{write{spelled, "farms/f/yards/north"}, write{spelled, "north"}, true},
		{write{"{yard}", "farms/f/yards/north"}, write{spelled, "north"}, true},
		{write{short, "north"}, write{short, "farms/f/yards/far-north"}, false},
		{write{short, "farms/f/yards/north"}, write{"shed/{yard}", "north"}, false},
	} {
		e := New(&api.Provider{}, nil)
		lock := func(w write, limit time.Duration) (func(), error) {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()
			return e.Lock(ctx, &api.Resource{Mutex: w.mutex}, value.Object{"yard": w.yard})
		}
		unlock, err := lock(test.first, time.Minute)
		stub.ExpectError(t, err, "")
		if test.waits {
			if _, err := lock(test.second, 20*time.Millisecond); err == nil {
				t.Errorf("%v did not wait for %v", test.second, test.first)
				continue
			}
			unlock()
		}
		_, err = lock(test.second, 10*time.Second)
		stub.ExpectError(t, err, "")
	}
}
