package engine

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/testdata/stub"
	"terraform-provider-template/internal/runtime/transport"
	"terraform-provider-template/internal/runtime/value"
)

// withColor builds a call whose one attribute, color, has a value that is given as JSON.
func withColor(call api.Call, color string) (transport.Request, error) {
	r := &api.Resource{Attributes: []api.Attribute{{Name: "color", Type: api.Dynamic, Is: api.Optional}}}
	at := stub.Object(`{"color": ` + color + `}`)
	return Build(r, &call, at, Payload{Document: at})
}

// TestStyleTable has the table "Style Examples" of OpenAPI 3.2.0, section 4.12.6, in each location that a style can have.
func TestStyleTable(t *testing.T) {
	const na = "n/a"
	columns := []string{"undefined", "string", "array", "object"}
	values := []string{`""`, `"blue"`, `["blue", "black", "brown"]`, `{"R": 100, "G": 200, "B": 150}`}
	// Members are sent in the order of their names, which is the reverse of the table's.
	sorted := strings.NewReplacer("%5B", "%5B", "R", "B", "B", "R", "100", "150", "150", "100")
	const form = api.Body
	path, query := []api.Location{api.Path}, []api.Location{api.Query, form}
	simple, cookie := []api.Location{api.Path, api.Header}, []api.Location{api.Cookie}
	for _, row := range []struct {
		style string
		in    []api.Location
		// prefix is what the declared path has before the placeholder.
		prefix   string
		declared api.Param
		cells    [4]string
	}{
		{"matrix false", path, ";color=", api.Param{Style: api.Matrix, Join: ","}, [4]string{";color", ";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"}},
		{"matrix true", path, ";color=", api.Param{Style: api.Matrix}, [4]string{";color", ";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"}},
		{"label false", path, ".", api.Param{Style: api.Label, Join: ","}, [4]string{".", ".blue", ".blue,black,brown", ".R,100,G,200,B,150"}},
		{"label true", path, ".", api.Param{Style: api.Label}, [4]string{".", ".blue", ".blue.black.brown", ".R=100.G=200.B=150"}},
		{"simple false", simple, "", api.Param{Join: ","}, [4]string{"", "blue", "blue,black,brown", "R,100,G,200,B,150"}},
		{"simple true", simple, "", api.Param{}, [4]string{"", "blue", "blue,black,brown", "R=100,G=200,B=150"}},
		{"form false", append(query, api.Cookie), "", api.Param{Join: ","}, [4]string{"color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"}},
		{"form true", append(query, api.Cookie), "", api.Param{}, [4]string{"color=", "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"}},
		{"spaceDelimited false", query, "", api.Param{Join: " "}, [4]string{na, na, "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"}},
		{"spaceDelimited true", query, "", api.Param{}, [4]string{na, na, na, na}},
		{"pipeDelimited false", query, "", api.Param{Join: "|"}, [4]string{na, na, "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"}},
		{"pipeDelimited true", query, "", api.Param{}, [4]string{na, na, na, na}},
		{"deepObject", query, "", api.Param{Style: api.Deep}, [4]string{na, na, na, "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"}},
		{"cookie false", cookie, "", api.Param{Style: api.Verbatim, Join: ","}, [4]string{"color=", "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"}},
		{"cookie true", cookie, "", api.Param{Style: api.Verbatim}, [4]string{"color=", "color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"}},
	} {
		for column, cell := range row.cells {
			if cell == na {
				continue
			}
			for _, in := range row.in {
				t.Run(fmt.Sprint(row.style, " ", columns[column], " in ", []string{"query", "header", "cookie", "form", "path"}[in]), func(t *testing.T) {
					param := row.declared
					param.In, param.Name, param.From = in, "color", "color"
					call, want := api.Call{Params: []api.Param{param}}, sorted.Replace(cell)
					switch {
					case in == form:
						call, want = api.Call{Body: api.FormBody, Fields: call.Params}, strings.ReplaceAll(want, "%20", "+")
					case in == api.Cookie:
						// Appendix D: an ampersand is never the right delimiter in a Cookie header.
						want = strings.ReplaceAll(want, "&", "; ")
					case in == api.Path && row.style == "matrix true" && columns[column] == "object":
						call.Path = ";{color}"
					case in == api.Path:
						call.Path = row.prefix + "{color}"
					}
					request, err := withColor(call, values[column])
					// Such a path may be the collection's, so it is refused.
					if in == api.Path && columns[column] == "undefined" {
						stub.ExpectError(t, err, "color has no value")
						return
					}
					stub.ExpectError(t, err, "")
					if got := sent(request); got != want || in == api.Header && len(request.Header["Color"]) != 1 {
						t.Errorf("got %q, want %q", got, want)
					}
				})
			}
		}
	}
}

// sent is the one part of a request that holds anything.
func sent(request transport.Request) string {
	return request.Path + request.QueryString() + request.Header.Get("Color") + request.Header.Get("Cookie") + string(request.Body)
}

func TestBeyondTheStyleTable(t *testing.T) {
	for name, test := range map[string]struct {
		param       api.Param
		color, want string
	}{
		"a comma in an element":          {api.Param{Join: ","}, `["a,b", "c d"]`, "color=a%2Cb,c%20d"},
		"tabs":                           {api.Param{Join: "\t"}, `["a", "b"]`, "color=a%09b"},
		"nested brackets":                {api.Param{Style: api.Deep}, `{"a": [{"b": 1}, 2]}`, "color%5Ba%5D%5B0%5D%5Bb%5D=1&color%5Ba%5D%5B1%5D=2"},
		"a list of one in brackets":      {api.Param{Style: api.Deep, InList: true}, `"a"`, "color%5B0%5D=a"},
		"JSON":                           {api.Param{Style: api.AsJSON}, `{"a": [1]}`, "color=%7B%22a%22%3A%5B1%5D%7D"},
		"a text as JSON":                 {api.Param{In: api.Header, Style: api.AsJSON}, `"a"`, `"a"`},
		"a text that is JSON already":    {api.Param{In: api.Header, Style: api.AsJSON}, `"[1]"`, `[1]`},
		"reserved characters":            {api.Param{}, `"a/b:c"`, "color=a%2Fb%3Ac"},
		"that are allowed":               {api.Param{Reserved: true}, `"a/b:c&d#e+f%2F"`, "color=a/b:c%26d%23e%2Bf%252F"},
		"a header is not escaped":        {api.Param{In: api.Header}, `"a/b c"`, "a/b c"},
		"a cookie stays one":             {api.Param{In: api.Cookie}, `"a==; b, 1%"`, "color=a==%3B%20b%2C%201%25"},
		"a cookie as it is":              {api.Param{In: api.Cookie, Style: api.Verbatim}, `"a%2C b"`, "color=a%2C b"},
		"but never two":                  {api.Param{In: api.Cookie, Style: api.Verbatim}, `"a; admin=1"`, "!semicolon"},
		"null is left out":               {api.Param{}, `null`, ""},
		"or is the default":              {api.Param{Default: `["a","b"]`, Join: ","}, `null`, "color=a,b"},
		"which a value replaces":         {api.Param{Default: `"a"`}, `"b"`, "color=b"},
		"a key's reserved characters":    {api.Param{In: api.Path}, `"a+b@c:d=e&f$g;h,i"`, "/a%2Bb%40c%3Ad%3De%26f%24g%3Bh%2Ci"},
		"a list stays in its segment":    {api.Param{In: api.Path, Join: ","}, `["a/b", "c,d"]`, "/a%2Fb,c%2Cd"},
		"an empty list is no address":    {api.Param{In: api.Path, Join: ","}, `[]`, "!has no value"},
		"nor is a list with a blank":     {api.Param{In: api.Path, Join: ","}, `["a", ""]`, "!has no value"},
		"nor one that leads up":          {api.Param{In: api.Path, Join: ","}, `[".."]`, "!at another path"},
		"a document in a form":           {api.Param{In: api.Body, Style: api.Stringified}, `{"a": 1}`, "color=%7B%22a%22%3A1%7D"},
		"a blank clears a list in forms": {api.Param{In: api.Body, Style: api.Deep}, `[]`, "color="},
	} {
		t.Run(name, func(t *testing.T) {
			test.param.Name, test.param.From = "color", "color"
			call := api.Call{Params: []api.Param{test.param}}
			switch test.param.In {
			case api.Path:
				call.Path = "/{color}"
			case api.Body:
				call = api.Call{Body: api.FormBody, Fields: call.Params}
			}
			request, err := withColor(call, test.color)
			if words, fails := strings.CutPrefix(test.want, "!"); fails {
				stub.ExpectError(t, err, words)
			} else if got := sent(request); err != nil || got != test.want {
				t.Errorf("got %q (%v)", got, err)
			}
		})
	}
}

func TestAFormWithNoEncoding(t *testing.T) {
	for color, want := range map[string]string{
		`["a b", "c"]`:      "color=a+b&color=c",
		`{"a": ["b", "c"]}`: "color%5Ba%5D%5B0%5D=b&color%5Ba%5D%5B1%5D=c",
		`[{"a": 1}]`:        "color%5B0%5D%5Ba%5D=1",
	} {
		if request, _ := withColor(api.Call{Body: api.FormBody}, color); sent(request) != want {
			t.Errorf("%s is sent as %s", color, sent(request))
		}
	}
}

func TestAPartHasItsStyle(t *testing.T) {
	request, _ := withColor(api.Call{Body: api.Multipart, Fields: []api.Param{{Name: "color", Join: "|"}}}, `["a b", "c"]`)
	if !strings.Contains(sent(request), "name=\"color\"\r\n\r\na b|c\r\n") {
		t.Error(sent(request))
	}
}

func TestTheTagThatIsSent(t *testing.T) {
	for name, test := range map[string]struct{ header, body, optional, required string }{
		"strong":                     {`"1"`, `{"etag": "\"0\""}`, `"1"`, `"1"`},
		"weak":                       {`W/"1"`, `{}`, ``, `W/"1"`},
		"weak, and in the object":    {`W/"1"`, `{"@odata.etag": "W/\"1\""}`, `W/"1"`, `W/"1"`},
		"only in the object":         {``, `{"meta": {"version": "W/\"1\""}}`, `W/"1"`, `W/"1"`},
		"weakened on the way":        {`W/"1"`, `{"etag": "1"}`, `"1"`, `"1"`},
		"a field that may be no tag": {``, `{"etag": "1"}`, ``, `1`},
		"a version that is no tag":   {``, `{"meta": {"version": "v2"}}`, ``, `*`},
	} {
		reading := &Reading{ETag: test.header, Document: stub.Object(test.body)}
		for isRequired, want := range map[bool]string{false: test.optional, true: test.required} {
			call := &api.Call{IfMatch: true, NeedsIfMatch: isRequired}
			request, _ := Build(&api.Resource{}, call, nil, Payload{ETag: reading.TagFor(call)})
			if got := request.Header.Get("If-Match"); got != want {
				t.Errorf("%s, required %t: got %q, want %q", name, isRequired, got, want)
			}
		}
	}
}

func TestARepeatableRequestSaysWhenItWasFirstSent(t *testing.T) {
	for name, isDated := range map[string]bool{"repeatability-request-id": true, "Idempotency-Key": false} {
		request, _ := Build(&api.Resource{}, &api.Call{IdempotencyKey: &api.Param{In: api.Header, Name: name}}, value.Object{}, Payload{})
		when, _ := http.ParseTime(request.Header.Get("Repeatability-First-Sent"))
		if isRecent := time.Since(when).Abs() < time.Minute; isRecent != isDated || request.Header.Get(name) == "" {
			t.Errorf("%s goes with %v", name, request.Header)
		}
	}
}

func TestAMonitorMayAnswerInTheTypeOfItsWrite(t *testing.T) {
	call := &api.Call{Params: []api.Param{{In: api.Header, Name: "Accept", Value: "application/vnd.dog+json"}}}
	if got := acceptAfter(call).Get("Accept"); got != "application/json, application/vnd.dog+json" || len(acceptAfter(&api.Call{})) > 0 {
		t.Error(got)
	}
}
