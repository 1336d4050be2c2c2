package main

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/report/studypage"
	"github.com/bolab-project/bolab/study"
)

// report writes the study's page to a path, or if that is empty beside its file.
func (c studyCall) report(path string) error {
	path = cmp.Or(path, strings.TrimSuffix(c.file.Path, filepath.Ext(c.file.Path))+".report.html")
	if err := checkPagePath(path); err != nil {
		return usageError{err}
	}
	return c.advise(study.NewForecaster, func(s *study.Study, forecaster *study.Adviser) error {
		p, err := studypage.New(s, forecaster).Page(c.Context())
		if err != nil {
			return err
		}
		var html bytes.Buffer
		if err := p.Write(&html); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, html.Bytes(), 0o666); err != nil {
			return err
		}
		if s.Len() == 0 {
			c.say(noResult(s).Error())
		}
		for _, warning := range p.Warnings {
			c.say("warning: " + output.Harmless(warning))
		}
		c.say("wrote " + path)
		return nil
	})
}
