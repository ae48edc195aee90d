package wire

import (
	"encoding/base64"
	"encoding/json"
	"math/big"
	"strconv"
	"time"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/value"
)

// fromFormat reads a scalar from its form on the wire.
func fromFormat(a *api.Attribute, field any) (any, bool) {
	v, ok := scalar(a.Type, field)
	if !ok || v == nil {
		return nil, ok
	}
	if truth, isBool := v.(bool); isBool && a.Format == api.Inverted {
		return !truth, true
	}
	switch text := value.Text(v); {
	case a.IsTime():
		return readTime(a.Format, text), true
	case a.Format == api.Base64 && !value.IsMask(text):
		decoded, err := base64.StdEncoding.DecodeString(text)
		return string(decoded), err == nil
	case a.Format == api.Octal:
		n, err := strconv.ParseUint(text, 10, 64)
		return "0" + strconv.FormatUint(n, 8), err == nil
	}
	return v, true
}

// readTime gives RFC 3339, and leaves alone what is no time at all.
func readTime(format api.Format, text string) string {
	if _, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return text
	}
	if instant, ok := value.ParseTime(text); ok {
		return instant.Format(time.RFC3339Nano)
	}
	count := value.ToFloat(json.Number(text))
	if count == nil || format != api.EpochSeconds && format != api.EpochMillis {
		return text
	}
	microseconds := big.NewFloat(1e6)
	if format == api.EpochMillis {
		microseconds = big.NewFloat(1e3)
	}
	micros, _ := count.Add(count.Mul(count, microseconds), big.NewFloat(0.5*float64(count.Sign()))).Int64()
	return time.UnixMicro(micros).UTC().Format(time.RFC3339Nano)
}

// toFormat gives a scalar its form on the wire.
func toFormat(a *api.Attribute, v any) any {
	text := value.Text(v)
	switch a.Format {
	case api.Quoted:
		return text
	case api.Inverted:
		return v != true
	case api.Base64:
		return base64.StdEncoding.EncodeToString([]byte(text))
	case api.Octal:
		if n, err := strconv.ParseUint(text, 8, 64); err == nil {
			return json.Number(strconv.FormatUint(n, 10))
		}
	case api.Scalar, api.IntegerOrText, api.NumberOrText, api.BoolOrText:
		n, isNumber := value.Number(text)
		if isNumber && string(n) == text && a.Format != api.BoolOrText && (a.Format != api.IntegerOrText || value.ToFloat(n).IsInt()) {
			return n
		}
		if (text == "true" || text == "false") && (a.Format == api.Scalar || a.Format == api.BoolOrText) {
			return text == "true"
		}
	}
	if instant, ok := value.ParseTime(text); ok {
		switch a.Format {
		case api.LocalTime:
			return instant.UTC().Format(value.LocalTimeLayout)
		case api.EpochSeconds:
			return json.Number(strconv.FormatInt(instant.Unix(), 10))
		case api.EpochMillis:
			return json.Number(strconv.FormatInt(instant.UnixMilli(), 10))
		}
	}
	return v
}

// unkey turns the map of a Keyed attribute into its objects.
func unkey(a *api.Attribute, entries value.Object) []any {
	key := api.Find(a.Elem.Attributes, a.Key)
	elements := make([]any, 0, len(entries))
	for _, name := range value.Names(entries) {
		elements = append(elements, value.Put(entries[name], key.ReadPlace(), name))
	}
	return elements
}

// rekey is the reverse of unkey, on objects that are already encoded.
func rekey(a *api.Attribute, elements []any) value.Object {
	place := api.Find(a.Elem.Attributes, a.Key).CreatePlace()
	entries := value.Object{}
	for _, element := range elements {
		name, _ := value.At(element, place)
		value.Remove(value.Fields(element), place)
		entries[value.Text(name)] = element
	}
	return entries
}
