package main

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"sync"
)

// thisProgram is an input of every step, since it holds the step's code.
var thisProgram = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(path)
	sum := sha256.Sum256(program)
	return sum[:], err
})

// cached runs a slow step unless its last result, which is kept in .tools, was made of the same inputs.
func cached(name string, inputs [][]byte, step func() ([]byte, error)) ([]byte, error) {
	program, err := thisProgram()
	if err != nil {
		return nil, err
	}
	return cachedTool(name, append(inputs, program), step)
}

// cachedTool is for a step that another program does, so that a change to this one need not repeat it.
func cachedTool(name string, inputs [][]byte, step func() ([]byte, error)) ([]byte, error) {
	hash := sha256.New()
	for _, input := range inputs {
		sum := sha256.Sum256(input)
		hash.Write(sum[:])
	}
	key, path := hash.Sum(nil), filepath.Join(".tools", name+".cache")
	stored, _ := os.ReadFile(path) // a file that cannot be read is made again
	if result, fresh := bytes.CutPrefix(stored, key); fresh {
		return result, nil
	}
	result, err := step()
	if err != nil {
		return nil, err
	}
	// A build that is interrupted must not leave the key with half of its result.
	if err := os.WriteFile(path+".new", append(key, result...), 0o666); err != nil {
		return nil, err
	}
	return result, os.Rename(path+".new", path)
}
