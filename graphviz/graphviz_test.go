package graphviz_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/planscope/planscope/graphviz"
)

// The cache is read while a program starts, so each test starts this one again.
func TestMain(m *testing.M) {
	if os.Getenv("LAY_OUT") == "" {
		os.Exit(m.Run())
	}
	plain, err := graphviz.Layout("digraph { a -> b }")
	fmt.Println(os.TempDir(), err, plain)
}

// start lays out a graph in a new process, which must leave the temporary folder as it found it.
func start(t *testing.T, home string) {
	t.Helper()
	temporary := t.TempDir()
	command := exec.Command(os.Args[0])
	command.Env = []string{"LAY_OUT=1", "TMPDIR=" + temporary, "HOME=" + home}
	output, err := command.CombinedOutput()
	if err != nil || !strings.HasPrefix(string(output), temporary+" <nil>") || !strings.Contains(string(output), "edge a b") {
		t.Errorf("%v: %.300s", err, output)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Error("the shared folder has", left)
	}
}

func compiledCode(t *testing.T, home string) (path string, info os.FileInfo) {
	t.Helper()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	caches, _ := os.UserCacheDir()
	if folder, err := os.Stat(filepath.Join(caches, "planscope")); err != nil || folder.Mode().Perm() != 0o700 {
		t.Fatal("the cache is not private:", folder, err)
	}
	seals, _ := filepath.Glob(filepath.Join(caches, "planscope", "*", "*", "*.crc"))
	if len(seals) != 1 {
		t.Fatal(seals)
	}
	path = strings.TrimSuffix(seals[0], ".crc")
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, info
}

func TestCodeIsCompiledOnceAndAgainWhenDamaged(t *testing.T) {
	home := t.TempDir()
	start(t, home)
	path, first := compiledCode(t, home)
	start(t, home)
	if _, second := compiledCode(t, home); !second.ModTime().Equal(first.ModTime()) {
		t.Error("it was compiled again")
	}
	for _, damage := range []func([]byte) []byte{
		func(code []byte) []byte { return code[:len(code)/2] },
		func(code []byte) []byte { code[40] ^= 0xff; return code },
	} {
		code, _ := os.ReadFile(path)
		if err := os.WriteFile(path, damage(code), 0o600); err != nil {
			t.Fatal(err)
		}
		start(t, home)
		if _, repaired := compiledCode(t, home); repaired.Size() != first.Size() {
			t.Error("it was not repaired")
		}
	}
}

func TestWithoutAPlaceForTheCache(t *testing.T) {
	start(t, "")
	start(t, os.DevNull)
}

func TestFirstRunsAtOnce(t *testing.T) {
	home := t.TempDir()
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() { start(t, home) })
	}
	runs.Wait()
}
