package experiments

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/host"
)

// Limits on an experiment. The last two bound the memory that its results take.
const (
	maxName        = 100 // characters
	maxMethods     = 500
	maxProblems    = 1000
	maxRuns        = 200_000
	maxEvaluations = 20_000_000
)

// Experiment is a file's methods and problems, checked and ready to run.
type Experiment struct {
	// Name is that of the file, without its folder and extension.
	Name string

	// dir is the start of the file's relative paths.
	path, dir string
	source    []byte
	catalog   *host.Catalog
	settings  Comparison
	slurm     slurm.Options
	methods   []contender
	problems  []problem
}

// loader resolves the parts of one file, and gathers their mistakes.
type loader struct {
	method.Resolver
	Comparison
	mistakes []error
}

// Load reads an experiment file, and finds its components in catalog. Mistakes
// in the file are reported together, each as a [*yamlfile.Error].
func Load(ctx context.Context, path string, catalog *host.Catalog) (*Experiment, error) {
	return load(ctx, path, filepath.Dir(path), catalog)
}

// load is Load for a file whose relative paths start from dir.
func load(ctx context.Context, path, dir string, catalog *host.Catalog) (*Experiment, error) {
	// This is a Definition whose problems wait until their kinds are known.
	var file struct {
		Comparison
		Problems []yamlfile.Node `yaml:"problems,required"`
	}
	if err := yamlfile.Load(path, &file); file.Has("parameters") && !file.Has("problems") {
		return nil, file.Errorf("this is a study, not an experiment; give it to bolab run, or compare methods on it with problems: [{study: FILE}] in an experiment")
	} else if err != nil {
		return nil, err
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	l := &loader{Resolver: method.Resolver{Catalog: catalog, Dir: dir}, Comparison: file.Comparison}
	if err := l.checkCounts(len(file.Problems)); err != nil {
		return nil, err
	}
	if l.Workers > 0 && l.Batch > 0 {
		l.note(l.Key("workers").Errorf("workers start a trial whenever one ends, and so make no batches; give either workers or batch"))
	}
	e := &Experiment{Name: stem(path), path: path, dir: dir, source: source, catalog: catalog, settings: file.Comparison}
	e.problems = l.problems(ctx, file.Problems)
	e.methods = l.methods(ctx, e.problems)
	l.note(l.checkEvaluations(e))
	l.checkBaseline(e.methods)
	e.slurm, err = l.Slurm.Check()
	l.note(err)
	if err := cmp.Or(ctx.Err(), errors.Join(l.mistakes...)); err != nil {
		return nil, err
	}
	return e, nil
}

// note keeps a mistake, if there is one that has not been seen, and reports whether there is none.
func (l *loader) note(err error) bool {
	const most = 20
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			l.note(part)
		}
	} else if err != nil && len(l.mistakes) < most && !slices.ContainsFunc(l.mistakes, func(old error) bool { return old.Error() == err.Error() }) {
		l.mistakes = append(l.mistakes, err)
	}
	return err == nil
}

func (l *loader) checkCounts(problems int) error {
	methods := len(l.Methods)
	if l.Matrix != nil {
		methods += len(l.Matrix.Surrogate) * len(l.Matrix.Acquisition)
	}
	switch runs := methods * problems * l.Seeds.Count; {
	case methods == 0:
		return l.Key("methods").Errorf("there is nothing to compare; give methods or a matrix")
	case methods > maxMethods:
		return l.Key("methods").Errorf("%d methods are more than the limit of %d", methods, maxMethods)
	case problems > maxProblems:
		return l.Key("problems").Errorf("%d problems are more than the limit of %d", problems, maxProblems)
	case runs > maxRuns:
		return l.Key("seeds").Errorf("%d runs are more than the limit of %d; split the experiment", runs, maxRuns)
	}
	return nil
}

func (l *loader) checkEvaluations(e *Experiment) error {
	total := 0
	for _, p := range e.problems {
		evaluations := cmp.Or(p.Budget, results.MaxTrials)
		if p.Cost > 0 {
			// An evaluation of a function or a table costs at least 1.
			evaluations = min(evaluations, p.size())
		}
		total += evaluations * len(e.methods) * l.Seeds.Count
	}
	if total > maxEvaluations {
		return l.Key("budget").Errorf("up to %d evaluations in all are more than the limit of %d; lower the budget, or split the experiment", total, maxEvaluations)
	}
	return nil
}

// resolve returns the path that a path in a file in dir stands for.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// checkName reports why a name cannot label results.
func checkName(at yamlfile.Node, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return at.Errorf("a name must not be empty")
	case utf8.RuneCountInString(name) > maxName:
		return at.Errorf("the name is longer than the limit of %d characters", maxName)
	case output.Harmless(name) != name:
		return at.Errorf("the name %q holds a character that cannot be printed", name)
	}
	return nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// lock describes the experiment, for the given results folder.
func (e *Experiment) lock(folder results.Folder) (results.Lock, error) {
	file, err := relativePath(string(folder), e.path)
	lock := results.Lock{
		Format: results.Format, Name: e.Name, File: filepath.ToSlash(file),
		Build: thisBuild(),
		Seeds: results.Seeds{From: e.settings.Seeds.From, Count: e.settings.Seeds.Count},
		Batch: max(e.settings.Batch, 1), Workers: e.settings.Workers, Initial: e.settings.Initial, Baseline: e.settings.Baseline,
		OnMeasurement: e.settings.ScoredOn == "measurement",
	}
	for _, p := range e.problems {
		lock.Problems = append(lock.Problems, p.Problem)
	}
	for _, m := range e.methods {
		lock.Methods = append(lock.Methods, m.Method)
		for _, p := range e.problems {
			lock.Series = append(lock.Series, results.Series{Method: m.Name, Problem: p.Name, ID: lock.Spec(m.Method, p.Problem).ID()})
		}
	}
	return lock, err
}

// relativePath returns the way from a folder to a file, which is absolute between two volumes.
func relativePath(folder, file string) (string, error) {
	folder, folderErr := filepath.Abs(folder)
	file, fileErr := filepath.Abs(file)
	relative, _ := filepath.Rel(folder, file)
	return cmp.Or(relative, file), errors.Join(folderErr, fileErr)
}

// recordOf returns the JSON that identifies a method or a problem.
func recordOf(at yamlfile.Node, record any) (json.RawMessage, error) {
	text, err := json.Marshal(record)
	if err != nil {
		return nil, at.Errorf("%w", err)
	}
	return text, nil
}
