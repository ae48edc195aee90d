package api

import "time"

// Resource declares one API object.
type Resource struct {
	Name       string
	Doc        string
	Deprecated string
	Kind       Kind

	// Create holds one call per create path. The parameters that are set choose among them.
	Create []Call
	// Read is nil for an object that the API never shows.
	Read *Call
	// Update holds the main call, if there is one, and calls that change Only some attributes.
	Update []Call
	Delete *Call
	// ListUpdates change the lists that have calls of their own.
	ListUpdates []ListUpdate
	// OwnsLinks marks a resource that is all the links of one object. Its Read lists them, and its one ListUpdate makes every change.
	OwnsLinks bool
	// Lists are the calls that show which objects exist.
	Lists []Call
	// Target is the object that a link points to, if the link's calls need more of it than its key.
	Target *Target
	// Lookup, if set, lets its data source and an import name an object by a natural key.
	Lookup *Lookup
	// OnDestroy applies when there is no Delete.
	OnDestroy Destroy
	// WhyNoDelete explains a missing Delete where the API has one that would remove more than this object.
	WhyNoDelete string
	// WhyNoCreate, if set, explains why the object can only be imported.
	WhyNoCreate string
	// AdoptExisting makes a create take over an object that is already there, instead of failing.
	AdoptExisting bool

	// Keys names the root attributes that address the object, in the order of its import ID.
	Keys []string
	// ImportFormats are further forms of the import ID, as templates like Call.Path.
	ImportFormats []string
	// ID is a template like Call.Path. If set, it gives the value of an output named "id".
	ID string

	// Status is the field that shows whether the object is still being worked on.
	Status *Status
	// Gone lists the signs of deletion besides 404 and 410.
	Gone *Gone
	// RetryStatuses are statuses, besides the usual ones, after which any call is repeated.
	RetryStatuses []int
	// Mutex is a template like Call.Path. Writes whose mutexes come out equal never overlap.
	Mutex    string
	Timeouts Timeouts

	// FullName is a template like Call.Path, for an API that knows its objects by such names.
	FullName string
	// IAM makes it a part of its parent's policy, which Read gets and the other calls set.
	IAM *IAM
	// DeletionPolicy, if set, is the default of the attribute deletion_policy.
	DeletionPolicy string

	// Formerly lists its earlier names, from which it takes moved blocks. Those in Aliases are still served.
	Formerly, Aliases []string
	// Upgrades leads from each schema version to the next, counted from FirstVersion.
	Upgrades []Upgrade
	// OtherNames are further names for the very same type.
	OtherNames []string
	// Predecessor is set if an earlier provider has stored state for it.
	Predecessor *Predecessor
	// MovedFrom lists the types of other providers from which it takes moved blocks.
	MovedFrom []MoveSource
	// SourceName, if set, names its data source. SourceLocals are the attributes that only that has.
	SourceName   string
	SourceLocals []Attribute

	Attributes []Attribute
}

// Target says how to read the object that a link points to, and which of its properties go into the link's body.
type Target struct {
	Read   Call
	Fields []string
}

// IAM says which part of a policy a resource manages.
type IAM struct {
	Scope Scope
	// VersionAt is the place in a read's body that asks for a policy version, if it has one.
	VersionAt string
}

// Scope is a part of a policy.
type Scope int

// The parts of a policy.
const (
	WholePolicy Scope = iota
	OneRole
	OneMember
)

// Upgrade takes state one version on. Besides the moves, values are converted to their new types.
type Upgrade struct {
	Moves []Move
	// ByHook is set when there is a value that only a hook can convert.
	ByHook bool
}

// Move is a change of an attribute's dotted path, in which * stands for the keys of a map.
type Move struct {
	From, To string
}

// Kind says how an object comes to exist.
type Kind int

const (
	// Owned objects are made by their create call.
	Owned Kind = iota
	// Singleton objects may be there already, so creating one edits it.
	Singleton
	// Association objects are links between two others.
	Association
)

// Destroy says what destroying does to an object that cannot be deleted.
type Destroy int

const (
	// ByKind forgets a Singleton, which was there before it was managed, and refuses for any other kind.
	ByKind Destroy = iota
	// Forget drops the object from state, with a warning that it remains.
	Forget
	// Refuse fails.
	Refuse
	// Reset undoes every configured attribute, then forgets the object.
	Reset
)

// Status describes a field of the object that moves through stages. Case is ignored.
type Status struct {
	At      string
	Pending []string
	Failed  []string
}

// Gone describes how an API shows that an object was deleted.
type Gone struct {
	Statuses []int
	// At is the place of a soft-delete mark. It counts when it holds one of
	// Values or, if there are none, anything but an empty value.
	At     string
	Values []string
}

// Timeouts are a resource's defaults. Zero means DefaultTimeout.
type Timeouts struct {
	Create, Read, Update, Delete time.Duration
	// Lag, if set, is how long a read may take to show a write that has ended.
	Lag time.Duration
	// AsBlock has users write their own limits as a block.
	AsBlock bool
}

// DefaultTimeout bounds a step, its retries and waits included.
const DefaultTimeout = 20 * time.Minute

// DataSource declares a read that belongs to no resource, or a list.
type DataSource struct {
	Name       string
	Doc        string
	Deprecated string

	Read Call
	// Arguments fill in the call's parameters.
	Arguments []Attribute
	// Lookup, if set, lets it find its object by a natural key among the Attributes.
	Lookup *Lookup
	// Items, if set, makes this a list, and names the attribute that holds its elements.
	Items string
	// Attributes describe the result, or each element of a list. All are outputs.
	Attributes []Attribute
	// Of supplies the Attributes instead: those that the resource's read returns.
	Of *Resource

	// OtherNames are further names for the very same type.
	OtherNames []string
	// ID is a template like Call.Path. If set, it gives the value of an output named "id".
	ID string
	// Locals are attributes that the API knows nothing of.
	Locals []Attribute
	// Predecessor is set if an earlier provider had it.
	Predecessor *Predecessor
}
