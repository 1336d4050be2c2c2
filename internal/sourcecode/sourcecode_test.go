package sourcecode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAFileIsKnownByItsCode(t *testing.T) {
	digest := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		sum, err := DigestFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	for _, test := range []struct {
		name, a, b string
		same       bool
	}{
		{"a.py", "x = 1\ny = 'a'\n", "# It's {x}.\r\nx = 1  # \"one\r\n\r\n  # two\ny = 'a' # '''", true},
		{"a.py", "s = '''a'''\nx = 1", "s = '''a'''\n# one\nx = 1", true},
		{"a.py", "if a:\n  b\nc", "if a:\n  b\n  c", false},
		{"a.py", "c = '#f00'", "c = '#0f0'", false},
		{"a.py", `c = "\" #f00"`, `c = "\" #0f0"`, false},
		{"a.py", "s = '''\n# a\n'''", "s = '''\n# b\n'''", false},
		{"a.py", "s = '''\na\n'''", "s = '''\n\na\n'''", false},
		{"a.py", `s = f"{"#".join(a)}"`, `s = f"{"#".join(b)}"`, false},
		{"a.py", "#!/bin/python2\n", "#!/bin/python3\n", false},
		{"a.py", "# /// script\n# dependencies = ['a']\n", "# /// script\n# dependencies = ['b']\n", false},
		{"a.go", "var a = 1\n", "// One.\n\nvar a=1 // two\n", true},
		{"a.go", "var a = `// b`", "var a = `// c`", false},
		{"a.go", "//go:embed a\nvar a string", "//go:embed b\nvar a string", false},
		{"a.go", "// int a = 1;\nimport \"C\"", "// int a = 2;\nimport \"C\"", false},
		{"a.csv", "# a", "# b", false},
	} {
		if same := digest(test.name, test.a) == digest(test.name, test.b); same != test.same {
			t.Errorf("%q and %q are the same: %v", test.a, test.b, same)
		}
	}
}

// In these files, only a change of a number that ends in 1 can change what Run does with the entry "chosen".
var example = map[string]string{
	"go.mod": "module m\nrequire (\n\tx.org/go-used/v2 v2.0.11\n\tx.org/idle v1.0.10\n)",
	"a/a.go": `package a
import (other "m/b"; "m/quiet"; "x.org/go-used/v2")
func Run() { shadowed := 21; var s shape = other.New(shadowed); s.Area(); helper{}.called(); used.F(); quiet.Say(); list() }
type shape interface{ Area() }
func init() { _ = 31 }
func list() []Entry { return []Entry{{"chosen", 41, "base"}, {"base", inBase}, {"another", inAnother}, {51, "unnamed"}} }`,
	"a/more.go": `package a
type helper struct{ field int }
func (helper) called() { _ = map[int]int{key: 61} }
func (helper) idle() { _ = 20 }
func (helper) String() string { return "71" }
func shadowed() { _ = 30 }
func field() { _ = 40 }
const key = 81
var inBase = 91
var inAnother = 50`,
	"a/a_test.go": "package a\nfunc init() { _ = 60 }",
	"b/b.go":      "package b\ntype square[T any] struct{}\nfunc New(int) *square[int]\nfunc (*square[T]) Area() { _ = 101 }\nfunc Idle() { _ = 70 }",
	"b/b.s":       "111",
}

func exampleWith(old, new string) *Module {
	files := fstest.MapFS{}
	for name, text := range example {
		files[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, old, new))}
	}
	return &Module{Files: files, Ignored: []string{"quiet"}, Registries: []string{"[]Entry"}}
}

func TestADigestCoversWhatIsUsed(t *testing.T) {
	changes := func(chosen, old string) bool {
		before, err := exampleWith("", "").Digest(chosen, "a.Run")
		after, errAfter := exampleWith(old, old+"9").Digest(chosen, "a.Run")
		if err != nil || errAfter != nil {
			t.Fatal(err, errAfter)
		}
		return before != after
	}
	for _, number := range strings.Fields(".11 21 31 41 51 61 71 81 91 101 111 .10 20 30 40 50 60 70") {
		if got := changes("chosen", number); got != strings.HasSuffix(number, "1") {
			t.Errorf("an edit of %s changes the digest: %v", number, got)
		}
	}
	if !changes("computed", "50") {
		t.Error("an entry was left out, although any might be the chosen one")
	}
}

func TestMissingCodeIsAnError(t *testing.T) {
	for _, root := range []string{"a.Gone", "a.helper.gone", "gone.Run"} {
		if _, err := exampleWith("", "").Digest("", root); err == nil {
			t.Errorf("%s has a digest", root)
		}
	}
	if _, err := exampleWith("m/b", "m/gone").Digest("", "a.Run"); err == nil {
		t.Error("a missing package was passed over")
	}
}
