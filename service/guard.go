package service

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// guard turns away the requests that another site has made a browser send.
func (s *Service) guard(next http.Handler) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		if name := (&url.URL{Host: r.Host}).Hostname(); !s.answersTo(name) {
			writeError(w, refuse(http.StatusForbidden, "the service does not answer to the name %q, unless it is started with --host", name))
		} else if err := crossOrigin.Check(r); err != nil {
			writeError(w, refuse(http.StatusForbidden, "%w", err))
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo rules out DNS rebinding, in which another site's name is made to lead here.
func (s *Service) answersTo(name string) bool {
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	return strings.EqualFold(name, "localhost") || slices.ContainsFunc(s.config.Hosts, func(host string) bool { return strings.EqualFold(name, host) })
}

func (s *Service) bearsToken(r *http.Request) bool {
	if s.config.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Digests are of one length, so not even that shows in the time taken.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.config.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// LoadToken returns the token in a file. If there is no such file, it makes one that only its owner can read.
func LoadToken(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createToken(path); err == nil || errors.Is(err, fs.ErrExist) {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(string(text))
	if err := CheckToken(token); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return token, nil
}

func createToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".token")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// Of services that start together one wins, and none sees half a file.
	return os.Link(draft.Name(), path)
}

// CheckToken returns an error, which does not quote it, if a token is easy to guess or unfit for a header.
func CheckToken(token string) error {
	const shortest = 16
	if len(token) < shortest || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("a token must be at least %d characters of ASCII, without spaces", shortest)
	}
	return nil
}
