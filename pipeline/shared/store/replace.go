package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"auditdesk/model"
)

const stagingPrefix = ".auditdesk-tmp-"

// Replace writes files under dir, each one atomically. All are on disk under temporary names before
// the first takes its place, so a full disk changes none. No path or link can lead out of dir.
func Replace(dir string, files ...model.File) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return unwritable(dir, err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return unwritable(dir, err)
	}
	defer root.Close()
	staging := stagingPrefix + rand.Text()
	if err := root.Mkdir(staging, 0o700); err != nil {
		return unwritable(dir, err)
	}
	defer func() { _ = root.RemoveAll(staging) }() // Lock sweeps up what this leaves.

	staged := func(i int) string { return path.Join(staging, strconv.Itoa(i)) }
	for i, file := range files {
		if err := stage(root, staged(i), file); err != nil {
			return unwritable(filepath.Join(dir, file.Path), err)
		}
	}
	for _, file := range files {
		// The names of folders tell of findings too.
		if err := root.MkdirAll(path.Dir(file.Path), 0o755&^file.Withheld); err != nil {
			return unwritable(filepath.Join(dir, file.Path), err)
		}
	}
	for i, file := range files {
		if err := root.Rename(staged(i), file.Path); err != nil {
			return unwritable(filepath.Join(dir, file.Path), err)
		}
	}
	syncDir(root, ".")
	return nil
}

func stage(root *os.Root, name string, file model.File) error {
	mode := fs.FileMode(0o644)
	if file.Executable {
		mode = 0o755
	}
	withheld := file.Withheld
	// A file that someone has made private stays so.
	if old, err := root.Stat(file.Path); err == nil {
		withheld |= unreadableBy(old.Mode())
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode&^withheld)
	if err != nil {
		return err
	}
	if _, err = out.Write(file.Data); err == nil {
		err = out.Sync()
	}
	return errors.Join(err, out.Close())
}

// unreadableBy returns all permissions of the group, and of others, where they may not read.
func unreadableBy(mode fs.FileMode) (withheld fs.FileMode) {
	if mode&0o040 == 0 {
		withheld |= 0o070
	}
	if mode&0o004 == 0 {
		withheld |= 0o007
	}
	return withheld
}

// withhold takes permissions from a file that has them. A file that is not there needs nothing.
func withhold(dir, name string, withheld fs.FileMode) error {
	if withheld == 0 || runtime.GOOS == "windows" {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return unwritable(dir, err)
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err == nil && info.Mode()&withheld != 0 {
		err = root.Chmod(name, info.Mode().Perm()&^withheld)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unwritable(filepath.Join(dir, name), err)
	}
	return nil
}

// syncDir makes new names last through a power cut, on the systems that can sync a folder.
func syncDir(root *os.Root, name string) {
	if dir, err := root.Open(name); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

func unwritable(file string, err error) error {
	cause := err
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		cause = errno
	}
	remedy := "Make the folder writable, or choose another"
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		remedy = "Free some space and try again; earlier answers and reports are kept"
	}
	return &model.Problem{File: file, Cause: "cannot be written: " + cause.Error(), Remedy: remedy, Err: err}
}
