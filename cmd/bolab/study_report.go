package main

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/wholefile"
	"github.com/bolab-project/bolab/report/studypage"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
)

// report writes the study's page to a path, or if that is empty beside its file.
func (c studyCall) report(path string, showOutput bool) error {
	path = cmp.Or(path, strings.TrimSuffix(c.file.Path, filepath.Ext(c.file.Path))+".report.html")
	if err := checkPagePath(path); err != nil {
		return usageError{err}
	}
	forecasters, err := c.startForecasters(min(runtime.GOMAXPROCS(0), insight.MostForecasters))
	for _, forecaster := range forecasters {
		defer forecaster.Close()
	}
	if err != nil {
		return err
	}
	return c.open(func(s *study.Study) error {
		p, err := studypage.New(s, forecasters...).Page(c.Context(), studypage.Additions{Output: showOutput})
		if err != nil {
			return err
		}
		if err := wholefile.Replace(path, p.Write); err != nil {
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

// startForecasters returns those that it has started, which must be closed even if there is an error.
func (c studyCall) startForecasters(count int) (forecasters []*study.Adviser, err error) {
	catalog := newCatalog(c.Command)
	defer catalog.Close()
	for range count {
		forecaster, err := study.NewForecaster(c.Context(), c.file, catalog)
		if err != nil {
			return forecasters, err
		}
		forecasters = append(forecasters, forecaster)
	}
	return forecasters, nil
}
