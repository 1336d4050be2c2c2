package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/study"
)

// handler returns the answer to a request: a value for JSON, or a reply.
type handler func(*http.Request) (any, error)

// reply is an answer that has a status of its own, or is a page.
type reply struct {
	status int
	value  any
	page   []byte
	etag   string
}

// routes returns the API's handlers, by path and method.
func (s *Service) routes() map[string]map[string]handler {
	const studies, one, trial = "/v1/studies", "/v1/studies/{study}", "/v1/studies/{study}/trials/{trial}"
	return map[string]map[string]handler{
		studies:            {"GET": s.listStudies, "POST": s.createStudy},
		one:                {"GET": s.onStudy(describeStudy), "PUT": s.replaceStudy},
		one + "/ask":       {"POST": s.onStudy(s.ask)},
		one + "/best":      {"GET": s.onStudy(s.best)},
		one + "/report":    {"GET": s.onStudy(s.report)},
		one + "/trials":    {"GET": s.onStudy(listTrials), "POST": s.onStudy(add)},
		one + "/add":       {"POST": s.onStudy(addAll)},
		trial:              {"GET": s.onStudy(onTrial(showTrial))},
		trial + "/tell":    {"POST": s.onStudy(onTrial(tell))},
		trial + "/retract": {"POST": s.onStudy(onTrial(retract))},
		trial + "/abandon": {"POST": s.onStudy(onTrial(abandon))},
	}
}

func (s *Service) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	for path, methods := range s.routes() {
		mux.Handle(path, s.endpoint(methods))
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		writeError(w, refuse(http.StatusNotFound, "there is no such path; /openapi.json lists them"))
	})
	mux.HandleFunc("GET /openapi.json", serveDescription)
	addDashboard(mux)
	return mux
}

// endpoint admits the requests for one path.
func (s *Service) endpoint(methods map[string]handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.bearsToken(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			writeError(w, refuse(http.StatusUnauthorized, "the token is missing or wrong; send the header Authorization: Bearer TOKEN"))
			return
		}
		if methods[r.Method] == nil {
			allowed := strings.Join(slices.Sorted(maps.Keys(methods)), ", ")
			w.Header().Set("Allow", allowed)
			writeError(w, refuse(http.StatusMethodNotAllowed, "this path takes %s", allowed))
			return
		}
		select {
		case s.inFlight <- struct{}{}:
			defer s.inFlight.leave()
			s.answer(w, r, methods[r.Method])
		default:
			writeError(w, refuse(http.StatusServiceUnavailable, "the service is busy"))
		}
	}
}

func (s *Service) answer(w http.ResponseWriter, r *http.Request, handle handler) {
	// All of the body comes first, so that a slow client holds nothing up.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if errors.As(err, new(*http.MaxBytesError)) {
		writeError(w, refuse(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MiB", maxBody>>20))
		return
	} else if err != nil {
		writeError(w, malformed("reading the body: %w", err))
		return
	}
	// The work goes on if the client leaves: a result is then not lost, and a plugin that others share is not killed.
	ctx, cancel := context.WithTimeout(s.working, cmp.Or(s.config.Timeout, math.MaxInt64))
	defer cancel()
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	result, err := handle(r)
	// The client's time to read the answer starts now. A writer that has no deadline needs none moved.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(answerTimeout))
	if err != nil {
		failure := s.classify(err)
		if failure.status == http.StatusInternalServerError {
			s.log.Printf("%s %q: %v", r.Method, r.URL.Path, err)
		}
		writeError(w, failure)
		return
	}
	answer, ok := result.(reply)
	if !ok {
		answer = reply{status: http.StatusOK, value: result}
	}
	answer.write(w)
}

// write has nobody to tell if the client has left.
func (a reply) write(w http.ResponseWriter) {
	if a.value == nil {
		w.Header().Set("ETag", a.etag)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", framedPolicy)
		w.WriteHeader(a.status)
		_, _ = w.Write(a.page)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(a.status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(a.value)
}

// refusal is an error with its HTTP status.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) refusal {
	return refusal{fmt.Errorf(format, args...), status}
}

func malformed(format string, args ...any) refusal {
	return refuse(http.StatusBadRequest, format, args...)
}

func writeError(w http.ResponseWriter, r refusal) {
	if r.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	reply{status: r.status, value: map[string]string{"error": r.Error()}}.write(w)
}

func (s *Service) classify(err error) refusal {
	if r, ok := errors.AsType[refusal](err); ok {
		return r
	}
	switch {
	case s.working.Err() != nil:
		return refuse(http.StatusServiceUnavailable, "the service is stopping")
	case errors.Is(err, context.DeadlineExceeded):
		return refuse(http.StatusGatewayTimeout, "the request passed the service's --timeout of %v", s.config.Timeout)
	case errors.Is(err, study.ErrConflict):
		return refuse(http.StatusConflict, "%s", strings.Replace(err.Error(), "use --amend", "set amend to true", 1))
	case errors.As(err, new(study.InputError)):
		advice := regexp.MustCompile(`add .*=VALUE, or .*= if`)
		return malformed("%s", advice.ReplaceAllString(err.Error(), "give it among the outcomes, as null if"))
	case isInFile(err) || errors.Is(err, study.ErrMethod):
		return refusal{err, http.StatusConflict}
	}
	return refusal{err, http.StatusInternalServerError}
}

// isInFile reports whether err is a mistake in a study's file or its candidates.
func isInFile(err error) bool {
	return errors.As(err, new(*yamlfile.Error)) || errors.As(err, new(*sheet.Error))
}

// decode reads a request's body, which if it is empty leaves into as it is.
func decode(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	err := decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); err == nil {
			err = errors.New("something follows the object")
		}
	}
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case isMismatch:
		return malformed("%s: found an unsuitable %.80s", cmp.Or(mismatch.Field, "the body"), mismatch.Value)
	}
	return malformed("the body is not the JSON object that is expected: %.200s; /openapi.json describes it", strings.TrimPrefix(err.Error(), "json: "))
}

// wholeQuery returns a parameter of the query, which must be from low to high.
func wholeQuery(r *http.Request, name string, low, high, otherwise int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < low || n > high {
		return 0, malformed("%s must be a whole number from %d to %d", name, low, high)
	}
	return n, nil
}

// keyOf returns what identifies a request and its retries, given its decoded body, or 0 if it has no Idempotency-Key.
func keyOf(r *http.Request, body any) int64 {
	key := r.Header.Get("Idempotency-Key")
	if key == "" {
		return 0
	}
	text, _ := json.Marshal([]any{r.Pattern, []byte(key), body}) // it came from JSON
	digest := sha256.Sum256(text)
	return cmp.Or(int64(binary.BigEndian.Uint64(digest[:])), 1)
}
