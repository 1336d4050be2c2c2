package study

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// maxMarks bounds the marks in a header, from which the oldest drop out.
const maxMarks = 96

// identity tells a study's file from an unrelated one of the same name, which in a shared database
// would name the same study. A file belongs to a study if its place or its purpose is among the stored marks.
type identity struct {
	// place outlasts any edit on one host, purpose most edits as other hosts see them, and content a move or a copy.
	place, purpose, content string
	// command is the mark of the command alone, whose text may hold a secret.
	command string
	source  string
	// accepted and recorded spare a long run from doing either again.
	accepted, recorded bool
	// unwritable is nil, or the reason why the file may only read the study.
	unwritable error
}

func newIdentity(file *spec.Study) identity {
	host, _ := os.Hostname()
	dir, err := filepath.EvalSymlinks(file.Dir)
	if err != nil {
		dir = file.Dir
	}
	path := filepath.Join(dir, filepath.Base(file.Path))
	var names []string
	for _, column := range file.Space.Columns() {
		names = append(names, column.Name)
	}
	mark := func(parts ...any) string { return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))) }
	return identity{
		place:   mark(host, path),
		purpose: mark(path, names, file.Outcomes.Objectives, file.Key("command").Content()),
		content: mark(file.Content()),
		command: mark(file.Key("command").Content()),
		source:  path + " on " + host,
	}
}

// reading changes whenever the file might read a stored trial in another way.
func (id *identity) reading() string { return id.content + " " + bolab.Version }

// check returns an error if a header is that of another file's study. A copy of that file may still read it.
func (id *identity) check(header store.Header, where store.Location) error {
	if id.accepted || !where.IsShared() || where.Chosen || len(header.Files) == 0 {
		return nil
	}
	has := func(mark string) bool { return slices.Contains(header.Files, mark) }
	switch {
	case has(id.place) || has(id.purpose) && has(id.content):
	case has(id.purpose):
		where.Say("note: this file shares the study %q with %s; to keep them apart, rename it", where.Study, header.Source)
	case has(id.content):
		// In another folder, the same command may run another program.
		if id.unwritable == nil {
			where.Say("note: these are the trials of %s, of which this file is a copy", header.Source)
		}
		id.unwritable = namesake(header, where, "is a copy of that one in another folder")
		return nil
	default:
		return namesake(header, where, "differs from that one")
	}
	id.accepted, id.unwritable = true, nil
	return nil
}

func namesake(header store.Header, where store.Location, how string) error {
	return refuse("the database already has a study named %q, from %s, and this file %s.\n"+
		"If it is another study, rename the file, or choose a name with ?study=NAME in the URL. If it is the same, say so with\n"+
		"  --store %s\nand once that has stored something, the file is known", where.Study, header.Source, how, shell.Quote(where.String()))
}

// sign returns a header with the file's marks as the latest.
func (id *identity) sign(header store.Header) store.Header {
	own := []string{id.place, id.purpose, id.content}
	others := slices.DeleteFunc(slices.Clone(header.Files), func(mark string) bool { return slices.Contains(own, mark) })
	header.Files, header.Source = append(others[max(len(others)+len(own)-maxMarks, 0):], own...), id.source
	return header
}
