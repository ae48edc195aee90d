package acctest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// journalFolder has a file for each object that a live test has yet to remove or restore. Tests run in internal/provider.
var journalFolder = filepath.Join("..", "..", ".tfsmith-tests")

const journalVersion = 1

// The states of an entry.
const (
	// sent is written before a create, whose answer may never be seen.
	sent = "sent"
	// made objects are proven to be a test's.
	made = "made"
	// changed objects are someone else's, and are to get their Snapshots back.
	changed = "changed"
)

// entry is the proof that a test made an object, or what it takes to undo a write. It holds no secret but a key.
type entry struct {
	Version int
	// Endpoint is a digest of the API's address, and Test the resource whose test wrote the entry.
	Endpoint, Test  string
	Resource, State string
	At              value.Object
	// Sent names the attributes of the create.
	Sent []string
	// Mark is the random text in the object's own values, if they have it.
	Mark string
	// Enclosed objects are below a test's object. Free ones have a key that was seen to be nobody's.
	Enclosed, Free bool
	// Moving is set while the object may be under another key: during an update, and after a write that has lost it.
	Moving bool
	// Existing holds the IDs in the list just before the create. It is nil if there was no list.
	Existing  []string
	Snapshots []*snapshot.Snapshot

	// file is empty on the mock and in a replay, where nothing outlives the test.
	file string
	// secrets are never saved, so only the process that made the entry can send them.
	secrets value.Object
}

// place notes where the object is, or is to be.
func (e *entry) place(r *api.Resource, values value.Object) {
	e.At, e.secrets = known(r, values), snapshot.SecretParameters(r, values)
}

func (e *entry) address() value.Object { return value.Merge(e.secrets, e.At) }

func endpointDigest(provider *api.Provider) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimRight(os.Getenv(endpointVariable(provider)), "/"))))[:16]
}

func (r *run) newEntry(resource *api.Resource, state string) *entry {
	e := &entry{Version: journalVersion, Endpoint: endpointDigest(r.provider), Test: r.Resource, Resource: resource.Name, State: state}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.isLive() {
		e.file = filepath.Join(journalFolder, fmt.Sprintf("%d-%s-%03d.json", time.Now().UnixNano(), r.prefix, len(r.entries)))
	}
	r.entries = append(r.entries, e)
	return e
}

func (e *entry) save() error {
	if e.file == "" {
		return nil
	}
	return errors.Join(
		os.MkdirAll(journalFolder, 0o700),
		os.WriteFile(filepath.Join(journalFolder, ".gitignore"), []byte("*\n"), 0o600),
		os.WriteFile(e.file+".new", []byte(value.JSON(e)), 0o600),
		os.Rename(e.file+".new", e.file),
	)
}

func (e *entry) close() {
	// A file that stays is taken up again by the next sweep, which finds nothing to do.
	e.State = ""
	_ = os.Remove(e.file)
}

// openEntries returns what the tests of some resources, or of all, have left on this endpoint, the oldest first.
func openEntries(provider *api.Provider, tests ...string) ([]*entry, error) {
	files, err := filepath.Glob(filepath.Join(journalFolder, "*.json"))
	var entries []*entry
	for _, file := range files {
		e := &entry{file: file}
		data, err := os.ReadFile(file)
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		if err == nil {
			err = value.Unmarshal(data, e)
		}
		if err == nil && e.Version > journalVersion {
			err = errors.New("it is from a newer tfsmith")
		}
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", file, err)
		}
		if e.Endpoint == endpointDigest(provider) && (len(tests) == 0 || slices.Contains(tests, e.Test)) {
			entries = append(entries, e)
		}
	}
	return entries, err
}
