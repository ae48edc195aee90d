package api

// Server is a base URL beside the endpoint, at which some calls are made.
type Server struct {
	// Setting is the provider argument that holds it.
	Setting string
	// URL is its default, if there is one, and may hold {variables}. It is a path for a server on the endpoint's host.
	URL string
	// Beside is the endpoint's usual path, whose place a URL that is a path takes.
	Beside string
	Doc    string
}

// Route says where one call goes and which credentials it carries. A call with none goes to the endpoint.
type Route struct {
	// Method and Path are those of the Call, or of a Job's poll.
	Method, Path string
	// Server is the Setting of a Server, or empty for the endpoint.
	Server string
	// Takes names the credentials that it accepts: a Token's Setting, or one of the constants below.
	// With none, and unless it is Open, it takes all that the endpoint does.
	Takes []string
	// Open marks a call that needs no credentials.
	Open bool
}

// The names by which a Route takes the schemes that have no Setting.
const (
	BasicName  = "basic"
	DigestName = "digest"
	OAuth2Name = "oauth2"
)

// Reach says where a credential goes, apart from the routes that take it.
type Reach int

const (
	// AsFallback also goes with a call to the endpoint's host for which none of its own is set.
	AsFallback Reach = iota
	// Everywhere goes with every call to the endpoint's host that is not Open.
	Everywhere
	// OnlyWhereTaken belongs to another host, and goes with no other call.
	OnlyWhereTaken
)
