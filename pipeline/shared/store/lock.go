package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"auditdesk/model"
)

// Lock creates an output folder, checks that it can be written, and keeps other runs out until
// release is called or the process ends. Release removes the folders it made if they are still empty.
func Lock(dir string, mode fs.FileMode) (release func(), err error) {
	var made []string
	for parent := filepath.Clean(dir); parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		if _, err := os.Lstat(parent); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		made = append(made, parent)
	}
	if err := os.MkdirAll(dir, mode); err != nil {
		return nil, unwritable(dir, err)
	}
	lock := lockFor(dir)
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, &model.Problem{
			File:   dir,
			Cause:  "cannot be locked: " + err.Error(),
			Remedy: "Choose a folder on a local disk",
			Err:    err,
		}
	case !locked:
		return nil, &model.Problem{
			File:   dir,
			Cause:  "is in use by another auditdesk",
			Remedy: "Quit that one first, or choose another folder",
		}
	}
	release = func() {
		for _, folder := range made {
			_ = os.Remove(folder) // It fails, as it should, on a folder that holds something.
		}
		_ = lock.Close()
	}
	if err := sweep(dir); err != nil {
		release()
		return nil, unwritable(dir, err)
	}
	return release, nil
}

// lockFor locks the folder itself, which leaves no file behind. Windows cannot lock a folder.
func lockFor(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	absolute, _ := filepath.Abs(dir)
	return flock.New(filepath.Join(os.TempDir(), "auditdesk-"+model.Hash(strings.ToLower(absolute))+".lock"))
}

// sweep proves the folder writable, and removes what a killed run was staging.
func sweep(dir string) error {
	if _, err := os.MkdirTemp(dir, stagingPrefix); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
