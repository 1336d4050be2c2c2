package study

import (
	"context"
	"slices"

	"github.com/bolab-project/bolab/study/store"
)

// OldResults is the user's word on the results that came from the study's command before it was edited.
type OldResults string

// The choices. The zero value is that of a user who has not been asked.
const (
	Keep    OldResults = "keep"
	Retract OldResults = "retract"
)

// UseCommand lets an owner run the file's command. If runs have stored results of another
// command, it is refused unless old says what is to become of those. The answer is stored.
func (s *Study) UseCommand(ctx context.Context, owner *Owner, old OldResults) error {
	owner.command = s.identity.command
	s.mu.Lock()
	settled := s.store == nil || old.isMoot(s.ledger.header, owner.command)
	s.mu.Unlock()
	if settled {
		if old == Retract {
			s.Location.Say("note: nothing is retracted, as the study's command is the same as before; 'bolab tell --retract' withdraws trials for any other reason")
		}
		return nil
	}
	if _, err := s.sweep(ctx, owner); err != nil {
		return err
	}
	return s.write(ctx, func(d *draft) error {
		if old.isMoot(d.header, owner.command) {
			return nil
		}
		return d.replaceCommand(owner.command, old)
	})
}

// isMoot reports whether a command's results simply join the stored ones. A store that names no command takes any, unless told otherwise.
func (old OldResults) isMoot(header store.Header, mark string) bool {
	return slices.Contains(header.Commands, mark) || len(header.Commands) == 0 && old != Retract
}

func (d *draft) replaceCommand(mark string, old OldResults) error {
	ran := slices.DeleteFunc(slices.Clone(d.ledger.trials), func(t Trial) bool {
		// A lost promotion would go on from the old command's checkpoint.
		return t.Owner == "" || t.State == store.Retracted || t.State == store.Lost && (t.Continues == 0 || t.Rerun > 0)
	})
	earlier := slices.Clone(d.header.Commands)
	switch {
	case len(ran) == 0 || old == Retract:
		earlier = nil
		for _, t := range ran {
			t.State, t.Note = store.Retracted, "the command has been edited since"
			d.revise(t)
		}
	case old != Keep:
		return d.ledger.spec.Key("command").Errorf("this is not the command that ran %d of the stored trials. Say once whether their results still hold:\n"+
			"  --old-results keep       they do, as after a change of paths or logging\n"+
			"  --old-results retract    they do not; they stay listed, and 'bolab tell --amend' can bring one back", len(ran))
	}
	d.header.Commands, d.newHeader = append(earlier, mark), true
	return nil
}

// signCommand notes whose results the trials that are handed out to o will be.
func (o *Owner) signCommand(d *draft) error {
	switch {
	case o == nil || o.command == "":
	case len(d.header.Commands) == 0:
		d.header.Commands = []string{o.command}
	case !slices.Contains(d.header.Commands, o.command):
		return refuse("another run has since given this study a different command, so this one starts no more trials")
	}
	return nil
}
