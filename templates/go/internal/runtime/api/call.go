package api

import (
	"cmp"
	"time"

	"terraform-provider-template/internal/runtime/lazy"
)

// Call is one HTTP operation.
type Call struct {
	// Operation is the name of an update in tfsmith.yaml, where Method and Path do not tell it from others.
	Operation string
	Method    string
	// Path is relative to the endpoint. {name} stands for the root attribute
	// of that name, within one segment; {+name} may span several.
	Path   string
	Params []Param

	Body Encoding
	// ContentType is the body's media type, when it is not the encoding's usual one.
	// A FileBody lists all that it may have, with commas.
	ContentType string
	// Parts holds the media types of the parts of a multipart body, by name, where the spec states them.
	Parts map[string]string
	// Fields says how fields at the top of a form or a multipart body are written, where the spec has a way for them.
	Fields []Param
	// Only names the root attributes that the body carries, when not all that could be sent.
	// The body of a delete carries none but these.
	Only []string
	// Places goes from a field's name in an update to its place in this call's body. The empty place is the whole body.
	Places map[string]string
	// InQuery names the fields at the top of the body that are sent in the query instead.
	InQuery []Param
	// When limits an update to one direction of change in its Only attribute.
	When Condition
	// Wrap is the object's place in the request. The segment "-" is a list of one.
	Wrap string
	// Mask is the parameter that lists the changed fields.
	Mask *Param
	// Overwrites marks an update that replaces the whole object. PUT always does.
	Overwrites bool

	// Unwrap is the place in the response of the object, or of the list.
	Unwrap string
	// Beside names properties that belong to the unwrapped object, and lie at a level above it.
	Beside []string
	// Match makes a read a search: it names the root attributes that pick the object out of the list.
	Match []string
	// Exclusive marks the read of a link whose parent has one at most. Unwrap leads to the parent, and Match names its fields.
	Exclusive bool
	Paging    *Paging
	// Job describes a response that stands for work still under way.
	Job *Job
	// Status, if set, is waited on after this call in the place of the resource's. An empty one waits for nothing.
	Status *Status
	// RetryStatuses add to the resource's.
	RetryStatuses []int
	// Timeout, if set, bounds one call of an update, its retries and waits included.
	Timeout time.Duration

	// IfMatch sends the ETag of a read made just before.
	IfMatch bool
	// NeedsIfMatch is set when the call is refused without that header, so that a weak tag is better than none.
	NeedsIfMatch bool
	// IdempotencyKey is the parameter under which a create is safe to repeat.
	IdempotencyKey *Param
	// Existed is the status with which a create says that the object was there before.
	Existed int
	// FindsKey names a key that the spec does not place in a create's answer. It is looked for, and confirmed by a read.
	FindsKey string
	// KeyAt is the place in the response where that key is looked for first.
	KeyAt string
}

// ID names the call as tfsmith.yaml does, but for the names of its path's parameters.
func (c *Call) ID() string { return cmp.Or(c.Operation, c.Method+" "+c.Path) }

var pathParameter = lazy.Regexp(`\{[^{}]*\}`)

// Is reports whether this is the operation, which is written METHOD /path with any names for its parameters.
func (c *Call) Is(operation string) bool {
	return pathParameter().ReplaceAllString(c.ID(), "{}") == pathParameter().ReplaceAllString(operation, "{}")
}

// Param is a value sent outside the object.
type Param struct {
	In Location
	// Name is empty for a value that is the whole query string.
	Name string
	// Envelope is the field of the body that holds it, unless it is at the top.
	Envelope string
	// From is the root attribute that supplies it. It is left out when that is null, unless it has a Default.
	From string
	// Value is sent when From is empty.
	Value string
	// Default is sent when there is no other value, and is JSON.
	Default string
	Style   Style
	// Join separates the elements of a list, and the names and values of an object. Without it they are exploded.
	Join string
	// Reserved leaves the characters that a query may hold, such as / and :, unescaped.
	Reserved bool
	// InList sends a value as a list of one.
	InList bool
	// Required marks a setting that an update cannot do without, and that has no default.
	Required bool
}

// Style is a way to write a value as text.
type Style int

const (
	// Usual is OpenAPI's simple in a path or a header, and its form elsewhere.
	Usual Style = iota
	// Label explodes with dots. The path has the first one, before the placeholder.
	Label
	// Matrix explodes with semicolons. The path has the first one, with the name that follows it.
	Matrix
	// Deep puts members and indexes in brackets: a[b][0]=.
	Deep
	// Verbatim is a cookie in which nothing is escaped.
	Verbatim
	// AsJSON is the whole value as one JSON document.
	AsJSON
	// Stringified is Usual, except that an object is a JSON document.
	Stringified
)

// Condition tells apart two calls that undo each other.
type Condition int

const (
	// Always is for a call that makes any change.
	Always Condition = iota
	// WhenSet is for the call that makes a flag true, or that gives a reference a value.
	WhenSet
	// WhenCleared is for the call that makes a flag false. For a reference it comes before any change from a value.
	WhenCleared
)

// Location is a part of a request.
type Location int

// The parts of a request. Body is the top of the body, beside any envelope.
// Path is only for a list or an object: it says how that fills the placeholder named From.
const (
	Query Location = iota
	Header
	Cookie
	Body
	Path
)

// Encoding is the form of a request body.
type Encoding int

// The forms of a request body. The two patches carry only what changed.
// Any but a FileBody, which is one file and nothing else, becomes Multipart when it carries a file.
const (
	NoBody Encoding = iota
	JSONBody
	FormBody
	MergePatch
	JSONPatch
	Multipart
	FileBody
)

// Paging says how to get the rest of a list. A Link header is followed with or without it.
type Paging struct {
	By PagingStyle
	// Param is the query parameter that takes the page, the offset or the cursor.
	Param string
	// InBody is set when Param and SizeParam are fields of the request's body instead.
	InBody bool
	// Envelope is the field of the body that holds them, unless they are at the top.
	Envelope string
	// Within is the query parameter that holds them instead, as an object. They are then places in that.
	Within *Param
	// FromZero is set when the first page is number 0.
	FromZero bool
	// BareStart goes with FromZero where the first page may be number 1 too, and asks for that page with no number.
	BareStart bool
	// SizeParam, if set, is the query parameter that asks for Size elements a page.
	SizeParam string
	Size      int
	// Next is the place in the response of the next cursor or link.
	Next string
	// Total is the place in the response of the whole list's length.
	Total string
}

// PagingStyle is a way of asking for the next page.
type PagingStyle int

// The ways of asking for the next page.
const (
	Page PagingStyle = iota
	Offset
	Cursor
	NextLink
	// Single is a list that has no pages: one request asks for as much as it can.
	Single
)

// Job describes an operation or action object that a write answers with.
// A 202 that names an address to poll in a header needs no declaration.
type Job struct {
	// At is the place of the job, or of a list of jobs, in the write's response.
	At string
	// Poll is the path that reads a job which gives no address for itself. {name} stands for the job's property
	// of that name or, if it has none, for the root attribute. Before the last parameter, the object's keys go first.
	Poll string
	// Params go with each poll.
	Params []Param
	// Unwrap is the job's place in the response to a poll.
	Unwrap string

	// The places below are within the job. Statuses are compared as text, ignoring case.
	Status string
	Done   []string
	Failed []string
	// Error means failure when it is not empty.
	Error string
	// Result holds the object once the job is done.
	Result string
}
