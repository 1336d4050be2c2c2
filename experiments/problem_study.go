package experiments

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sourcecode"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/study/spec"
)

// studyRecord is what decides the values of a study's command, as far as bolab can see.
type studyRecord struct {
	Parameters  []space.Parameter `json:"parameters"`
	Constraints []string          `json:"constraints,omitempty"`
	// Candidates is their digest.
	Candidates string       `json:"candidates,omitempty"`
	Outcomes   []string     `json:"outcomes,omitempty"`
	Fidelity   string       `json:"fidelity,omitempty"`
	Priors     []loop.Prior `json:"priors,omitempty"`
	Noisy      bool         `json:"noisy,omitempty"`
	Command    []string     `json:"command"`
	Timeout    float64      `json:"timeout,omitempty"`
	// Files holds the digests of those that the command names.
	Files map[string]string `json:"files,omitempty"`
}

func (l *loader) studySource(entry yamlfile.Node) (source, error) {
	var keys struct {
		Common
		Study string `yaml:"study,required"`
	}
	if err := entry.Decode(&keys); err != nil {
		return source{}, err
	}
	study, err := spec.Load(resolve(l.Dir, keys.Study))
	if err != nil {
		return source{}, entry.Key("study").Errorf("%w", err)
	}
	record, err := describeStudy(study)
	if err != nil {
		return source{}, entry.Key("study").Errorf("%w", err)
	}
	task := study.Task()
	outline := benchmarks.Problem{
		Space: task.Space, Constraints: task.Constraints, Fidelity: task.Fidelity, Resumes: task.Fidelity != "", Costs: task.Costs, Noisy: task.Noisy,
	}
	for _, objective := range task.Objectives {
		outline.Objectives = append(outline.Objectives, benchmarks.Objective(objective))
	}
	return source{
		Common: keys.Common, name: stem(keys.Study), outline: outline, priors: task.Priors,
		record:      problemRecord{Code: codeOf("", "experiments.loader.studySource"), Study: record},
		whereabouts: whereabouts{resolve(l.Dir, keys.Study), foldersNamed(study.Dir, record.Command)},
		open: func(_ context.Context, w *worker, _ core.Seed) (benchmarks.Problem, func(), error) {
			root, err := os.MkdirTemp("", "bolab-run-")
			p, jobs := outline, &commandJobs{study: study, worker: w.index, root: root, checkpoints: map[string]checkpoint{}}
			p.Evaluator = jobs.evaluate
			return p, func() { _ = os.RemoveAll(root) }, err
		},
	}, nil
}

func describeStudy(study *spec.Study) (*studyRecord, error) {
	program, err := study.Runnable()
	if err != nil {
		return nil, err
	}
	task := study.Task()
	record := &studyRecord{
		Parameters: study.Space.Parameters(), Outcomes: study.Outcomes.Others, Fidelity: task.Fidelity, Priors: task.Priors, Noisy: study.Noisy,
		Command: program.Arguments, Timeout: program.Timeout.Seconds(), Files: map[string]string{},
	}
	var limits struct {
		Constraints []string                    `yaml:"constraints,single"`
		Others      yamlfile.Map[yamlfile.Node] `yaml:",rest"`
	}
	if err := study.Decode(&limits); err != nil {
		return nil, err
	}
	record.Constraints = limits.Constraints
	if candidates := study.Space.Candidates(); candidates != nil {
		record.Candidates = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, candidates)))
	}
	for _, argument := range program.Arguments {
		if err := digestNamed(record.Files, study.Dir, valueOf(argument)); err != nil {
			return nil, err
		}
	}
	return record, nil
}

// valueOf returns the value of an argument such as --data=train.csv, or else the argument.
func valueOf(argument string) string {
	if _, value, ok := strings.Cut(argument, "="); ok && strings.HasPrefix(argument, "-") {
		return value
	}
	return argument
}

// foldersNamed returns a command's own folder, those that it names, and those of the scripts that it names.
func foldersNamed(dir string, arguments []string) []string {
	folders := []string{dir}
	for _, argument := range arguments {
		path := resolve(dir, valueOf(argument))
		if info, err := os.Stat(path); err == nil && (info.IsDir() || isSource(path)) {
			folders = append(folders, folderOf(path))
		}
	}
	return folders
}

// digestNamed adds the digest of the file that a word names, if it names one,
// or those of the Go and Python files in the folder that it names.
func digestNamed(digests map[string]string, dir, word string) error {
	path := resolve(dir, word)
	if info, _ := os.Stat(path); info == nil || !info.IsDir() || word == "" {
		return digestFile(digests, word, path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); err == nil && (ext == ".go" || ext == ".py") {
			err = digestFile(digests, word+"/"+entry.Name(), filepath.Join(path, entry.Name()))
		}
	}
	return err
}

func digestFile(digests map[string]string, name, path string) (err error) {
	if info, _ := os.Stat(path); info == nil || !info.Mode().IsRegular() {
		return nil
	}
	digests[name], err = sourcecode.DigestFile(path)
	return err
}
