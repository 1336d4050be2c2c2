package main

import (
	"bufio"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	servedToken = "a-token-for-the-tests"
	servedStudy = "seed: 1000\nparameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\n"
	servedBlind = servedStudy + "method: {optimizer: random}\n"
)

// running is a bolab serve.
type running struct {
	testing.TB
	*exec.Cmd
	url, token string
	input      io.Closer
	log        *strings.Builder
	client     *http.Client
}

// serveCommand keeps the service's token and temporary files within the folder.
func (f studyFolder) serveCommand(token string, args ...string) *exec.Cmd {
	cmd := exec.Command("bolab", append([]string{"serve", "--listen=127.0.0.1:0"}, args...)...)
	cmd.Dir, cmd.Env = f.dir, append(os.Environ(), "BOLAB_STORE=", "BOLAB_TOKEN="+token)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData", "TMPDIR", "TMP"} {
		cmd.Env = append(cmd.Env, name+"="+f.dir)
	}
	return cmd
}

func (f studyFolder) serve(token string, args ...string) *running {
	f.Helper()
	s := &running{
		TB: f.TB, Cmd: f.serveCommand(token, args...), token: token, log: new(strings.Builder),
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}},
	}
	s.Stderr = s.log
	input, inputErr := s.StdinPipe()
	output, outputErr := s.StdoutPipe()
	s.check(errors.Join(inputErr, outputErr, s.Start()))
	f.Cleanup(s.kill)
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		f.Fatalf("%v: %v\n%s", s.Args, s.Wait(), s.log)
	}
	s.url, s.input = strings.TrimSpace(line), input
	return s
}

func (s *running) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *running) kill() {
	_ = s.Process.Kill()
	_ = s.Wait()
}

// post returns the trials in the answer to a request on /v1/studies.
func (s *running) post(path, key, body string) ([]studyRecord, error) {
	return s.send(http.MethodPost, path, key, body)
}

func (s *running) send(method, path, key, body string) ([]studyRecord, error) {
	request, err := http.NewRequest(method, s.url+"/v1/studies"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Idempotency-Key": {key}}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= 400 {
		err = fmt.Errorf("%s: %s %s", path, response.Status, text)
	}
	var answer struct{ Trials []studyRecord }
	if err == nil && strings.HasSuffix(path, "/ask") {
		err = json.Unmarshal(text, &answer)
	}
	return answer.Trials, err
}

func (s *running) create(name any, text string) error {
	_, err := s.post("", "", fmt.Sprintf(`{"name": "%v", "definition": %q}`, name, text))
	return err
}

// step asks for a trial, and tells its x as its result.
func (s *running) step(name, key any) error {
	trials, err := s.post(fmt.Sprint("/", name, "/ask"), fmt.Sprint(key), "")
	if err == nil {
		_, err = s.post(fmt.Sprint("/", name, "/trials/", trials[0].Trial, "/tell"), "", fmt.Sprintf(`{"value": %v}`, trials[0].Parameters["x"]))
	}
	return err
}

// plugins counts the service's plugin processes, which needs Linux.
func (s *running) plugins() (count int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
		_, rest, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); len(fields) > 1 && fields[1] == fmt.Sprint(s.Process.Pid) && strings.Contains(string(command), "--bolab-plugin=") {
			count++
		}
	}
	return count
}

func TestServeAndTheCommandsShareAStudy(t *testing.T) {
	t.Parallel()
	alone, f := newStudyFolder(t, servedStudy), newStudyFolder(t, servedStudy)
	s := f.serve(servedToken, "s.yaml")
	byCommand := func(f studyFolder) {
		asked := f.records("ask")[0]
		f.do("tell", asked.Trial, asked.Parameters["x"])
	}
	for i := range 7 {
		if byCommand(alone); i%3 == 2 {
			byCommand(f)
		} else {
			s.check(s.step("s", i))
		}
	}
	if got, want := fmt.Sprint(f.points()), fmt.Sprint(alone.points()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestServeKilledLosesNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	f := newStudyFolder(t, servedBlind)
	const clients, steps = 4, 10
	var done [clients]int
	for life := 0; done != [clients]int{steps, steps, steps, steps}; life++ {
		if life > clients*steps {
			t.Fatalf("stuck at %v", done)
		}
		s := f.serve(servedToken, "s.yaml")
		var group errgroup.Group
		var answered atomic.Int32
		for c := range clients {
			group.Go(func() error {
				for ; done[c] < steps && s.step("s", fmt.Sprint(c, "-", done[c])) == nil; done[c]++ {
					if answered.Add(1) == 7 {
						_ = s.Process.Kill()
					}
				}
				return nil
			})
		}
		_ = group.Wait()
		s.kill()
	}
	if all, complete := len(f.records("trials")), len(f.points()); all != clients*steps || complete != all {
		t.Errorf("got %d trials, of which %d are complete", all, complete)
	}
}

func TestServeSharesPluginProcesses(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	s := newStudyFolder(t, "").serve(servedToken, "--temporary", "--workers=2")
	var group errgroup.Group
	for name := range 50 {
		group.Go(func() error { return errors.Join(s.create(name, servedStudy), s.step(name, 0)) })
	}
	s.check(group.Wait())
	if count := s.plugins(); count < 2 || count > 4 {
		t.Errorf("50 studies have %d plugin processes", count)
	}
}

func TestServeMakesATokenAndFinishesRequests(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("it needs signals, and to know the configuration folder")
	}
	f := newStudyFolder(t, servedBlind)
	s := f.serve("", "s.yaml")
	if err := s.step("s", 0); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("without a token: %v", err)
	}
	s.token = strings.TrimSpace(f.read("bolab/token"))

	// The body follows the interrupt, which comes once the service has said that it is reading.
	body, sender := io.Pipe()
	request, err := http.NewRequest(http.MethodPost, s.url+"/v1/studies/s/trials", body)
	s.check(err)
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Expect": {"100-continue"}}
	go func() {
		fmt.Fprint(sender, `{"value": 1,`)
		_ = s.Process.Signal(os.Interrupt)
		time.Sleep(100 * time.Millisecond)
		fmt.Fprint(sender, `"parameters": {"x": 0.5}}`)
		sender.Close()
	}()
	response, err := (&http.Transport{ExpectContinueTimeout: time.Minute}).RoundTrip(request)
	s.check(err)
	response.Body.Close()
	s.check(s.Wait())
	if log := s.log.String(); response.StatusCode != 200 || len(f.points()) != 1 || strings.Contains(log, s.token) || !strings.Contains(log, "bolab/token") {
		t.Errorf("got %s, the points %v and the log %s", response.Status, f.points(), log)
	}
	again := f.serve("", "s.yaml")
	again.token = s.token
	again.check(again.step("s", 0))
}

func TestServePrivateEndsWithItsInput(t *testing.T) {
	t.Parallel()
	f := newStudyFolder(t, servedStudy)
	s := f.serve(servedToken, "--private", "--temporary", "s.yaml")
	s.check(errors.Join(s.step("s", 0), s.input.Close(), s.Wait()))
	if left, _ := os.ReadDir(f.dir); len(left) != 1 || s.log.Len() > 0 {
		t.Errorf("it left %v, and said %s", left, s.log)
	}
}

func TestServeTLS(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	f := newStudyFolder(t, servedBlind)
	f.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	f.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	s := f.serve(servedToken, "s.yaml", "--store=other.db", "--tls-cert=cert.pem", "--tls-key=key.pem")
	s.client = lender.Client()
	s.check(errors.Join(err, s.step("s", 0)))
	if err := s.create("more", servedBlind); err == nil || !strings.Contains(err.Error(), "no folder") {
		t.Errorf("creating a study beside one with a store of its own: %v", err)
	}
	if !strings.HasPrefix(s.url, "https://") || len(f.records("trials", "--store=other.db")) != 1 {
		t.Errorf("got %s, or no trial", s.url)
	}
}

func TestServeUsage(t *testing.T) {
	t.Parallel()
	f := newStudyFolder(t, servedStudy+"method: {surrogate: pg}\n")
	for args, want := range map[string]string{
		"--no-token --listen=:0":      "only with a loopback address",
		"--listen=8421":               "expected HOST:PORT",
		"--store=a.db":                "holds one study",
		"s.yaml --store=a.db --dir=d": "holds one study",
		"--temporary --dir=d":         "none of the others",
		"--tls-cert=c.pem":            "tls-key",
		"--workers=0":                 "--workers must",
		"--token-file=s.yaml":         "without spaces",
		"s.yaml":                      "s.yaml:4: method.surrogate",
		"missing.yaml":                "missing.yaml",
	} {
		cmd := f.serveCommand(servedToken, strings.Fields(args)...)
		if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitUsage || !strings.Contains(string(said), want) {
			t.Errorf("%s: %v: %s", args, cmd.ProcessState, said)
		}
	}
}
