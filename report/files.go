package report

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/report/ioh"
	"github.com/bolab-project/bolab/report/page"
)

// ExportFile is the name of the archive for IOHanalyzer in a results folder.
const ExportFile = "iohanalyzer.zip"

// WriteExperiment writes the report into the folder of r, with the files of its
// figures and tables and the export, in place of those of any earlier report.
func WriteExperiment(r *results.Results) error {
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	written := map[string]bool{}
	write := func(name string, content func(io.Writer) error) {
		written[r.Folder.Path(name)] = true
		writers.Go(func() error { return r.Folder.Write(name, content) })
	}
	write(ExportFile, func(w io.Writer) error { return ioh.Write(w, r) })
	p := Experiment(r)
	write(results.ReportFile, p.Write)
	for _, file := range p.Files() {
		write(file.Path, func(w io.Writer) error {
			_, err := w.Write(file.Content())
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	return removeExcept(r.Folder, written)
}

// RemoveExperiment removes what [WriteExperiment] wrote beside the page. Files
// with other names, such as a user's edit of a figure, stay.
func RemoveExperiment(folder results.Folder) error { return removeExcept(folder, nil) }

func removeExcept(folder results.Folder, keep map[string]bool) error {
	paths := []string{folder.Path(ExportFile)}
	for name, pattern := range map[string]string{
		page.FiguresFolder: `^((score|regret)(-time|-clock)?(-\d+)?|rank|heatmap|pairs|critical-difference|targets|overhead)\.(svg|pdf)$`,
		page.TablesFolder:  `^(ranking|runs|incidents|pairs|pairs-by-problem|friedman|final|targets|overhead|methods|problems)\.(csv|md|tex)$`,
	} {
		entries, err := os.ReadDir(folder.Path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		ours := regexp.MustCompile(pattern)
		for _, entry := range entries {
			if ours.MatchString(entry.Name()) {
				paths = append(paths, folder.Path(name, entry.Name()))
			}
		}
	}
	for _, path := range paths {
		if keep[path] {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
