package plugin

import (
	"context"
	"fmt"

	"terraform-provider-template/internal/runtime/hook"
	"terraform-provider-template/internal/runtime/lifecycle"
	"terraform-provider-template/internal/runtime/upload"
	"terraform-provider-template/internal/runtime/value"
)

// files gives the lifecycle a mark for each file, which it treats as any other value that is never read.
func (s *step) files(_ context.Context, shared *hook.Step, next func() error) error {
	config, prior, plan := shared.Config, shared.Prior, shared.Plan
	before := s.FilesIn(prior)
	if len(before) == 0 || s.verb == "read" || s.verb == "delete" {
		return next()
	}
	var files lifecycle.Files
	var doubt, err error
	if s.verb == "plan" {
		files, doubt, err = s.PlanFiles(config, prior)
	} else {
		files, err = s.SettleFiles(plan)
	}
	if err != nil {
		return err
	}
	if doubt != nil {
		s.refusal = fmt.Errorf("the object is not replaced, because its successor could not be made: %w.\n\n"+
			"If an earlier step of the apply writes the file, set the file's sha256 from that step", doubt)
	}

	defer s.MarkFiles(files)()
	shared.Config, shared.Prior, shared.Plan = files.In(config), before.In(prior), files.In(plan)
	err = next()
	shared.Config, shared.Prior = config, prior
	if s.verb == "plan" {
		shared.Plan = value.Merge(shared.Plan, files)
		if err == nil && len(shared.Replace) > 0 {
			return s.refusal
		}
		return err
	}
	shared.Plan = plan
	for name, v := range files {
		// An update that failed may not have got as far as the file.
		if err != nil && prior != nil && !value.Equal(shared.State[name], upload.Mark(v)) {
			v = before[name]
		}
		if shared.State != nil {
			shared.State = value.Merge(shared.State, value.Object{name: v})
		}
	}
	return err
}
