package value

import (
	"encoding/json"
	"math/big"

	"terraform-provider-template/internal/runtime/lazy"
)

// precision is Terraform's own, in bits.
const precision = 512

var (
	plainInteger = lazy.Regexp(`^(0|-?[1-9][0-9]*)$`)
	// The exponent is bounded because the number is written out in full.
	decimal = lazy.Regexp(`^[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?$`)
)

// Number reads a decimal number and gives it its one plain spelling, with no exponent.
func Number(text string) (json.Number, bool) {
	if plainInteger().MatchString(text) {
		return json.Number(text), true
	}
	if !decimal().MatchString(text) {
		return "", false
	}
	return FromFloat(ToFloat(json.Number(text))), true
}

// ToFloat converts a number as Terraform would. It returns nil for one that is malformed or absurdly large.
func ToFloat(n json.Number) *big.Float {
	if !decimal().MatchString(string(n)) {
		return nil
	}
	f, _, _ := big.ParseFloat(string(n), 10, precision, big.ToNearestEven)
	return f
}

// FromFloat spells one of Terraform's numbers.
func FromFloat(f *big.Float) json.Number {
	if f.IsInt() {
		integer, _ := f.Int(nil)
		return json.Number(integer.String())
	}
	// A number that fits a float64 arrives with 53 bits, whose shortest spelling is another number.
	return json.Number(new(big.Float).SetPrec(precision).Set(f).Text('f', -1))
}
