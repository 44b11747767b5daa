package poc

import (
	"path"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/workdir"
)

// sourceRoot returns the folder that no link may lead out of, and the PoC folder's path in that.
func (p *Plan) sourceRoot() (root, folder string) {
	if paths.Inside(p.Workdir, p.Folder()) {
		return p.Workdir, paths.Relative(p.Workdir, p.Folder())
	}
	return p.Folder(), "."
}

func (p *Plan) readSource(name string) ([]byte, error) {
	root, folder := p.sourceRoot()
	return input.ReadIn(root, path.Join(folder, name))
}

func (p *Plan) writeSources(files ...model.File) error {
	root, folder := p.sourceRoot()
	return p.writeOwn(root, under(folder, files))
}

// writeOwn writes generated files. Nobody can be asked in mid-run, so any other text in their place is kept in previous/.
func (p *Plan) writeOwn(root string, files []model.File) error {
	changes, err := store.Plan(root, workdir.Private(files), true)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if !change.Edited {
			continue
		}
		if _, err := p.dir().KeepCopy(change.Path, change.Old); err != nil {
			return err
		}
	}
	return store.Commit(root, changes)
}

// removeSources removes those of the named files that are as we wrote them.
func (p *Plan) removeSources(names []string) error {
	root, folder := p.sourceRoot()
	ours, err := store.Plan(root, nil, false)
	if err != nil {
		return err
	}
	return store.Commit(root, slices.DeleteFunc(ours, func(change model.Change) bool {
		return path.Dir(change.Path) != folder || !slices.Contains(names, path.Base(change.Path))
	}))
}

func under(folder string, files []model.File) []model.File {
	files = slices.Clone(files)
	for i := range files {
		files[i].Path = path.Join(folder, files[i].Path)
	}
	return files
}
