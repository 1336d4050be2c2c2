package store

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// databaseURL is a URL of PostgreSQL's with its secrets set apart. Package url cannot read
// every such URL, and pgx may take a part of a password for a host, and then print it. So
// what could be read in two ways is refused, and no error quotes the text.
type databaseURL struct {
	// server is all that comes before the options, and options are those for pgx, both as typed.
	server  string
	options []string
	secrets map[string]string

	study    string
	patience time.Duration
}

// defaultPatience is how long to wait for a database to come back.
const defaultPatience = 2 * time.Minute

// secretOptions returns the options that hold a password, each with the variable that stands in for it.
func secretOptions() map[string]string {
	return map[string]string{"password": "PGPASSWORD", "sslpassword": "PGSSLPASSWORD"}
}

// plainOptions are the others that pgx gets. An unknown one might be a misspelt password, or the rest of one.
const plainOptions = "application_name channel_binding connect_timeout dbname host options passfile port require_auth search_path " +
	"service servicefile sslcert sslcertmode sslkey sslmode sslnegotiation sslrootcert sslsni target_session_attrs user"

const escapeAdvice = "in a name or a password, write @ as %40, / as %2F, ? as %3F, & as %26, = as %3D and % as %25"

func malformed(what string) error { return errors.New("the URL " + what + "; " + escapeAdvice) }

func isURL(text string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "://")
	return found && (scheme == "postgres" || scheme == "postgresql")
}

func parseURL(text string) (databaseURL, error) {
	if !isURL(text) {
		return databaseURL{}, errors.New("expected a URL that starts with postgres://")
	}
	u := databaseURL{secrets: map[string]string{}, patience: defaultPatience}
	scheme, rest, _ := strings.Cut(strings.TrimSpace(text), "://")
	u.server = strings.ToLower(scheme) + "://"
	if login, after, found := strings.Cut(rest, "@"); found {
		user, password, _ := strings.Cut(login, ":")
		password, err := url.PathUnescape(password)
		if err != nil || strings.ContainsAny(login, "/?") || strings.ContainsAny(user, "=") || strings.Contains(after, "@") {
			return databaseURL{}, malformed("is unclear about where its password ends")
		}
		u.server, u.secrets["password"], rest = u.server+user+"@", password, after
	}
	place, query, _ := strings.Cut(rest, "?")
	const host = `(\[[\w:.%-]+\]|[\w.%-]*)(:\d{0,5})?`
	if !regexp.MustCompile(`^` + host + `(,` + host + `)*(/[^=:]*)?$`).MatchString(place) {
		return databaseURL{}, malformed("is not like postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE")
	}
	u.server += place
	for i, option := range strings.FieldsFunc(query, func(r rune) bool { return r == '&' }) {
		if problem := u.set(option); problem != "" {
			return databaseURL{}, malformed(fmt.Sprintf("has an option, number %d, that %s", i+1, problem))
		}
	}
	return u, nil
}

// set takes in one NAME=VALUE, or says what is wrong with it.
func (u *databaseURL) set(option string) (problem string) {
	name, value, _ := strings.Cut(option, "=")
	value, err := url.PathUnescape(value)
	switch {
	case err != nil || strings.Count(option, "=") != 1:
		return "is not NAME=VALUE"
	case secretOptions()[name] != "":
		u.secrets[name] = value
	case name == "study":
		if u.study = value; value == "" {
			return "gives the study an empty name"
		}
	case name == "reconnect":
		if u.patience, err = time.ParseDuration(value); err != nil || u.patience < 0 {
			return "is not a time to wait, as in reconnect=10m"
		}
	case slices.Contains(strings.Fields(plainOptions), name):
		u.options = append(u.options, option)
	default:
		return "is none of: study reconnect password sslpassword " + plainOptions
	}
	return ""
}

// borrow takes the passwords that u lacks from another URL, if that leads to the same place as the same user.
func (u *databaseURL) borrow(other databaseURL) {
	_, server, _ := strings.Cut(u.server, "://")
	if other.server == "" || !strings.HasSuffix(other.server, "://"+server) || !slices.Equal(u.options, other.options) {
		return
	}
	for name, secret := range other.secrets {
		u.secrets[name] = cmp.Or(u.secrets[name], secret)
	}
}

// public returns the URL of a study, for people to read and use.
func (u databaseURL) public(study string) string { return u.with(map[string]string{"study": study}) }

// with returns the URL with further options, leaving out empty ones.
func (u databaseURL) with(further map[string]string) string {
	options := slices.Clone(u.options)
	for name, value := range further {
		if value != "" {
			options = append(options, name+"="+strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
		}
	}
	return strings.TrimSuffix(u.server+"?"+strings.Join(options, "&"), "?")
}

// WithoutPassword returns a database's URL less its secrets, or "" if it cannot be read.
func WithoutPassword(text string) string {
	u, _ := parseURL(text)
	return u.public(u.study)
}
