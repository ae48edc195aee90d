package mock

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-template/internal/runtime/value"
)

// A sample has this many levels of objects, and below its first level about this many values.
const sampleDepth, sampleSize = 3, 10000

// sample makes up a value. Different serials give different keys.
func (s *Spec) sample(schema *Schema, serial, depth int) any {
	room := sampleSize
	return s.sampleWithin(schema, serial, depth, &room)
}

func (s *Spec) sampleWithin(schema *Schema, serial, depth int, room *int) any {
	*room--
	if schema != nil && schema.Default != nil {
		return schema.Default
	}
	switch schema = s.resolve(schema); {
	case schema == nil:
		return nil
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case len(schema.AnyOf) > 0:
		return s.sampleWithin(schema.AnyOf[0], serial, depth, room)
	}
	switch schema.Type {
	case "string":
		return sampleText(schema, serial)
	case "integer", "number":
		least, _ := strconv.Atoi(value.Text(schema.Limits["minimum"]))
		return json.Number(strconv.Itoa(max(least, 0) + serial))
	case "boolean":
		return false
	case "array":
		return []any{}
	}
	fields := value.Object{}
	if depth >= sampleDepth || *room < 0 {
		return fields
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if property := schema.Properties[name]; property != nil && !property.WriteOnly && !isComplaint(name) {
			fields[name] = s.sampleWithin(property, serial, depth+1, room)
			// The call has succeeded, and its answer says so.
			if fields[name] == false && slices.Contains([]string{"success", "ok"}, strings.ToLower(name)) {
				fields[name] = true
			}
		}
	}
	return fields
}

func isComplaint(name string) bool {
	return strings.HasPrefix(strings.ToLower(name), "error")
}

func sampleText(schema *Schema, serial int) string {
	if pattern, err := syntax.Parse(schema.Pattern, syntax.Perl); err == nil && schema.Pattern != "" {
		if text := matching(pattern.Simplify(), &serial); text != "" {
			return text
		}
	}
	switch schema.Format {
	case "date-time", "google-datetime":
		return "2030-01-02T03:04:05Z"
	case "date":
		return "2030-01-02"
	case "uuid":
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", serial)
	case "uri", "url":
		return fmt.Sprintf("https://example.com/%d", serial)
	case "ipv4":
		return fmt.Sprintf("10.0.%d.%d", serial/250%250, serial%250)
	case "ipv6":
		return fmt.Sprintf("2001:db8::%x", serial)
	case "email":
		return fmt.Sprintf("user%d@example.com", serial)
	}
	// Digits also fit a parameter that the spec gives another type than its field.
	text := strconv.Itoa(1000 + serial)
	least, _ := strconv.Atoi(value.Text(schema.Limits["minLength"]))
	return text + strings.Repeat("0", max(least-len(text), 0))
}

// matching spells a short text that fits a pattern, and spends the serial on its choices.
func matching(pattern *syntax.Regexp, serial *int) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpCharClass:
		var allowed []rune
		for _, r := range "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
			if pattern.Op != syntax.OpCharClass || (&syntax.Inst{Rune: pattern.Rune}).MatchRune(r) {
				allowed = append(allowed, r)
			}
		}
		if len(allowed) == 0 {
			return string(pattern.Rune[:min(1, len(pattern.Rune))])
		}
		chosen := allowed[*serial%len(allowed)]
		*serial /= len(allowed)
		return string(chosen)
	case syntax.OpStar, syntax.OpPlus:
		return matching(pattern.Sub[0], serial) + matching(pattern.Sub[0], serial)
	case syntax.OpAlternate:
		return matching(pattern.Sub[0], serial)
	case syntax.OpConcat, syntax.OpCapture:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(matching(part, serial))
		}
		return text.String()
	}
	return ""
}
