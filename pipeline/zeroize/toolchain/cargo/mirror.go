package cargo

import (
	"os"
	"path/filepath"
	"strings"
)

// Mirror makes a tree that reads like another, but for some files. Those are named from its top, with forward slashes.
// Only they and the folders above them are made; all else is a link to the original.
func Mirror(original, mirror string, replaced map[string][]byte) error {
	if err := os.MkdirAll(mirror, 0o700); err != nil {
		return err
	}
	folders := map[string]map[string][]byte{}
	for name, data := range replaced {
		folder, rest, nested := strings.Cut(name, "/")
		if !nested {
			if err := os.WriteFile(filepath.Join(mirror, name), data, 0o600); err != nil {
				return err
			}
			continue
		}
		if folders[folder] == nil {
			folders[folder] = map[string][]byte{}
		}
		folders[folder][rest] = data
	}
	for folder, inside := range folders {
		if err := Mirror(filepath.Join(original, folder), filepath.Join(mirror, folder), inside); err != nil {
			return err
		}
	}
	return linkRest(original, mirror)
}

func linkRest(original, mirror string) error {
	entries, err := os.ReadDir(original)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		link := filepath.Join(mirror, entry.Name())
		// Cargo would write through a link to a lock file.
		if _, err := os.Lstat(link); err == nil || entry.Name() == LockName {
			continue
		}
		if err := os.Symlink(filepath.Join(original, entry.Name()), link); err != nil {
			return err
		}
	}
	return nil
}
