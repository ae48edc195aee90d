package lifecycle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lazy"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

var (
	// saysFixed finds that no update may carry a field, whatever its value. A server cannot erase such a field for being left out.
	saysFixed = lazy.Regexp(`(?i)read[-_ ]?only|output[-_ ]only|create[-_ ]only|immutable|(\bnot |non-?|\bun)(editable|writ(e)?able|updat(e)?able|modifiable|changeable|mutable)|` +
		`(unknown|unrecogni[sz]ed|unexpected|unpermitted|extra|additional)[-_ ](field|propert|parameter|attribute|key|input|argument)|` +
		`(\b(can|may|must|should) ?not|n't|\bonly) be (changed|updated|modified|edited|set|sent|specified|provided|included)\W*($|(after|once|by|via|through|directly|here|on|at|in an?|during)\b)|` +
		`(\b(can|may|must) ?not|n't|\bnot (allowed|permitted) to) (change|update|modify|edit)\b|\bnot (allowed|permitted|accepted) (in|on|for|during) (an )?update|` +
		`\b(set|assigned|managed|generated|computed) by the (server|system|service)`)
	saysOfValue  = lazy.Regexp(`(?i)\b(past|future|expired|passed|no longer|retired|deprecated)\b`)
	saysEitherOr = lazy.Regexp(`(?i)exclusive|\bboth\b|\bone of\b|\btogether\b|\bconflicts? with\b|\b(used|combined|set|specified) with\b`)
)

// refusedEcho is an echo that a refusal speaks of.
type refusedEcho struct {
	reconcile.Echo
	// isFixed is set when no update may carry the field. yields is set when it makes way for a field that the user changes.
	isFixed, yields bool
	// isDerived is set when it yields to a field that the server shows beside it, so that one follows from the other.
	isDerived bool
}

// mayGo reports whether leaving it out erases nothing.
func (echo refusedEcho) mayGo() bool {
	return echo.isFixed || !echo.Attribute.Has(api.Output) && (echo.Spare || echo.Unset || echo.isDerived)
}

// refusedEchoes finds the echoes that a refusal names.
func (o *Object) refusedEchoes(c *change, sent body, err error) []refusedEcho {
	var refused []refusedEcho
	objections := engine.Objections(err)
	for _, echo := range sent.Echoes {
		about := slices.DeleteFunc(slices.Clone(objections), func(text string) bool { return !mentions(text, echo.Name()) })
		if len(about) == 0 {
			continue
		}
		said := wordPattern(echo.Name()).ReplaceAllString(strings.Join(about, ", "), " ")
		one := refusedEcho{Echo: echo}
		one.isFixed = !saysOfValue().MatchString(said) && slices.ContainsFunc(about, func(text string) bool {
			return saysFixed().MatchString(wordPattern(echo.Name()).ReplaceAllString(text, " "))
		})
		for _, name := range c.roots {
			if saysEitherOr().MatchString(said) && name != reconcile.RootOf(echo.Path) && mentions(said, o.attribute(name).UpdatePlace()) {
				one.yields, one.isDerived = true, c.reading != nil && !value.IsZero(c.reading.Values[name])
			}
		}
		// An object that does not change stays out whole, rather than go with a gap in it.
		if i := slices.IndexFunc(sent.Echoes, func(outer reconcile.Echo) bool {
			return outer.Spare && strings.HasPrefix(echo.Path, outer.Path+".")
		}); i >= 0 {
			one.Echo = sent.Echoes[i]
		}
		refused = append(refused, one)
	}
	return refused
}

// withoutEchoes lists the rewordings that leave out what the server may have refused to take back.
func (o *Object) withoutEchoes(c *change, sent body, err error) []rewording {
	var all []rewording
	refused := o.refusedEchoes(c, sent, err)
	for _, echo := range refused {
		if next := refusing(c.wording, echo.Path); echo.mayGo() {
			if echo.isFixed {
				next.Fixed = append(slices.Clip(next.Fixed), echo.Path)
			} else if echo.yields {
				next.Yielded = append(slices.Clip(next.Yielded), echo.Path)
			}
			all = append(all, rewording{next, true})
		}
	}
	// No read follows a trial, so nothing would put back what a wrong guess erased.
	if c.isTrial || o.blamesChange(c, err) || !engine.IsInvalid(err) {
		return all
	}
	spare := slices.DeleteFunc(slices.Clone(sent.Echoes), func(echo reconcile.Echo) bool {
		return !(refusedEcho{Echo: echo}).mayGo()
	})
	// Only so many are tried, and servers most often refuse an empty value or a time that has passed.
	rank := func(echo reconcile.Echo) int { return map[bool]int{false: 1}[echo.Unset || echo.Attribute.IsTime()] }
	slices.SortStableFunc(spare, func(x, y reconcile.Echo) int { return cmp.Compare(rank(x), rank(y)) })
	var together []string
	for i, echo := range spare {
		if i < maxGuesses {
			all = append(all, rewording{refusing(c.wording, echo.Path), false})
		}
		// An overwrite may turn a flag on for being left out.
		if !echo.Attribute.Has(api.Required) && (echo.Spare || echo.Attribute.Type != api.Bool) {
			together = append(together, echo.Path)
		}
	}
	if len(together) > 1 {
		all = append(all, rewording{refusing(c.wording, together...), false})
	}
	return all
}

// blamesChange reports whether a refusal names an attribute that the user changes.
func (o *Object) blamesChange(c *change, err error) bool {
	said := strings.Join(engine.Objections(err), "\n")
	return slices.ContainsFunc(c.roots, func(name string) bool { return mentions(said, o.attribute(name).UpdatePlace()) })
}

func refusing(wording reconcile.Wording, paths ...string) reconcile.Wording {
	wording.Refused = slices.Concat(wording.Refused, paths)
	return wording
}

// explainEchoes adds to a refusal the values that it may be about, which no line of the configuration shows.
func (o *Object) explainEchoes(c *change, sent body, err error) error {
	const waysOn = "Set a value that the server accepts. If the server keeps what an update leaves out, the provider's maintainer " +
		"can say so with `only_if_configured: true` on the field in tfsmith.yaml"
	isUnseen := func(echo reconcile.Echo) bool { return !echo.Configured && echo.Attribute.IsInput() }
	var paths []string
	refused := o.refusedEchoes(c, sent, err)
	for _, echo := range refused {
		if isUnseen(echo.Echo) && !echo.mayGo() {
			paths = append(paths, echo.Path)
		}
	}
	if len(paths) > 0 {
		return &AttributeError{Path: paths[0], Err: fmt.Errorf(
			"%w\n\nThe configuration does not set %s, so the update sent back what the server has, and the server refuses that. "+
				"Leaving it out could erase it.\n\n%s", err, strings.Join(paths, ", "), waysOn)}
	}
	for _, echo := range sent.Echoes {
		if isUnseen(echo) && !echo.Spare && !echo.Unset && echo.Attribute.Type != api.Object {
			paths = append(paths, echo.Path)
		}
	}
	if len(paths) == 0 || !engine.IsInvalid(err) || o.blamesChange(c, err) || len(refused) > 0 {
		return err
	}
	return fmt.Errorf("%w\n\nThe update also sent back what the server has for %s, which the configuration does not set. "+
		"The server may be refusing one of those, and leaving it out could erase it.\n\n%s", err, strings.Join(paths, ", "), waysOn)
}
