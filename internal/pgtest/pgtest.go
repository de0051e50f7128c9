// Package pgtest gives a test a PostgreSQL of its own, which listens only on a socket in a temporary folder.
// POSTGRES_BIN names the folder of its programs, if they are neither where Debian puts them nor on the PATH.
package pgtest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Server is a running PostgreSQL.
type Server struct {
	t           testing.TB
	bin, folder string
}

// Start makes an empty database, which is removed when the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	s := &Server{t: t, bin: cmp.Or(append([]string{os.Getenv("POSTGRES_BIN")}, installed...)...)}
	var err error
	if s.folder, err = os.MkdirTemp("", "pg"); err != nil { // a socket's path must be short
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(s.folder) })
	if os.Geteuid() == 0 {
		if err := exec.Command("chown", "postgres", s.folder).Run(); err != nil {
			t.Fatal(err)
		}
	}
	s.must(s.run("", "initdb", "-D", "data", "-U", "planscope", "-A", "trust", "-E", "UTF8", "--no-sync"))
	options := "-c listen_addresses= -c fsync=off -c jit=off -c timezone=UTC -p 5432 -k " + s.folder
	s.must(s.run("", "pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start"))
	t.Cleanup(func() { s.must(s.run("", "pg_ctl", "-D", "data", "-m", "immediate", "stop")) })
	return s
}

// Query runs a script through psql with the given options, and returns all that it printed. An error fails the test.
func (s *Server) Query(script string, options ...string) string {
	s.t.Helper()
	return s.must(s.Psql(script, append([]string{"-q", "-v", "ON_ERROR_STOP=1"}, options...)...))
}

// Psql runs a script as a user would, so that a failed statement is only printed, unless the options say otherwise.
func (s *Server) Psql(script string, options ...string) (string, error) {
	connection := []string{"-X", "-h", s.folder, "-p", "5432", "-U", "planscope", "-d", "postgres"}
	return s.run(script, "psql", append(connection, options...)...)
}

func (s *Server) run(input, program string, arguments ...string) (string, error) {
	line := append([]string{filepath.Join(s.bin, program)}, arguments...)
	if os.Geteuid() == 0 { // whom PostgreSQL refuses
		line = append([]string{"runuser", "-u", "postgres", "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir, command.Stdin = s.folder, strings.NewReader(input)
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w", program, err)
	}
	return string(output), err
}

func (s *Server) must(output string, err error) string {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
	return output
}
