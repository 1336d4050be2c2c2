package service

import (
	"bytes"
	"embed"
	"fmt"
	"net/http"

	"github.com/bolab-project/bolab/report/studypage"
)

// The dashboard's files hold no data, so they need no token. Its script keeps the token in the tab's
// session storage and sends it as a header. A URL would leak it, and a cookie goes to every port of a host.
//
//go:embed dashboard
var dashboardFiles embed.FS

const (
	dashboardPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; img-src data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	// A report holds users' text and a script, so it is shown in a sandbox that can reach neither the token nor the network.
	framedPolicy = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)

func addDashboard(mux *http.ServeMux) {
	add := func(path, name, policy string) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			http.ServeFileFS(w, r, dashboardFiles, "dashboard/"+name)
		})
	}
	add("/{$}", "dashboard.html", dashboardPolicy)
	add("/dashboard.js", "dashboard.js", dashboardPolicy)
	add("/dashboard.css", "dashboard.css", dashboardPolicy)
	add("/frame.html", "frame.html", framedPolicy)
}

func (s *Service) report(r *http.Request, open *served) (any, error) {
	revision, err := open.Refresh(r.Context())
	if err != nil {
		return nil, err
	}
	etag := fmt.Sprintf(`"%s-%d"`, open.edition, revision)
	if r.Header.Get("If-None-Match") == etag {
		return reply{status: http.StatusNotModified, etag: etag}, nil
	}
	var page bytes.Buffer
	err = open.forecast(r.Context(), s.config.Catalog, s.reporters, func() error {
		return open.report.Write(r.Context(), &page, studypage.Additions{Output: r.URL.Query().Get("output") == "true"})
	})
	return reply{status: http.StatusOK, page: page.Bytes(), etag: etag}, err
}
