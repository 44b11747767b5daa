package assess

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"auditdesk/model/assess"
)

// tile is a file, or a folder with its tiles, largest first.
type tile struct {
	name     string
	tokens   float64
	file     *assess.FileStats
	children []*tile
}

// tilesOf nests files by folder. The first skip bytes of each path lead to the folder that holds them all.
func tilesOf(files []assess.FileStats, skip int) []*tile {
	var tiles []*tile
	folders := map[string][]assess.FileStats{}
	for i, file := range files {
		if name, _, nested := strings.Cut(file.Path[skip:], "/"); nested {
			folders[name] = append(folders[name], file)
		} else {
			tiles = append(tiles, &tile{name: name, tokens: max(1, file.Tokens), file: &files[i]})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		folder := &tile{name: name + "/", children: tilesOf(folders[name], skip+len(name)+1)}
		folder.tokens = tokensOf(folder.children)
		// A chain such as src/main/java is one folder to the reader.
		if only := folder.children[0]; len(folder.children) == 1 && only.file == nil {
			folder.name += only.name
			folder.children = only.children
		}
		tiles = append(tiles, folder)
	}
	slices.SortFunc(tiles, func(a, b *tile) int { return cmp.Or(cmp.Compare(b.tokens, a.tokens), strings.Compare(a.name, b.name)) })
	return tiles
}

func tokensOf(tiles []*tile) float64 {
	sum := 0.0
	for _, t := range tiles {
		sum += t.tokens
	}
	return sum
}

// squarify divides a box among sizes, largest first, into boxes that are close to squares. It lays a row
// along the shorter side, and adds to it for as long as that improves the row's worst aspect ratio.
func squarify(sizes []float64, space box) []box {
	left := 0.0
	for _, size := range sizes {
		left += size
	}
	var boxes []box
	for len(sizes) > 0 {
		side := min(space.w, space.h)
		scale := space.w * space.h / left
		// worst is that ratio for a row of the first n sizes, which add up to sum.
		worst := func(n int, sum float64) float64 {
			thickness := sum * scale / side
			return max(sizes[0]*scale/(thickness*thickness), thickness*thickness/(sizes[n-1]*scale))
		}
		n, sum := 1, sizes[0]
		for n < len(sizes) && worst(n+1, sum+sizes[n]) <= worst(n, sum) {
			sum += sizes[n]
			n++
		}
		var row []box
		row, space = layRow(sizes[:n], sum, sum/left, space)
		boxes = append(boxes, row...)
		sizes = sizes[n:]
		left -= sum
	}
	return boxes
}

// layRow fills a share of a box, along its shorter side, and returns what is left of it.
func layRow(sizes []float64, sum, share float64, space box) (row []box, rest box) {
	along := 0.0
	for _, size := range sizes {
		part := size / sum
		if space.w >= space.h {
			row = append(row, box{space.x, space.y + along*space.h, share * space.w, part * space.h})
		} else {
			row = append(row, box{space.x + along*space.w, space.y, part * space.w, share * space.h})
		}
		along += part
	}
	if space.w >= space.h {
		return row, box{space.x + share*space.w, space.y, (1 - share) * space.w, space.h}
	}
	return row, box{space.x, space.y + share*space.h, space.w, (1 - share) * space.h}
}
