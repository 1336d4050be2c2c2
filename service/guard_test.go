package service

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestEveryRouteIsGuarded(t *testing.T) {
	t.Parallel()
	c := start(t, Config{Hosts: []string{"lab.example"}})
	c.create("a", atRandom)
	c.do("POST a/ask", "")
	before := c.do("GET a/trials", "").text
	for path, methods := range c.service.routes() {
		for verb := range methods {
			request := verb + " " + strings.NewReplacer("{study}", "a", "{trial}", "1").Replace(path)
			for _, header := range []string{"", "Bearer", "Bearer " + token[1:], "Bearer " + token + "x", "Basic " + token, token} {
				c.expect(c.send(request, "", "Authorization", header), 401, "token")
			}
			c.expect(c.send(request+"?token="+token, "", "Authorization", "", "Cookie", "token="+token), 401, "token")
			for _, name := range []string{"other.example", "localhost.other.example:8421", "127.0.0.1.other.example", "sub.lab.example"} {
				c.expect(c.send(request, "", "Host", name), 403, "--host")
			}
			if verb != "GET" {
				c.expect(c.send(request, "", "Sec-Fetch-Site", "cross-site"), 403, "cross-origin")
				c.expect(c.send(request, "", "Sec-Fetch-Site", "same-site"), 403, "cross-origin")
				c.expect(c.send(request, "", "Origin", "http://localhost:9"), 403, "cross-origin")
			}
		}
	}
	c.expect(c.send("GET /", "", "Host", "other.example"), 403, "--host")
	for _, name := range []string{"localhost", "LocalHost:1", "127.0.0.1:8421", "[::1]:8421", "Lab.Example:443"} {
		a := c.do("GET a/trials", "", "Host", name, "Origin", "http://other.example", "Authorization", "bearer "+token)
		c.equal(a.text+a.header.Get("Access-Control-Allow-Origin"), before)
	}
}

func TestLoadToken(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new", "token")
	var tokens [4]string
	var together sync.WaitGroup
	for i := range tokens {
		together.Go(func() { tokens[i] = must(LoadToken(path)) })
	}
	together.Wait()
	if first := tokens[0]; tokens != [4]string{first, first, first, first} || first == must(LoadToken(path+"2")) {
		t.Errorf("got the tokens %v", tokens)
	}
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file has the mode %v", mode)
	}
	for text, sound := range map[string]bool{token + "\r\n": true, "": false, "hunter2": false, "hunter2 " + token: false} {
		must(0, os.WriteFile(path, []byte(text), 0o600))
		if got, err := LoadToken(path); sound && got != token || !sound && (err == nil || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
