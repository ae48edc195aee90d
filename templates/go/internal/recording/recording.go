// Package recording keeps a test's exchanges with the real API, less their secrets, and replays them.
//
// Terraform works in parallel, and each CLI reads as often as it likes. So a replay does not go down the list. It holds
// each writer to its own writes, and answers a read as the API did once those writes had been made.
package recording

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

const formatVersion = 1

// Recording is one test's conversation with the API.
type Recording struct {
	Version int `json:"version"`
	// Fingerprint is that of the test and the declarations that it was made with.
	Fingerprint string `json:"fingerprint"`
	// Settings are the provider's arguments that shape its requests.
	Settings map[string]string `json:"settings"`
	// Envelopes are the places at which the provider looked for objects in the answers.
	Envelopes map[string][]string `json:"envelopes,omitempty"`
	// NoBystander is why the test could not make one.
	NoBystander string      `json:"noBystander,omitempty"`
	Exchanges   []*Exchange `json:"exchanges,omitempty"`
}

// Exchange is a request and its answer.
type Exchange struct {
	Turn
	// Writes is false for a request that changes nothing, whatever its method.
	Writes   bool     `json:"writes,omitempty"`
	Request  Request  `json:"request"`
	Response Response `json:"response"`
}

// Turn says when a request was made, and for whom. The requests of one turn that has a resource follow one another.
type Turn struct {
	Step string `json:"step"`
	// Applying is the resource that Terraform was changing. It is empty for a refresh, a data source and the test itself.
	Applying string `json:"applying,omitempty"`
}

type (
	applyingKey  struct{}
	offRecordKey struct{}
)

// Applying marks the requests under a context as those of one resource's change.
func Applying(ctx context.Context, resource string) context.Context {
	return context.WithValue(ctx, applyingKey{}, resource)
}

// Off keeps the requests under a context out of the recording.
func Off(ctx context.Context) context.Context { return context.WithValue(ctx, offRecordKey{}, true) }

func turnOf(ctx context.Context, step string) Turn {
	resource, _ := ctx.Value(applyingKey{}).(string)
	return Turn{step, resource}
}

// Load reads a recording. It is nil if there is no such file.
func Load(file string) (*Recording, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var head struct{ Version int }
	if err == nil {
		err = value.Unmarshal(data, &head)
	}
	r := &Recording{}
	switch {
	case err != nil:
	case head.Version > formatVersion:
		err = errors.New("it is from a newer tfsmith")
	default:
		if err = value.Unmarshal(data, r); err == nil && (r.Version != formatVersion || !r.isWhole()) {
			err = errors.New("it lacks its version, its endpoint or a part of an exchange")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the recording %s cannot be read: %w", file, err)
	}
	return r, nil
}

func (r *Recording) isWhole() bool {
	for _, e := range r.Exchanges {
		if e == nil || e.Request.Method == "" || e.Response.Status == 0 {
			return false
		}
	}
	return r.Settings["endpoint"] != "" && len(r.Exchanges) > 0
}

// Save replaces a file in one step. Each request and each answer has a line, which keeps a diff readable.
func (r *Recording) Save(file string) error {
	head := *r
	head.Exchanges = nil
	exchanges := make([]string, len(r.Exchanges))
	for i, e := range r.Exchanges {
		writes := map[bool]string{true: `,"writes":true`}[e.Writes]
		exchanges[i] = fmt.Sprintf("%s%s,\n  \"request\":%s,\n  \"response\":%s}", opened(e.Turn), writes, value.JSON(e.Request), value.JSON(e.Response))
	}
	text := fmt.Sprintf("%s,\"exchanges\":[\n%s\n]}\n", opened(head), strings.Join(exchanges, ",\n"))
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// opened is an object's JSON, ready for further fields.
func opened(object any) string { return strings.TrimSuffix(value.JSON(object), "}") }
