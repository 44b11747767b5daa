package roster

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/store"
)

// Locate is Find with the default output folder. It fails if there is no campaign, not even on another branch.
func Locate(ctx context.Context, roots []string) (found discovery.Found, out string, err error) {
	found, err = Find(ctx, roots)
	switch {
	case err != nil:
		return found, "", err
	case len(found.Dirs) > 0:
		return found, DefaultOutput(found.Dirs), nil
	case len(discovery.Elsewhere(ctx, roots, nil).Sources) > 0:
		top := strings.TrimSuffix(roots[0], string(filepath.Separator)+discovery.ReviewFolder)
		return found, filepath.Join(top, discovery.ReviewFolder, discovery.OutputFolder), nil
	case len(found.Passed) > 0:
		return found, "", found.Passed[0]
	}
	return found, "", noCampaign(roots[0])
}

// DefaultOutput is cross-audit beside the campaigns. Of several such places it takes one that
// already holds answers, so that a late campaign cannot move it; else one in audit_review, with the shortest path.
func DefaultOutput(dirs []string) string {
	var places []string
	for _, dir := range dirs {
		places = append(places, filepath.Join(filepath.Dir(dir), discovery.OutputFolder))
	}
	astray := func(place string) int {
		if filepath.Base(filepath.Dir(place)) == discovery.ReviewFolder {
			return 0
		}
		return 1
	}
	slices.SortFunc(places, func(a, b string) int {
		return cmp.Or(cmp.Compare(astray(a), astray(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	places = slices.Compact(places)
	for _, place := range places {
		if _, err := os.Lstat(filepath.Join(place, store.LogName)); err == nil {
			return place
		}
	}
	return places[0]
}

// Narrowed returns the nearest paths that lead to the same campaigns, so that the
// manifest is the same whether the user named a repository, its audit_review folder or each campaign in that.
func Narrowed(ctx context.Context, roots, dirs []string) []string {
	var narrowed []string
	for _, path := range wholeFolders(ctx, roots, dirs) {
		before := len(narrowed)
		for _, dir := range dirs {
			rel, err := filepath.Rel(path, dir)
			switch parent := filepath.Dir(dir); {
			case err != nil || !filepath.IsLocal(rel):
			case rel != "." && (parent == path || filepath.Base(parent) == discovery.ReviewFolder):
				narrowed = append(narrowed, parent)
			default:
				narrowed = append(narrowed, dir)
			}
		}
		if len(narrowed) == before && (len(dirs) == 0 || !discovery.IsOutput(path)) {
			narrowed = append(narrowed, path)
		}
	}
	return narrowed
}

// wholeFolders puts an audit_review folder in place of its campaigns, where all of them were found.
func wholeFolders(ctx context.Context, roots, dirs []string) []string {
	unfound := func(dir string) bool { return !slices.Contains(dirs, dir) }
	whole := map[string]bool{}
	var widened []string
	for _, root := range roots {
		parent := filepath.Dir(root)
		if _, known := whole[parent]; !known && filepath.Base(parent) == discovery.ReviewFolder {
			beside, err := discovery.Under(ctx, parent)
			whole[parent] = err == nil && len(beside.Dirs) > 0 && !slices.ContainsFunc(beside.Dirs, unfound)
		}
		if whole[parent] {
			root = parent
		}
		widened = append(widened, root)
	}
	return slices.Compact(widened)
}
