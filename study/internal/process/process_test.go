package process

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

func TestCheck(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	here := self()
	for name, c := range map[string]struct {
		edit    func(*identity)
		want    Status
		applies bool
	}{
		"this process":      {func(*identity) {}, Alive, true},
		"an ended process":  {func(id *identity) { id.PID = ended.Process.Pid }, Dead, true},
		"a reused id":       {func(id *identity) { id.Start += "0" }, Dead, here.Start != ""},
		"before a reboot":   {func(id *identity) { id.Boot += "0" }, Dead, here.Boot != ""},
		"another host":      {func(id *identity) { id.Host, id.Boot = id.Host+"0", "other" }, Unknown, true},
		"a host's namesake": {func(id *identity) { id.Machine, id.Boot = id.Machine+"0", "other" }, Unknown, true},
		"another container": {func(id *identity) { id.Namespace, id.PID = "other", ended.Process.Pid }, Unknown, true},
	} {
		other := here
		c.edit(&other)
		description, _ := json.Marshal(other)
		if got := Check(string(description)); c.applies && got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
