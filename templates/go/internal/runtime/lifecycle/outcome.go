package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-template/internal/runtime/engine"
	"terraform-provider-template/internal/runtime/reconcile"
	"terraform-provider-template/internal/runtime/value"
)

const (
	waysOnFromValue = "Set the value that the server has, or list the attribute under ignore_changes. If the server does store the value, " +
		"the provider's maintainer can say so with `rewritten: true` or `never_read: true` on the field in tfsmith.yaml"
	waysOnFromRemoval = "Set the value that you want, or list the attribute under ignore_changes to leave it as it is"
)

// AttributeError is an error about one attribute.
type AttributeError struct {
	// Path is the attribute's dotted path.
	Path string
	Err  error
}

func (e *AttributeError) Error() string { return e.Err.Error() }
func (e *AttributeError) Unwrap() error { return e.Err }

// outcome is what a read shows of a write.
type outcome struct {
	reading  *engine.Reading
	records  map[string]*reconcile.Record
	findings []reconcile.Finding
	// ignored lists the removals that did not take, and erased the hidden values that went because they were left out.
	ignored, erased []string
	// blanked lists the maps in which a removed key could only be emptied.
	blanked []string
	// moved lists the other values that changed for being left out, and gone those of them that were erased.
	moved, gone []string
	// appended lists the lists that the server added to, and did not replace.
	appended []string
	// lingering lists the maps, and leftovers the former variants, of which the server keeps what may be its own.
	lingering, leftovers []string

	isCreate bool
	redirect string
	// mayLag is set if the wait for a read that may be behind ran out.
	mayLag bool
	// mendErr is why a second write, in other words, failed.
	mendErr error
}

// fails reports whether a finding fails the step. A create only warns of what an update can put right, since an error would taint.
func (o *outcome) fails(finding reconcile.Finding) bool {
	return finding.Verdict == reconcile.NotApplied && (finding.Changed || o.isCreate && finding.Frozen)
}

// overruled lists the configured values that fail the step.
func (o *outcome) overruled() []string {
	var paths []string
	for _, finding := range o.findings {
		if o.fails(finding) {
			paths = append(paths, finding.Path)
		}
	}
	return paths
}

func (o *outcome) failed() []string {
	return slices.Concat(o.overruled(), o.ignored, o.erased, o.gone, o.appended)
}

// unapplied lists what does not show, whether or not it fails the step.
func (o *outcome) unapplied() []string {
	paths := slices.Clone(o.ignored)
	for _, finding := range o.findings {
		if finding.Verdict == reconcile.NotApplied {
			paths = append(paths, finding.Path)
		}
	}
	return paths
}

// err names each attribute that fails the step. It has no value in it, since the user may have marked any as sensitive.
func (o *outcome) err() error {
	failed := o.failed()
	if len(failed) == 0 {
		return nil
	}
	text := "the server accepted the request, but did not apply all of it:\n"
	if o.redirect != "" {
		text = fmt.Sprintf("the request was answered with a redirect to %s, and a read does not show that it was carried out:\n", o.redirect)
	}
	var advice []string
	for _, finding := range o.findings {
		if o.fails(finding) {
			text, advice = text+"\n  - "+describe(finding), append(advice, waysOnFromValue)
		}
	}
	for _, path := range o.ignored {
		text, advice = text+"\n  - "+path+" is no longer configured, and still has its value", append(advice, waysOnFromRemoval)
	}
	for _, path := range o.erased {
		text += "\n  - " + path + " had a hidden value, which is gone"
		advice = append(advice, "Set the hidden value again. With `cleared_if_omitted: true` on the field in tfsmith.yaml, "+
			"the provider's maintainer makes such an update fail before it is sent")
	}
	for _, path := range o.gone {
		text += "\n  - " + path + " could not be sent back as the server had it, and the server erased it because it was left out"
		advice = append(advice, "Set the value again. With `sends: overwrite` on the update in tfsmith.yaml, "+
			"the provider's maintainer tells the provider that the server erases what is left out")
	}
	for _, path := range o.appended {
		text += "\n  - " + path + " has elements twice, because the server added the list that was sent to the one that it had"
		advice = append(advice, "Remove the repeats on the server. With `only_if_configured: true` on the field or `sends: merge_patch` "+
			"on the update in tfsmith.yaml, the provider's maintainer keeps a list out of the updates that do not need it")
	}
	if o.mayLag {
		advice = append(advice, "If the API's reads lag further behind its writes, the provider's maintainer can allow for that with `timeouts.lag` in tfsmith.yaml")
	}
	text += "\n\n" + strings.Join(slices.Compact(advice), ".\n\n")
	if o.mendErr != nil {
		text += ".\n\nA second request, which sent the change in another form, failed too: " + errorsHead(o.mendErr)
	}
	return &AttributeError{Path: failed[0], Err: errors.New(text)}
}

// errorsHead is an error without the advice that follows it.
func errorsHead(err error) string {
	head, _, _ := strings.Cut(err.Error(), "\n\n")
	return head
}

func describe(finding reconcile.Finding) string {
	text := finding.Path + " has another value on the server than in the configuration"
	if value.IsEmpty(finding.Answer) {
		text = finding.Path + " is configured, but is missing or empty on the server"
	}
	if finding.Frozen {
		text += ", and no update can change it"
	}
	return text
}
