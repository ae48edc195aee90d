package recording

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"terraform-provider-template/internal/runtime/value"
)

// Origin takes the place of each of the API's own. No such host can exist.
const (
	Origin = "https://" + host
	host   = "api.invalid"
)

// Run is what was particular to the run that is recorded.
type Run struct {
	// Servers are the API's base URLs.
	Servers []string
	// Mark matches the random text in any test's values. Marks goes from this test's own to those that a replay has.
	Mark  *regexp.Regexp
	Marks map[string]string
	// Config is the text of the test's configurations, whose values a replay sends again.
	Config string
}

var (
	opaque = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-z]{16,}`)
	// The signs of base64 cut a random value into parts that are too short to tell by themselves.
	encoded = regexp.MustCompile(`^[\w+/-]{20,}={0,2}$`)
	moment  = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?|^\d{10}(\d{3})?$`)
	// The times of a run follow one another from here, a second apart.
	firstMoment = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)
)

// steadying replaces what would differ in the next recording. Equal values stay equal, and times keep their order.
type steadying struct {
	*declared
	Run
	start time.Time
	// tokens holds the stand-in of each opaque text that the API made: a key, a hash, or a secret with no telling name.
	tokens  map[string]string
	moments []time.Time
	// wholes has pairs of an encoded value and its stand-in.
	wholes   []string
	replacer *strings.Replacer
}

func newSteadying(d *declared, run Run, start time.Time, exchanges []*Exchange) rewriting {
	s := &steadying{declared: d, Run: run, start: start, tokens: map[string]string{}}
	sent := map[string]bool{}
	for _, e := range exchanges {
		visiting(func(_ place, v any) {
			sent[strings.ToLower(value.Text(v))] = true
			for _, token := range opaque.FindAllString(value.Text(v), -1) {
				sent[strings.ToLower(token)] = true
			}
		}).request(e.Request)
		visiting(func(_ place, v any) { s.learn(value.Text(v), sent) }).response(e.Response)
	}
	s.replacer = strings.NewReplacer(s.wholes...)
	slices.SortFunc(s.moments, time.Time.Compare)
	s.moments = slices.CompactFunc(s.moments, time.Time.Equal)

	return rewriting{key: s.text, leaf: func(_ place, v any) any {
		if number, isNumber := v.(json.Number); isNumber {
			return json.Number(moment.ReplaceAllStringFunc(number.String(), s.moment))
		}
		return s.text(value.Text(v))
	}}
}

func (s *steadying) learn(text string, sent map[string]bool) {
	isNew := func(token string) bool {
		folded := strings.ToLower(token)
		return s.tokens[folded] == "" && !sent[folded] && !s.Mark.MatchString(token) && !standIn.MatchString(token) &&
			!strings.Contains(s.Config, token) && !s.has(token)
	}
	if isEncodedRandom(text) && isNew(text) {
		other := fmt.Sprintf("a%0*d", len(text)-1, len(s.tokens)+1)
		s.tokens[strings.ToLower(text)] = other
		s.wholes = append(s.wholes, text, other, url.PathEscape(text), other, url.QueryEscape(text), other)
	}
	for _, token := range opaque.FindAllString(text, -1) {
		folded := strings.ToLower(token)
		if !looksRandom(token) || !isNew(token) {
			continue
		}
		// The form stays, for an attribute that checks it.
		if s.tokens[folded] = fmt.Sprintf("a%0*d", len(token)-1, len(s.tokens)+1); strings.Contains(token, "-") {
			s.tokens[folded] = fmt.Sprintf("a0000000-0000-4000-8000-%012d", len(s.tokens))
		}
	}
	for _, found := range moment.FindAllString(text, -1) {
		// A day covers any zone that a time may leave unsaid.
		if at, _ := parseMoment(found); at.Sub(s.start).Abs() < 24*time.Hour && !strings.Contains(s.Config, found) {
			s.moments = append(s.moments, at)
		}
	}
}

// looksRandom takes a UUID, letters among digits, and letters whose case changes more often than that of joined words.
func looksRandom(token string) bool {
	return strings.ContainsAny(token, "0123456789") && !digits.MatchString(token) || hasRandomCase(token)
}

func hasRandomCase(token string) bool {
	changes := 0
	for i := 1; i < len(token); i++ {
		if unicode.IsUpper(rune(token[i])) != unicode.IsUpper(rune(token[i-1])) {
			changes++
		}
	}
	return changes*5 >= len(token)*2
}

// isEncodedRandom takes a whole value in base64. It leaves a path or a prefixed key, whose random part is found by itself.
func isEncodedRandom(text string) bool {
	if !encoded.MatchString(text) || text[0] == '/' {
		return false
	}
	rest := opaque.ReplaceAllString(text, "")
	// One part with changing case may be joined words. With a digit in it, or beside another, it seldom is.
	parts := slices.DeleteFunc(strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("_+/-=", r) }), func(part string) bool {
		return len(part) < 6 || !hasRandomCase(part) || part == strings.ToUpper(part)
	})
	return len(parts) > 0 && (strings.ContainsAny(strings.Join(parts, ""), "0123456789") || len(parts) > 1)
}

// parseMoment also returns how to write another time in the same form.
func parseMoment(text string) (time.Time, func(time.Time) string) {
	if count, err := strconv.ParseInt(text, 10, 64); err == nil && len(text) == 10 {
		return time.Unix(count, 0), func(at time.Time) string { return strconv.FormatInt(at.Unix(), 10) }
	} else if err == nil {
		return time.UnixMilli(count), func(at time.Time) string { return strconv.FormatInt(at.UnixMilli(), 10) }
	}
	layout := "2006-01-02" + text[10:11] + "15:04:05"
	if strings.ContainsAny(text[19:], "Z+-") {
		layout += "Z07:00"
	}
	// A time that cannot be parsed is the zero one, which is not of this run.
	at, _ := time.Parse(layout, text)
	return at, func(at time.Time) string { return at.Format(layout) }
}

func (s *steadying) moment(text string) string {
	at, format := parseMoment(text)
	rank, isOfRun := slices.BinarySearchFunc(s.moments, at, time.Time.Compare)
	if !isOfRun {
		return text
	}
	return format(firstMoment.Add(time.Duration(rank) * time.Second))
}

func (s *steadying) text(text string) string {
	text = s.replacer.Replace(text)
	text = opaque.ReplaceAllStringFunc(text, func(token string) string {
		switch other := s.tokens[strings.ToLower(token)]; {
		case other == "":
			return token
		case token == strings.ToUpper(token):
			return strings.ToUpper(other)
		default:
			return other
		}
	})
	text = moment.ReplaceAllStringFunc(text, s.moment)
	if !strings.Contains(s.Config, `"`+text+`"`) {
		text = s.withoutHosts(text)
	}
	return s.Mark.ReplaceAllStringFunc(text, s.mark)
}

// mark follows a server's change of case. Another test's objects may show in a list.
func (s *steadying) mark(text string) string {
	folded := strings.ToLower(text)
	if s.Marks[folded] == "" {
		if strings.Contains(s.Config, text) {
			return text
		}
		s.Marks[folded] = fmt.Sprintf("other%06d", len(s.Marks))
	}
	switch other := s.Marks[folded]; text {
	case folded:
		return other
	case strings.ToUpper(text):
		return strings.ToUpper(other)
	default:
		return strings.ToUpper(other[:1]) + other[1:]
	}
}

func (s *steadying) withoutHosts(text string) string {
	for _, server := range s.Servers {
		address, err := url.Parse(server)
		if err != nil || address.Host == "" {
			continue
		}
		origin, name := address.Scheme+"://"+address.Host, address.Hostname()
		text = strings.ReplaceAll(text, origin, Origin)
		text = strings.ReplaceAll(text, url.QueryEscape(origin), url.QueryEscape(Origin))
		if address.Port() != "" {
			text = strings.ReplaceAll(text, address.Host, host)
		}
		// A name of one word, or loopback's address, tells nothing and may mean something else.
		if strings.Contains(name, ".") && !net.ParseIP(name).IsLoopback() {
			text = strings.ReplaceAll(text, name, host)
		}
	}
	return text
}
