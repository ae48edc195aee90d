package value

import (
	"math"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"terraform-provider-template/internal/runtime/lazy"
)

var (
	uuid         = lazy.Regexp(`^\{?([0-9a-f]{8})-([0-9a-f]{4})-([0-9a-f]{4})-([0-9a-f]{4})-([0-9a-f]{12})\}?$`)
	isoDuration  = lazy.Regexp(`^p(\d+w)?(\d+d)?(?:t(\d+h)?(\d+m)?([\d.]+s)?)?$`)
	clock        = lazy.Regexp(`^(\d+):(\d\d)(?::(\d\d))?$`)
	durationPart = lazy.Regexp(`^(\d+(?:\.\d+)?)([a-zµ]+)`)

	timeLayouts  = []string{time.DateOnly, "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 MST", time.RFC1123}
	defaultPorts = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443", "ftp": "21", "ssh": "22", "ldap": "389", "ldaps": "636"}
	units        = map[string]time.Duration{
		"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "ms": time.Millisecond,
		"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "d": 24 * time.Hour, "day": 24 * time.Hour, "w": 168 * time.Hour, "week": 168 * time.Hour,
	}
)

// Canonical gives one form to the ways of writing the same text, time, duration, number, URL, address or JSON document.
// It takes in more than Fold, so it is for judging a value and not for finding an object.
func Canonical(text string) string {
	text = strings.TrimSpace(text)
	if instant, ok := anyTime(text); ok {
		return instant.UTC().Format(time.RFC3339)
	}
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if document, err := Parse(text); err == nil {
			text = JSON(document)
		}
	}
	if strings.Contains(text, "://") {
		text = strings.ReplaceAll(text, "%20", " ")
	}
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	if n, ok := Number(text); ok {
		// Terraform works a fraction out to 150 digits, and a server keeps a float64.
		if near, err := n.Float64(); err == nil && strings.Contains(string(n), ".") && near != math.Trunc(near) {
			return strconv.FormatFloat(near, 'f', -1, 64)
		}
		return string(n)
	}
	if duration, ok := Duration(text); ok {
		return duration.String()
	}
	if address, ok := canonicalAddress(text); ok {
		return address
	}
	if strings.Contains(text, "://") {
		text = canonicalURL(text)
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(text, "#"), "/"), ".")
}

func anyTime(text string) (time.Time, bool) {
	instant, ok := ParseTime(text)
	if ok || len(text) < len(time.DateOnly) || text[4] != '-' && text[3] != ',' {
		return instant, ok
	}
	for _, layout := range timeLayouts {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, true
		}
	}
	return instant, false
}

// Duration reads a length of time in lower case and without spaces: 90m, 1h30m0s, 2days, pt1h30m or 01:30:00.
func Duration(text string) (time.Duration, bool) {
	if parts := isoDuration().FindStringSubmatch(text); parts != nil {
		text = strings.Join(parts[1:], "")
	} else if parts := clock().FindStringSubmatch(text); parts != nil {
		text = parts[1] + "h" + parts[2] + "m0" + parts[3] + "s"
	}
	var total time.Duration
	for rest := text; rest != ""; {
		part := durationPart().FindStringSubmatch(rest)
		if part == nil {
			return 0, false
		}
		unit, known := units[part[2]]
		if !known {
			unit, known = units[strings.TrimSuffix(part[2], "s")]
		}
		count, _ := strconv.ParseFloat(part[1], 64)
		length := count * float64(unit)
		if !known || length+float64(total) >= 1<<62 {
			return 0, false
		}
		total, rest = total+time.Duration(length+0.5), rest[len(part[0]):]
	}
	return total, text != ""
}

func canonicalAddress(text string) (string, bool) {
	if !strings.ContainsAny(text, ".:-") {
		return "", false
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Unmap().String(), true
	}
	if prefix, err := netip.ParsePrefix(text); err == nil && prefix.IsSingleIP() {
		return prefix.Addr().String(), true
	} else if err == nil {
		return prefix.String(), true
	}
	if endpoint, err := netip.ParseAddrPort(text); err == nil {
		return endpoint.String(), true
	}
	if hardware, err := net.ParseMAC(text); err == nil {
		return hardware.String(), true
	}
	if parts := uuid().FindStringSubmatch(text); parts != nil {
		return strings.Join(parts[1:], ""), true
	}
	return "", false
}

func canonicalURL(text string) string {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return text
	}
	if address.Port() == defaultPorts[address.Scheme] {
		address.Host = strings.TrimSuffix(address.Host, ":"+address.Port())
	}
	if query, err := url.ParseQuery(address.RawQuery); err == nil {
		address.RawQuery = query.Encode()
	}
	address.Path, address.RawPath, address.ForceQuery = strings.TrimSuffix(address.Path, "/"), "", false
	return address.String()
}
