package campaigns

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// Changed are the settings that the user has given for this run. They are laid over those of the written reports.
type Changed struct {
	// ConfigFile names the file that ConfigText is from.
	ConfigFile, ConfigText string
	// Pot is empty, and MergeSimilar nil, where the flag was not given.
	Pot          string
	MergeSimilar *bool
}

// settle works out the settings of the run. Those of the written reports hold until the user changes them.
func (r *Run) settle() (kept bool, err error) {
	config := r.given
	written, err := ReadManifest(r.out)
	switch {
	case err == nil:
		config = configs.Default()
		config.Campaigns, config.Dedup = written.Campaigns, written.Dedup
		// Its warnings were shown when the file was first read.
		if _, err := config.Merge(r.ConfigFile, r.ConfigText); err != nil {
			return false, err
		}
	case !errors.Is(err, fs.ErrNotExist):
		return false, err
	case r.before != nil && r.before.Shared() > 0 && config.Campaigns.Pot == configs.Default().Campaigns.Pot:
		// A hidden file is easily left behind when a folder is copied, but the shares still tell the pot.
		config.Campaigns.Pot = r.before.Shared().Plain()
	}
	r.Config.Campaigns, r.Config.Dedup = config.Campaigns, config.Dedup
	kept = !sameSettings(r.withFlags(r.Config), r.withFlags(r.given))
	r.Config = r.withFlags(r.Config)
	return kept, nil
}

// withFlags lays the flags over some settings.
func (c Changed) withFlags(config configs.Config) configs.Config {
	if c.Pot != "" {
		config.Campaigns.Pot = c.Pot
	}
	if c.MergeSimilar != nil {
		config.Dedup.MergeSimilar = *c.MergeSimilar
	}
	return config
}

func sameSettings(a, b configs.Config) bool {
	return reflect.DeepEqual(a.Campaigns.Rules(), b.Campaigns.Rules()) && reflect.DeepEqual(a.Dedup, b.Dedup)
}

func (r *Run) checkSettings(report func(model.Check)) error {
	const name = "Settings"
	kept, err := r.settle()
	if err == nil {
		err = r.Config.Validate()
	}
	if problem, ok := errors.AsType[*model.Problem](err); ok && r.Config.Campaigns.PotFault() != "" {
		problem.Remedy = "Pass an amount such as --pot 100000"
	}
	if err != nil {
		report(model.CheckOf(name, model.CheckFailed, r.Reworded(err)))
		return r.Reworded(err)
	}
	detail := "a pot of " + r.Config.Campaigns.Rules().Pot.String()
	if r.Config.Dedup.MergeSimilar {
		detail += "; alike texts merge"
	}
	if kept {
		detail += "; what you did not set is kept from the written reports"
	}
	report(model.Passed(name, detail))
	return nil
}

// keepPaths adds, to a run that names no path, those of the written reports that lie elsewhere. It reports whether there are any.
func (r *Run) keepPaths() bool {
	if !r.unnamed {
		return false
	}
	// The preflight says what is wrong with the file.
	written, _ := ReadManifest(r.out)
	elsewhere := slices.DeleteFunc(written.Paths, func(path string) bool {
		_, err := os.Stat(path)
		foundBySearch := filepath.Base(path) == discovery.ReviewFolder && paths.Inside(r.Dir, path)
		return err != nil || slices.Contains(r.Paths, path) || foundBySearch
	})
	r.Paths = append(r.Paths, elsewhere...)
	return len(elsewhere) > 0
}

// readWritten returns the result that the output folder holds, or nil. A file that cannot be read has been
// edited, and is not replaced unasked.
func readWritten(out string) *campaigns.Document {
	var document campaigns.Document
	data, err := input.ReadIn(out, campaigns.IssuesFile)
	if err != nil || input.JSON(filepath.Join(out, campaigns.IssuesFile), data, &document) != nil {
		return nil
	}
	return &document
}
