package host

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
)

func TestDeathAndRestart(t *testing.T) {
	b := newBench(t)
	surrogate, sibling, query := b.plane("slope=2"), b.plane(), core.Query{X: points(1, 2)}
	model := must(sibling.Fit(b.ctx, dataWith(""))).Model

	_, err := surrogate.Fit(b.ctx, dataWith("exit"))
	wantError(t, err, true, "surrogate plane (plugin models): fit", "exit status 3", "last words")

	fresh := must(surrogate.Fit(b.ctx, dataWith(""))).Model
	wantEqual(t, must(fresh.Predict(b.ctx, query)).Mean[0], 1+2*query.X.Data[0])
	must(sibling.Fit(b.ctx, dataWith(""))) // one death costs one error
	wantError(t, errorOf(model.Predict(b.ctx, query)), true, "exit status 3")
}

func TestDeathBetweenCalls(t *testing.T) {
	b := newBench(t)
	acquisition, situation := b.gap(""), situationOf(planeModel{})
	scorer := must(acquisition.Prepare(b.ctx, situation)).Scorer
	process := acquisition.stream.process
	process.runner.group.Kill()
	<-process.ctx.Done()

	must(acquisition.Prepare(b.ctx, situation))
	wantWords(t, b.output(), "[others] starting again, since its process ended")
	wantError(t, errorOf(scorer.Score(b.ctx, make([]core.Prediction, 1))), true, "acquisition gap", "process ended")
}

func TestSurrogateDiesDuringRelay(t *testing.T) {
	b := newBench(t)
	surrogate := b.plane()
	for _, order := range []string{"", "ignore errors"} {
		acquisition := b.gap(order)
		stream := acquisition.stream
		doomed := must(surrogate.Fit(b.ctx, dataWith("predict exit"))).Model
		wantError(t, errorOf(acquisition.Prepare(b.ctx, situationOf(doomed))), true, "surrogate plane", "exit status 3")
		must(acquisition.Prepare(b.ctx, situationOf(must(surrogate.Fit(b.ctx, dataWith(""))).Model)))
		if acquisition.stream != stream {
			t.Error("the acquisition needed a new stream")
		}
	}
}

const shortLimit = patience(50 * time.Millisecond)

func TestDeadlines(t *testing.T) {
	b := newBench(t)
	surrogate, endless := b.plane(), b.gap("ask for ever")
	b.pool.patience = shortLimit
	wantError(t, errorOf(surrogate.Fit(b.ctx, dataWith("hang"))), true, "killed after 50ms", timeoutVariable)
	wantError(t, errorOf(endless.Prepare(b.ctx, situationOf(planeModel{}))), true, "killed after 50ms", timeoutVariable)
	b.pool.patience = 0
	must(surrogate.Fit(b.ctx, dataWith("")))
}

func TestTimeoutVariable(t *testing.T) {
	t.Setenv(timeoutVariable, "")
	if small, large := must(readPatience()).limit(forNumbers(10)), must(readPatience()).limit(forNumbers(1e6)); small < 2*time.Minute || large < time.Hour {
		t.Errorf("the limits %v and %v are too tight", small, large)
	}
	t.Setenv(timeoutVariable, "90s")
	wantEqual(t, must(readPatience()).limit(time.Hour), 90*time.Second)
	t.Setenv(timeoutVariable, "soon")
	b := newBench(t)
	wantError(t, errorOf(b.pool.Surrogate(b.ctx, b.spec(planeRef))), false, timeoutVariable, `"soon"`)
}

// cancellingModel ends a context in the middle of a relayed query.
type cancellingModel struct{ cancel func() }

func (m cancellingModel) Predict(ctx context.Context, _ core.Query) (core.Prediction, error) {
	m.cancel()
	return core.Prediction{}, ctx.Err()
}

func TestCancellation(t *testing.T) {
	b := newBench(t)
	surrogate, acquisition := b.plane(), b.gap("")
	ctx, cancel := context.WithTimeout(b.ctx, 20*time.Millisecond)
	defer cancel()
	_, err := surrogate.Fit(ctx, dataWith("hang"))
	wantError(t, err, false, "surrogate plane")
	wantEqual(t, errors.Is(err, context.DeadlineExceeded), true)
	must(surrogate.Fit(b.ctx, dataWith("")))

	ctx, cancel = context.WithCancel(b.ctx)
	_, err = acquisition.Prepare(ctx, situationOf(cancellingModel{cancel}))
	wantEqual(t, errors.Is(err, context.Canceled), true)
	must(acquisition.Prepare(b.ctx, situationOf(planeModel{})))
}

func TestOutput(t *testing.T) {
	b := newBench(t)
	must(b.plane().Fit(b.ctx, dataWith("print")))
	b.pool.Close()
	wantWords(t, b.output(), "[models] to stdout\n", `[models] {"@message": 1, "@level": []}`+"\n")
}

func TestFlood(t *testing.T) {
	b := newBench(t)
	_, err := b.plane().Fit(b.ctx, dataWith("flood"))
	wantError(t, err, true, "the end")
	wantWords(t, b.output(), "[models] a short line\n", "[models] too much output")
	if printed := len(b.output()); printed > 2*burstBytes || len(err.Error()) > 2*tailBytes {
		t.Errorf("%d bytes were printed and the error has %d", printed, len(err.Error()))
	}
}

func TestFloodCountsWithinOneCall(t *testing.T) {
	b := newBench(t)
	surrogate := b.plane()
	process, line := surrogate.stream.process, make([]byte, maxLine)
	for range 3 {
		for range floodBytes / maxLine * 3 / 4 {
			process.runner.output.line(line)
		}
		must(surrogate.Fit(b.ctx, dataWith("")))
	}
	wantEqual(t, process.gone(), false)
}

func TestSurroundings(t *testing.T) {
	for _, name := range []string{"PGPASSWORD", "PGPASSFILE", "BOLAB_STORE", "DATABASE_URL", "BOLAB_TOKEN", "PLUGIN_CLIENT_CERT"} {
		t.Setenv(name, "secret")
	}
	t.Setenv("LAB_DB", "postgres://user:secret@db/lab")
	t.Setenv("LAB_ORM", "postgresql+psycopg://user:secret@db/lab")
	t.Setenv("LAB_DSN", "host=db password=secret")
	t.Setenv("SUDO_COMMAND", "bolab run s.yaml --store postgresql://user:secret@db/lab")
	t.Setenv("OMP_NUM_THREADS", "64")
	t.Setenv("VIRTUAL_ENV", "/a/venv")
	reader, writer, _ := os.Pipe()
	must(writer.WriteString("secret"))
	writer.Close()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = reader

	b := newBench(t)
	seen := must(b.plane().Fit(b.ctx, dataWith("surroundings"))).Note
	wantWords(t, seen, `stdin="",<nil>`, "\nVIRTUAL_ENV=/a/venv\n", "\nOMP_NUM_THREADS=1\n", "\nGOMAXPROCS=1\n", "\nPYTHONHASHSEED=0\n")
	for line := range strings.Lines(seen) {
		if strings.HasSuffix(line, "=secret\n") || strings.Contains(line, ":secret@") || line == "OMP_NUM_THREADS=64\n" {
			t.Errorf("the plugin saw %s", line)
		}
	}
}

func TestMutualTLS(t *testing.T) {
	b := newBench(t)
	b.pool.secure = true
	wantWords(t, must(b.plane().Fit(b.ctx, dataWith("surroundings"))).Note, "PLUGIN_CLIENT_CERT=-----BEGIN")
}
