package recording

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/secret"
	"terraform-provider-template/internal/runtime/value"
)

// A stand-in takes the place of one secret. That of a number is a number.
const textStandIn, numberStandIn = "tfsecret%04d", "735700%03d"

// hint takes the place of what a server shows of a secret. The provider takes it for a hint of any.
const hint = "[redacted]"

// shortest is the least length of a secret that is looked for under other names than its own.
const shortest = 4

var (
	standIn   = regexp.MustCompile(`tfsecret\d{4}|735700\d{3}`)
	shortWord = regexp.MustCompile(`^[A-Za-z]{1,5}$`)
	digits    = regexp.MustCompile(`^\d+$`)
	// These are secrets under any name: a private key, and a JSON Web Token.
	secretShape = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(-----END [A-Z ]*-----|$)|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)
	pair        = regexp.MustCompile(`([\w.-]+)=([^\s&;,"'<>]+)`)
	signature   = regexp.MustCompile(`(?i)^(sig|.*signature)$`)
	// sessionHeader is wider than a secret's name, since a header's value is of no use to a recording.
	sessionHeader = regexp.MustCompile(`(?i)auth|session|[cx]srf|key|token|secret|signature`)
	plainHeader   = regexp.MustCompile(`(?i)^(accept.*|content-.*|user-agent|host|.*date|cookie)$`)
)

// place is what stands above a value in a document.
type place struct {
	secret.Under
	// name is the value's own key. Its object has the key holder, and isFlat if it holds nothing but strings.
	name, holder string
	isFlat       bool
}

func (p place) below(object value.Object, key string) place {
	isFlat := true
	for _, field := range object {
		_, isText := field.(string)
		isFlat = isFlat && isText
	}
	// The value of a step in a JSON Patch is named by its path.
	if at, isStep := object["path"].(string); isStep && key == "value" && object["op"] != nil {
		key = at[strings.LastIndex(at, "/")+1:]
	}
	return place{p.Key(object, key), key, p.name, isFlat}
}

// secrets finds the secrets of a conversation, and gives each a stand-in.
type secrets struct {
	*declared
	// known are replaced wherever they stand, and in any encoding.
	known secret.Set
	// given are those that the API was sent, and so are no hints of the API's.
	given    map[string]bool
	standIns map[string]string
}

func newSecrets(d *declared) *secrets {
	return &secrets{declared: d, given: map[string]bool{}, standIns: map[string]string{}}
}

// add spares short words and the API's own, such as a password "admin". They are replaced only under a secret's name.
func (s *secrets) add(values ...string) {
	for _, text := range values {
		if len(text) < shortest || value.IsMask(text) || s.known.Has(text) || shortWord.MatchString(text) {
			continue
		}
		if !secret.IsCommon(text) || !s.has(text) {
			s.known.Add(text)
		}
	}
}

func (s *secrets) addGiven(values ...string) {
	s.add(values...)
	for _, text := range values {
		s.given[text] = true
	}
}

// learnCredentials takes those of the headers and the query, which a recording lacks and an answer may quote.
func (s *secrets) learnCredentials(request *http.Request, response *http.Response) {
	for name, values := range request.Header {
		if !s.headers[name] && !plainHeader.MatchString(name) {
			s.addHeader(values)
		}
	}
	for name, values := range response.Header {
		if sessionHeader.MatchString(name) && !strings.HasSuffix(name, "-Authenticate") {
			s.addHeader(values)
		}
	}
	for _, cookie := range slices.Concat(request.Cookies(), response.Cookies()) {
		if !secret.IsCommon(cookie.Value) {
			s.addGiven(cookie.Value)
		}
	}
	if user, password, isBasic := request.BasicAuth(); isBasic {
		// Some APIs take their key as the username, with no password or a stand-in such as "x".
		if s.addGiven(password); len(password) <= 1 {
			s.addGiven(user)
		}
	}
	for name, values := range request.URL.Query() {
		if s.passing[name] || s.secrets[name] {
			s.addGiven(values...)
		}
	}
}

// addHeader leaves out the name of a scheme, such as Bearer.
func (s *secrets) addHeader(values []string) {
	for _, text := range values {
		s.addGiven(text[strings.LastIndex(text, " ")+1:])
	}
}

func (s *secrets) learn(e *Exchange) {
	visiting(func(under place, v any) { s.addGiven(s.foundIn(under, v)...) }).request(e.Request)
	visiting(func(under place, v any) {
		// An error's words under a secret's name are about it, as in {"password": "required"}.
		s.add(slices.DeleteFunc(s.foundIn(under, v), func(text string) bool {
			return value.IsHint(text) || e.Response.Status >= 400 && secret.IsCommon(text)
		})...)
	}).response(e.Response)
}

// foundIn returns the secrets in one value: itself, or those that it holds.
func (s *secrets) foundIn(under place, v any) (found []string) {
	text := value.Text(v)
	if s.isNamed(under, v) {
		// What only mentions a secret, as token_status does, may be a word that means something elsewhere.
		if s.isCertain(under, v) || !secret.IsCommon(text) && !digits.MatchString(text) {
			found = append(found, text)
		}
	}
	found = append(found, secretShape.FindAllString(text, -1)...)
	if _, password := value.CutPassword(text); password != "" {
		found = append(found, password)
	}
	for _, parts := range pair.FindAllStringSubmatch(text, -1) {
		if plain, err := url.QueryUnescape(parts[2]); err == nil && (secret.IsName(parts[1]) || signature.MatchString(parts[1])) {
			found = append(found, plain, parts[2])
		}
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && (secretShape.Match(decoded) || secret.IsIn(string(decoded))) {
		found = append(found, text)
	}
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		document, _ := value.Parse(text)
		visiting(func(under place, v any) { found = append(found, s.foundIn(under, v)...) }).document(place{}, document)
	}
	return found
}

// isCertain goes by a secret's own name, or a declared one. Only a flat object is a sensitive map, and not an envelope of its name.
func (s *secrets) isCertain(under place, v any) bool {
	return under.IsSecret(v) || under.name != "" && s.secrets[under.name] || under.isFlat && under.holder != "" && s.secretMaps[under.holder]
}

// isNamed reports whether a value is a secret by the name that it stands under.
func (s *secrets) isNamed(under place, v any) bool {
	text, isText := v.(string)
	if _, isTime := value.ParseTime(text); v == "" || isTime || value.IsMask(v) || strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return false
	}
	return s.isCertain(under, v) || isText && secret.Mentions(under.name) && !s.has(text)
}

func (s *secrets) standInFor(text string) string {
	if s.standIns[text] == "" {
		form := textStandIn
		if digits.MatchString(text) && len(s.standIns) < 999 {
			form = numberStandIn
		}
		s.standIns[text] = fmt.Sprintf(form, len(s.standIns)+1)
	}
	return s.standIns[text]
}

func (s *secrets) hiding(config string) rewriting {
	return rewriting{
		leaf: func(under place, v any) any {
			text := value.Text(v)
			_, isNumber := v.(json.Number)
			// The provider has to see that a word of its configuration, such as the name of a reset_password_flow, is the API's too.
			isWord := !s.isCertain(under, v) && secret.IsCommon(text) && strings.Contains(config, `"`+text+`"`)
			switch isNamed := !isWord && s.isNamed(under, v); {
			case isNumber && (isNamed || s.known.Has(text)):
				return numberOr(s.standInFor(text))
			case isNumber:
				return v
			case isNamed && value.IsHint(text) && !s.given[text]:
				return hint
			case isNamed:
				return s.standInFor(text)
			}
			return s.known.ReplaceFunc(text, s.standInFor)
		},
		key: func(name string) string {
			if s.known.RedactDistinct(name) == name {
				return name
			}
			return s.known.ReplaceFunc(name, s.standInFor)
		},
	}
}

func numberOr(text string) any {
	if number, isNumber := value.Number(text); isNumber {
		return number
	}
	return text
}
