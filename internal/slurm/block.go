package slurm

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// Block is the key slurm as a file gives it.
type Block struct {
	FileWait time.Duration        `yaml:"file_wait" above:"0" doc:"how long a file may take to show on another machine; 90s by default"`
	Sbatch   yamlfile.Map[string] `yaml:",rest"`
}

// Options is a checked [Block]. The zero value stands for an empty one.
type Options struct {
	arguments []string
	clusters  string
	fileWait  time.Duration
}

// FileWait returns how long a file may take to show on another machine. By
// default that is a little more than the minute for which NFS remembers a folder.
func (o Options) FileWait() time.Duration { return cmp.Or(o.fileWait, 90*time.Second) }

// The long options of sbatch(1): those that need a value, those that take none,
// those that may have one, and those that would hide a job or its files from us.
const (
	valued = `account acctg-freq batch bb bbf begin cluster-constraint clusters comment constraint container container-id
		core-spec cores-per-socket cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot dependency distribution exclude
		export export-file extra extra-node-info gid gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket gpus-per-task gres
		gres-flags hint kill-on-invalid-dep licenses mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu
		mincpus network nodefile nodelist nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket
		partition power prefer priority profile qos reservation segment signal sockets-per-node switches thread-spec
		threads-per-core time time-min tmp tres-bind tres-per-task wait-all-nodes wckey`
	switches = `consolidate-segments contiguous hold ignore-pbs no-requeue overcommit oversubscribe reboot spread-job
		spread-segments use-min-nodes`
	optional = `exclusive get-user-env nice no-kill oom-kill-step propagate`
	reserved = `array chdir error help input job-name open-mode output parsable quiet requeue test-only uid usage verbose
		version wait wrap`
)

func among(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

// Check returns the block's options, or its mistakes.
func (b Block) Check() (Options, error) {
	options := Options{fileWait: b.FileWait}
	var mistakes []error
	seen := map[string]bool{}
	for _, entry := range b.Sbatch {
		name, err := optionName(entry)
		if err == nil && seen[name] {
			err = entry.Errorf("the option %s is given twice", name)
		}
		if seen[name] = true; err == nil {
			err = options.add(name, entry)
		}
		mistakes = append(mistakes, err)
	}
	return options, errors.Join(mistakes...)
}

// optionName returns sbatch's name for a key. One that starts with -- need not be known, as sites add their own.
func optionName(entry yamlfile.Entry[string]) (string, error) {
	name, verbatim := strings.CutPrefix(entry.Name, "--")
	if !verbatim {
		name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	}
	if name == "memory" {
		name = "mem"
	}
	known := strings.Fields(valued + " " + switches + " " + optional)
	abbreviates := func(full string) bool { return strings.HasPrefix(full, name) } // as sbatch would take it
	switch {
	case slices.Contains(known, name):
		return name, nil
	case !regexp.MustCompile(`^[A-Za-z][\w-]+$`).MatchString(name):
		return "", entry.Errorf("%q is not the long name of an option of sbatch, such as partition or cpus-per-task", entry.Name)
	case among(reserved, name) || verbatim && slices.ContainsFunc(strings.Fields(reserved), abbreviates):
		return "", entry.Errorf("bolab needs control of this option in order to follow its jobs; remove it")
	case verbatim:
		return name, nil
	}
	if nearest, ok := spelling.Nearest(name, append(known, "file_wait")); ok {
		return "", entry.Errorf("sbatch has no option %q; did you mean %q? If your site has added it, write --%[1]s", name, nearest)
	}
	return "", entry.Errorf("sbatch has no option %q; if your site has added it, write --%[1]s", name)
}

func (o *Options) add(name string, entry yamlfile.Entry[string]) error {
	var on bool
	switch isBool := entry.Decode(&on) == nil; {
	case entry.Value == "" || strings.ContainsRune(entry.Value, 0):
		return entry.Errorf("%q cannot be the value of an option", entry.Value)
	case name == "clusters":
		o.clusters = entry.Value
	case among(switches, name) && !isBool:
		return entry.Errorf("expected true or false, found %q", entry.Value)
	case among(valued, name) || !isBool:
		o.arguments = append(o.arguments, "--"+name+"="+entry.Value)
	case on:
		o.arguments = append(o.arguments, "--"+name)
	}
	return nil
}
