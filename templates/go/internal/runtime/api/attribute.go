package api

// Attribute is one field of an object, or the element of a collection.
type Attribute struct {
	Name string
	Type Type
	Is   Trait

	// Wire is the field's place in a create request, when it is not Name.
	// UpdateAs and ReadAs are its places in an update and in a response, when they are not Wire.
	Wire     string
	UpdateAs string
	ReadAs   string
	// Pick is the place of the value when a response embeds the object that it refers to.
	Pick   string
	Format Format

	// Attributes are the fields of an Object.
	Attributes []Attribute
	// Elem is the element of a List, Set or Map. It has no name.
	Elem *Attribute
	// Key names the attribute that tells the objects of a List or Set apart.
	Key string

	// Refers names the resource and the attribute whose value this one holds, as "repo.name".
	Refers string
	// FullName is a template like Call.Path. It spells out a reference that is given in short.
	FullName string
	// NameForm is such a template for a reference that is sent as it is given. It says which full name a short one equals.
	NameForm string
	// TwinOf makes this a write-only way to set the secret at that dotted path.
	TwinOf string
	// AliasOf makes this a former name of that sibling.
	AliasOf string
	// GivenAt is the dotted path at which this root attribute is configured. Terraform sees the attribute itself as an output.
	GivenAt string
	// Related is the type of a JSON:API relationship. The attribute holds ids, and each is sent with this type.
	Related string
	// Default is the value that the attribute returns to when it is removed, as JSON in its wire form.
	Default string
	// Compare names the differences that are never a change.
	Compare Comparison
	// ChangesWith names root attributes whose change moves this output.
	ChangesWith []string

	// Enum holds the known values, as text.
	Enum    []string
	Pattern string
	// Min and Max bound a number, the length of a string or the size of a collection.
	Min, Max string
	// These four name attributes as seen from beside this one: "day", "window.day", or "../day" in the object around.
	// The last two include this one without naming it.
	Conflicts    []string
	RequiredWith []string
	ExactlyOneOf []string
	AtLeastOneOf []string

	Deprecated string
	Doc        string
}

// Type is an attribute's type in Terraform.
type Type int

// The types. Dynamic and JSON both hold any JSON value: Dynamic as it is, which
// Terraform forbids inside collections, and JSON as a string that is compared by meaning.
const (
	String Type = iota
	Integer
	Number
	Bool
	Object
	List
	Set
	Map
	Dynamic
	JSON
)

// Trait is a set of facts about an attribute. Each named attribute is exactly
// one of Required, Optional, Output and Constant. With no further trait, an
// input is sent by create and by update, and is read back.
type Trait uint64

const (
	// Required inputs must be configured.
	Required Trait = 1 << iota
	// Optional inputs are also Computed, unless they are NeverRead.
	Optional
	// Output attributes are set by the server alone.
	Output
	// Constant fields are not in the schema: their Default is always sent.
	Constant

	// CreateOnly inputs are not sent by update, so a change replaces the object.
	CreateOnly
	// UpdateOnly inputs are not in the body of a create. An update sets them straight after it.
	UpdateOnly
	// URLOnly inputs are in no body. They are read back only after an import.
	URLOnly
	// NeverRead fields are not in a read. An input keeps its configured value, an output what create answered.
	NeverRead
	// Immutable inputs replace the object when they change, whichever calls send them.
	Immutable
	// Parent inputs address the object's parent. A change replaces the object, unless the parent was renamed.
	Parent
	// Shared inputs fall back on the provider's setting of the same name.
	Shared

	// Sensitive values are hidden in plans, logs and errors.
	Sensitive
	// Volatile outputs move with every update.
	Volatile
	// Echoed outputs go back in every update, from a read made just before: a version or an etag.
	Echoed
	// OnlyIfConfigured inputs are never sent back from a read.
	OnlyIfConfigured
	// SendEmpty inputs are sent as their Default, or else empty, when they have no other value.
	SendEmpty
	// OmitEmpty inputs are left out when they are empty.
	OmitEmpty
	// Nullable inputs are cleared with null.
	Nullable
	// Ordered lists differ when their order does.
	Ordered

	// Variant objects are the alternatives of a union: at most one among siblings is set, and
	// exactly one if they are inputs. Their fields lie in the parent's JSON object, and
	// their Constant fields tell them apart.
	Variant
	// Whole marks a root attribute that is the entire body or list element, not a field of it.
	// One that also has a Wire is a field of the request, and whole only in a response.
	Whole

	// StrictEnum makes a value outside Enum an error instead of a warning.
	StrictEnum
	// AboveMin excludes Min itself.
	AboveMin
	// BelowMax excludes Max itself.
	BelowMax
	// Retired attributes have left the API. They keep the value that they have in state.
	Retired
	// Mirrored attributes show a value that may be configured under another name, or follows from a sibling.
	Mirrored
	// Additive maps are managed key by key: the keys that others set are left alone.
	Additive
	// ServerKeys maps and free-form objects are settings, to which the server adds its own at any time.
	// A key that was never configured is like an attribute that never was: it causes no diff, and survives updates.
	ServerKeys
	// Managing attributes are about how Terraform manages the object, and are not the API's.
	Managing
	// CreateOption inputs describe the act of creating, not the object. They are also CreateOnly
	// and NeverRead, but a change is only stored: it sends nothing and replaces nothing.
	CreateOption
	// Rewritten inputs are stored in a form of the server's own, so any answer to a write stands for the value sent.
	Rewritten
	// ClearedIfOmitted inputs go in every update although they are never read.
	ClearedIfOmitted
	// SendNull inputs are required and may be null, so they are sent as null when they have no value.
	SendNull
	// NoReplace root inputs fail the plan where their change alone would replace the object.
	NoReplace

	// Block inputs are written as nested blocks. Terraform lets no provider fill one in, so state has only those that are configured.
	Block
	// ListOfOne and SetOfOne objects are the one element of a collection in Terraform.
	ListOfOne
	SetOfOne
	// NotComputed inputs are empty unless they are configured.
	NotComputed
	// Fallback keys may be left out. They then keep their value, and a new object gets their Default.
	Fallback
	// Unsent attributes have no field in the API, so only a hook can act on them.
	Unsent
	// Inherited inputs keep a value that an earlier provider stored, until they are configured. No declaration has this trait.
	Inherited
)

// InParentPath is the usual path parameter of a parent.
const InParentPath = Parent | URLOnly | NeverRead

// Local is an input that exists only in Terraform, for hooks to act on.
const Local = Optional | URLOnly | NeverRead

// Format is the form that a value has on the wire, when that needs converting or comparing.
type Format int

const (
	// Plain values are sent as they are.
	Plain Format = iota
	// Time is an RFC 3339 String. One that arrives with no offset is taken as UTC.
	Time
	// LocalTime is an RFC 3339 String that is sent in UTC with no offset.
	LocalTime
	// EpochSeconds is an RFC 3339 String that is a number of seconds on the wire.
	EpochSeconds
	// EpochMillis is an RFC 3339 String that is a number of milliseconds on the wire.
	EpochMillis
	// Quoted is an Integer, Number or Bool that is a string on the wire.
	Quoted
	// Scalar is a String that is sent as a number or a boolean when it spells one.
	Scalar
	// IntegerOrText is a Scalar that is a whole number or a string.
	IntegerOrText
	// NumberOrText is a Scalar that is a number or a string.
	NumberOrText
	// BoolOrText is a Scalar that is a boolean or a string.
	BoolOrText
	// Inverted is a Bool that is its opposite on the wire.
	Inverted
	// Keyed is a List or Set of objects that is a map on the wire, from each object's Key to its other fields.
	Keyed
	// File is an Object that says where the bytes of an upload are. Package upload has its fields.
	File
	// Base64 is a String that is encoded on the wire.
	Base64
	// Octal is a String such as "0644" that is a number on the wire.
	Octal
)

// Comparison names a difference between two strings that does not count.
type Comparison int

// The comparisons.
const (
	Exact Comparison = iota
	IgnoreCase
	IgnoreTrailingDot
	SameJSON
	// SameName takes a short name for the full name that its FullName or NameForm makes of it.
	SameName
	// SameMember compares the principals of an access policy.
	SameMember
)
