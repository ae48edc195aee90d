package mock

// Behaviour is what a spec does not say: which calls make up an object, and how they fit together.
type Behaviour struct {
	Version int
	Objects []*Kind
}

// Kind is one kind of object.
type Kind struct {
	Name string
	// Singleton objects are there before they are written. Link objects can be made twice.
	Singleton, Link bool
	// Guarded objects have an etag, and refuse an update that brings a stale one.
	Guarded     bool
	Steps       []*Step
	Lists       []*ListStep
	Identifiers []Identifier
	// Keys names the identifiers that tell one object from another.
	Keys []string
	// Fields lists those that are not read just as they are written.
	Fields []Field
	// Assigned lists the places in the object that the server fills in.
	Assigned []Place
	// Merged names the objects in it of which a PATCH changes only the fields that it has.
	Merged []string
	// Status is the field that is Pending when it is first read, and then Settled.
	Status *struct {
		At               Place
		Pending, Settled string
	}
	// Deleted is the place of a soft-delete mark, which a living object lacks.
	Deleted  Place
	Observed Observed
	// Entry is an object that a catalogue holds from the start.
	Entry any

	// shape is that of its item's path. Kinds that share one are variants, and share their objects.
	shape string
}

// Step is an operation in its role for one kind of object.
type Step struct {
	// Role is create, read, update, delete, list, or clear for the DELETE of a whole collection.
	Role      string
	Operation string
	// Bindings goes from a parameter's name to an identifier's.
	Bindings map[string]string
	// Wrap and Unwrap are the object's places in the request and in the response.
	Wrap, Unwrap Place
	// Beside names the object's fields that lie at the level above Unwrap.
	Beside []string
	// Item marks the step whose path stands for one object.
	Item bool
	// Answers is set when the response holds the object.
	Answers bool
	// Key is set for a create whose key the spec does not place. It is told At a place in the response, or else in Location.
	// A list has it if its elements show the key at another place than the object does.
	Key *struct {
		Name string
		At   Place
	}
	// Patch is set when the request, or what it has at Wrap, is a JSON Patch.
	Patch bool
	// Exclusive marks the list of a link that shows in its parent's own fields.
	Exclusive bool
	// Constants tell apart the roles of one operation.
	Constants map[string]any
	// Sets, if there are any, are all that the step changes.
	Sets   []Setting
	Mask   *struct{ In, Name string }
	Paging *Paging
	// Total is where a list with no pages says how long it is.
	Total Place
	Job   *Job

	kind *Kind
}

// Identifier is a value that addresses an object or its parent.
type Identifier struct {
	Name string
	// Sent, Updated and Returned are its places in a create, an update and a read. The empty place is the whole.
	Sent, Updated, Returned *Place
	// Schema describes a value that the server assigns.
	Schema *Schema
}

// Field is a value under its names in a create, an update and a read. It has no Read if it is never returned.
type Field struct {
	Create, Update, Read Place
	// Pick is the value's place in the object that a read gives in its stead.
	Pick Place
	// Free fields take any document, and are read back whole, though the read's schema names only some of it.
	Free bool
	// Fixed fields are ignored by an update.
	Fixed bool
	// Fields are those inside it or, if InMap, inside each of its values.
	Fields []Field
	InMap  bool
}

// Paging says how a list is cut into pages.
type Paging struct {
	By, Parameter, SizeParameter string
	FromZero, InBody             bool
	// Within names the query parameter whose object holds the two parameters, which are then places in it.
	Within      *struct{ Name string }
	Next, Total Place
}

// Job is the work that a write answers with.
type Job struct {
	At, Unwrap, Status, Result, Error Place
	// Path is where it is polled. {name} is a property of the job, or an identifier.
	Path          string
	Pending, Done any
}
