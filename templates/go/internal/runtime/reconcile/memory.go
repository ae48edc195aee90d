// Package reconcile decides what plans and state hold, from the configuration,
// the server's answers and a memory of earlier ones. It does no I/O.
package reconcile

import (
	"encoding/json"
	"fmt"

	"terraform-provider-template/internal/runtime/value"
)

// memoryVersion is the format of Memory. A state upgrader cannot reach private
// state, so an older format has to be migrated in ParseMemory.
const memoryVersion = 2

// Memory is what a resource keeps in private state.
type Memory struct {
	Version int `json:"version"`
	// Schema is the version of the resource's schema that the paths below belong to.
	Schema int `json:"schema,omitempty"`
	// Configured has a record for each attribute that the last write had a value for, by dotted
	// path. A collection is one attribute. Plans never add to it: their private state is lost
	// when nothing changes, and they take ignored attributes for configured.
	Configured map[string]*Record `json:"configured,omitempty"`
	// CreateOnly lists the values that create answered and reads do not.
	CreateOnly []string `json:"create_only,omitempty"`
	// WriteOnly lists the secrets that were last set through their write-only twins.
	WriteOnly []string `json:"write_only,omitempty"`
	// Imported holds from an import until the first write.
	Imported bool `json:"imported,omitempty"`
	// Moved holds from a move out of another provider's type until the object is found.
	Moved bool `json:"moved,omitempty"`
	// Origin says how the object came into state.
	Origin Origin `json:"origin,omitempty"`
	// MadeWith has a hash of each value that the create was given, and that neither a read nor an update has.
	// The hash of a write-only one is empty.
	MadeWith map[string]string `json:"made_with,omitempty"`
	// Overruled lists the create-only values that the server made the object without, which failed its create.
	// Request sums up the configuration of that create.
	Overruled []string `json:"overruled,omitempty"`
	Request   string   `json:"request,omitempty"`
	// Repeats is Overruled in the plan for a create with the same Request. A refresh drops it.
	Repeats []string `json:"repeats,omitempty"`
	// Unconfirmed is set while the state only marks a create whose answer was lost.
	Unconfirmed *Unconfirmed `json:"unconfirmed,omitempty"`

	// Endpoint is a hash of the endpoint at which the object was last seen. It is empty before format 2.
	Endpoint string `json:"endpoint,omitempty"`
	// Placed is when the object was last known to be where its state says, in Unix nanoseconds.
	Placed int64 `json:"placed,omitempty"`
	// FoundAt holds the keys that lead to the object where its state has others: after a parent's
	// rename, or where the server rewrote a key that the user chose.
	FoundAt value.Object `json:"found_at,omitempty"`
	// Renames are the object's latest changes of path, for children that have not caught up.
	Renames []Rename `json:"renames,omitempty"`
}

// Record is what is known of one configured attribute.
type Record struct {
	// Sent is the configured value. It is left out for an attribute that is never read.
	Sent any `json:"sent,omitempty"`
	// Answer is a hash of what the server made of Sent. It is another spelling of that, unless Unapplied.
	Answer    string `json:"answer,omitempty"`
	Unapplied bool   `json:"unapplied,omitempty"`
	// Unchecked marks an Answer of format 1, which may be anything. It is judged when a read next gives it.
	Unchecked bool `json:"unchecked,omitempty"`
	// Masked is set when Sent has a mask that came from the server.
	Masked bool `json:"masked,omitempty"`
	// Added holds hashes of the elements and keys that the server put in by itself.
	Added []string `json:"added,omitempty"`
	// Left lists the keys that the user took out of a map that is managed key by key, and that the server still had.
	Left []string `json:"left,omitempty"`
	// Before is the value seen before the attribute was first configured, if HasBefore. That of an object is in its fields' records.
	Before    any  `json:"before,omitempty"`
	HasBefore bool `json:"has_before,omitempty"`
	// Generated is set in their stead when the server had a secret of its own there, which is never kept.
	Generated bool `json:"generated,omitempty"`
}

// Origin says what can be known of the values that an object was made with.
type Origin string

const (
	// Found objects were imported or taken over, and may have been made with any values.
	Found Origin = ""
	// Made objects come from this resource's create.
	Made Origin = "made"
	// Untold objects are either, since format 1 did not say.
	Untold Origin = "untold"
)

// Unconfirmed is what is known of a create that may have been carried out.
type Unconfirmed struct {
	// At is when it was sent, in Unix nanoseconds.
	At int64 `json:"at"`
	// HasWrongKey is set if it was carried out, and the key in its answer led to another object.
	HasWrongKey bool `json:"has_wrong_key,omitempty"`
}

// Rename is a change of an object's path.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
	At   int64  `json:"at"`
}

// ParseMemory reads private state, which may be empty.
func ParseMemory(data []byte) (*Memory, error) {
	memory := &Memory{}
	if len(data) == 0 {
		return memory, nil
	}
	if err := value.Unmarshal(data, memory); err != nil {
		return nil, fmt.Errorf("the resource's private state cannot be read: %w", err)
	}
	if memory.Version > memoryVersion {
		return nil, fmt.Errorf("the resource's private state has format %d, and this provider knows %d: upgrade the provider",
			memory.Version, memoryVersion)
	}
	if memory.Version < 2 {
		memory.fromFormat1()
	}
	return memory, nil
}

// fromFormat1 doubts what format 1 took on trust. ForgetEarlierSecrets does the rest, which needs the declaration.
func (m *Memory) fromFormat1() {
	if !m.Imported {
		m.Origin = Untold
	}
	for _, record := range m.Configured {
		record.Unchecked = record.Answer != ""
	}
}

// Marshal writes private state.
func (m *Memory) Marshal() ([]byte, error) {
	m.Version = memoryVersion
	return json.Marshal(m)
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
