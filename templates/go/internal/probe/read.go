package main

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/api"
	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
	"terraform-provider-template/internal/snapshot"
)

// mark is the random text that the probe puts in its values.
var mark = regexp.MustCompile(`tfacc[a-z]{6}`)

// read gets an object, and says what has become of each of the values that were sent.
func read(ctx context.Context, e *engine.Engine, resource *api.Resource, o order, latest *latestRead) (reply, error) {
	reading, at, err := snapshot.Read(ctx, e, resource, o.At)
	if err == nil {
		reading, err = e.AwaitReady(ctx, resource, at, reading)
	}
	*latest = latestRead{resource, lifecycle.ImportID(resource, at), reading}
	if reading == nil {
		return reply{}, err
	}
	verdicts := map[string]string{}
	for name, sent := range reconcile.Chosen(resource.Attributes, o.Values, o.Values) {
		verdicts[name] = verdictOf(api.Find(resource.Attributes, name), sent, reading.Values, o.Before)
	}
	return reply{At: at, Values: reading.Values, Document: reading.Document, Verdicts: verdicts}, err
}

func verdictOf(a *api.Attribute, sent any, answers, before value.Object) string {
	answer, present := answers[a.Name]
	switch {
	case !present:
		return "absent"
	case value.Equal(sent, answer):
		return "kept"
	case reconcile.Masks(a, answer):
		return "masked"
	}
	write := reconcile.Write{Chosen: value.Object{a.Name: sent}, Prior: before, Before: before, Answer: answers}
	_, findings := reconcile.Remember([]api.Attribute{*a}, &reconcile.Memory{}, write)
	switch {
	case !slices.ContainsFunc(findings, func(f reconcile.Finding) bool { return f.Verdict == reconcile.NotApplied }):
		return "respelled"
	case isRewritten(a, sent, answer, before[a.Name]):
		return "rewritten"
	}
	return "ignored"
}

// isRewritten reports whether a text was made from the one sent. A default, an old value and a text cut short are not.
func isRewritten(a *api.Attribute, sent, answer, before any) bool {
	wanted, isText := sent.(string)
	got, _ := answer.(string)
	wanted, got = strings.ToLower(wanted), strings.ToLower(got)
	if !isText || strings.HasPrefix(wanted, got) || value.Equal(answer, before) || value.JSON(answer) == a.Default {
		return false
	}
	if len(a.Enum) > 0 {
		return !slices.ContainsFunc(a.Enum, func(word string) bool { return strings.EqualFold(word, got) })
	}
	own := mark.FindString(wanted)
	return !value.IsEmpty(before) || own != "" && strings.Contains(got, own)
}
