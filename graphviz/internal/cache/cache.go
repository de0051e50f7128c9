// Package cache gives go-graphviz a private, checked folder for its compiled code.
//
// go-graphviz compiles Graphviz while it is initialised, keeps the machine code under the temporary folder, which
// all users share, and panics if it cannot read or write there. It has no option for any of this. So this package
// points the temporary folder elsewhere just before that initialisation, and package graphviz puts it back after.
//
// Go initialises the packages that are ready in the order of their import paths. This one comes before wazero, and
// so before go-graphviz, as long as its path sorts before wazero's and it imports only what wazero imports too.
package cache

import (
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// Beside each file of code is one with its checksum.
const sealSuffix = ".crc"

var (
	folder          string // empty if there is no cache
	temporary       string
	temporaryWasSet bool
)

func init() {
	temporary, temporaryWasSet = os.LookupEnv(variable())
	folder = prepare()
	if folder == "" {
		_ = os.Setenv(variable(), os.DevNull) // no folder can be made in it, so go-graphviz keeps nothing
		return
	}
	_ = os.Setenv(variable(), folder)
}

// variable names what os.TempDir reads.
func variable() string {
	if runtime.GOOS == "windows" {
		return "TMP"
	}
	return "TMPDIR"
}

// prepare returns a folder that only this user can write to and that holds no damaged code, or else "".
func prepare() string {
	home, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	private := filepath.Join(home, "planscope")
	// Chmod fails on a folder that is someone else's, or on a disk that is read-only.
	if os.MkdirAll(private, 0o700) != nil || os.Chmod(private, 0o700) != nil {
		return ""
	}
	whole := 0
	for _, path := range entries(private) {
		seal, err := os.ReadFile(path + sealSuffix)
		if err == nil && string(seal) == checksum(path) {
			whole++
			continue
		}
		if os.RemoveAll(path) != nil || os.RemoveAll(path+sealSuffix) != nil {
			return ""
		}
	}
	if whole == 0 && !hasRoom(private) {
		return ""
	}
	return private
}

// entries lists the files of code. wazero names them by a hash, and gives one a suffix while it is being written.
func entries(private string) (paths []string) {
	root := filepath.Join(private, "go-graphviz")
	versions, _ := os.ReadDir(root) // a folder that cannot be listed holds nothing to check
	for _, version := range versions {
		files, _ := os.ReadDir(filepath.Join(root, version.Name()))
		for _, file := range files {
			if !strings.Contains(file.Name(), ".") {
				paths = append(paths, filepath.Join(root, version.Name(), file.Name()))
			}
		}
	}
	return paths
}

func checksum(path string) string {
	const unreadable = "unreadable"
	file, err := os.Open(path)
	if err != nil {
		return unreadable
	}
	defer func() { _ = file.Close() }() // it was only read
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, file); err != nil {
		return unreadable
	}
	return strconv.FormatUint(uint64(sum.Sum32()), 16)
}

func hasRoom(private string) bool {
	const needed = 8 << 20 // the code takes 6 MB
	probe, err := os.CreateTemp(private, "probe")
	if err != nil {
		return false
	}
	_, err = probe.Write(make([]byte, needed))
	closed, removed := probe.Close(), os.Remove(probe.Name())
	return err == nil && closed == nil && removed == nil
}

// Finish restores the temporary folder, and seals the code that has just been compiled.
// A seal that cannot be written only makes the next run compile again.
func Finish() {
	if temporaryWasSet {
		_ = os.Setenv(variable(), temporary)
	} else {
		_ = os.Unsetenv(variable())
	}
	if folder == "" {
		return
	}
	for _, path := range entries(folder) {
		if _, err := os.Stat(path + sealSuffix); err != nil {
			_ = os.WriteFile(path+sealSuffix, []byte(checksum(path)), 0o600)
		}
	}
}
