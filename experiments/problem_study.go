package experiments

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/spec"
)

// studyRecord is what decides the values of a study's command, as far as bolab can see.
type studyRecord struct {
	Parameters  []space.Parameter `json:"parameters"`
	Constraints []string          `json:"constraints,omitempty"`
	// Candidates is their digest.
	Candidates string   `json:"candidates,omitempty"`
	Noisy      bool     `json:"noisy,omitempty"`
	Command    []string `json:"command"`
	Timeout    float64  `json:"timeout,omitempty"`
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
	outline := benchmarks.Problem{Space: study.Space, Noisy: study.Noisy}
	for _, objective := range study.Objectives {
		outline.Objectives = append(outline.Objectives, benchmarks.Objective(objective))
	}
	return source{
		Common: keys.Common, name: stem(keys.Study), record: problemRecord{Study: record}, outline: outline,
		open: func(_ context.Context, w *worker, _ core.Seed) (benchmarks.Problem, func(), error) {
			p := outline
			p.Evaluator = commandEvaluator(study.Command, w.index)
			return p, func() {}, nil
		},
	}, nil
}

// commandEvaluator runs a command for the trials of one run.
func commandEvaluator(program *command.Command, worker int) benchmarks.Evaluator {
	trial := 0
	return func(ctx context.Context, setting space.Setting, _ core.Seed) (benchmarks.Result, error) {
		trial++
		result, err := program.Run(ctx, command.Job{Setting: setting, Trial: trial, Worker: worker})
		if err != nil || result.Failure != "" {
			return benchmarks.Result{Failure: strings.TrimSpace(result.Failure + "\n" + result.Tail)}, err
		}
		return benchmarks.Exact(result.Values[program.Outcomes.Objectives[0]]), nil
	}
}

func describeStudy(study *spec.Study) (*studyRecord, error) {
	program, err := study.Runnable()
	if err != nil {
		return nil, err
	}
	record := &studyRecord{
		Parameters: study.Space.Parameters(), Noisy: study.Noisy,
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
		if _, value, ok := strings.Cut(argument, "="); ok && strings.HasPrefix(argument, "-") {
			argument = value
		}
		if err := digestNamed(record.Files, study.Dir, argument); err != nil {
			return nil, err
		}
	}
	return record, nil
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

func digestFile(digests map[string]string, name, path string) error {
	if info, _ := os.Stat(path); info == nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	digests[name] = fmt.Sprintf("%x", hash.Sum(nil))
	return err
}
