package pages

import (
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// addLinks gives each word the address of the link that covers it. A damaged link is passed over, as a viewer does.
func (p *textPage) addLinks(page requests.Page) {
	position := 0
	for range maxPageLinks {
		next, err := p.engine.FPDFLink_Enumerate(&requests.FPDFLink_Enumerate{Page: page, StartPos: position})
		if err != nil || next.Link == nil || next.NextStartPos == nil {
			return
		}
		position = *next.NextStartPos
		if address := p.address(*next.Link); address != "" {
			p.cover(*next.Link, address)
		}
	}
}

// address is empty for a link to a place in the document.
func (f *file) address(link references.FPDF_LINK) string {
	action, err := f.engine.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link})
	if err != nil || action.Action == nil {
		return ""
	}
	uri, err := f.engine.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: f.handle, Action: *action.Action})
	if err != nil || uri.URIPath == nil {
		return ""
	}
	return *uri.URIPath
}

func (p *textPage) cover(link references.FPDF_LINK, address string) {
	area, err := p.engine.FPDFLink_GetAnnotRect(&requests.FPDFLink_GetAnnotRect{Link: link})
	if err != nil || area.Rect == nil {
		return
	}
	r := area.Rect
	left, right := float64(min(r.Left, r.Right)-p.frame.Left), float64(max(r.Left, r.Right)-p.frame.Left)
	top, bottom := float64(p.frame.Top-max(r.Top, r.Bottom)), float64(p.frame.Top-min(r.Top, r.Bottom))
	for i, word := range p.words {
		middle := word.Baseline - word.Size/3
		shared := min(right, word.Right) - max(left, word.Left)
		if top <= middle && middle <= bottom && shared > min(word.Right-word.Left, right-left)/2 {
			p.words[i].Link = address
		}
	}
}

// maxOutlineDepth and maxBookmarks also end an outline that leads back to itself.
const maxOutlineDepth = 10

// outline appends the entries below a parent, in reading order.
func (f *file) outline(parent *references.FPDF_BOOKMARK, level int, all []Bookmark) []Bookmark {
	first, err := f.engine.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: f.handle, Bookmark: parent})
	if err != nil || level > maxOutlineDepth {
		return all
	}
	for entry := first.Bookmark; entry != nil && len(all) < maxBookmarks; {
		title, err := f.engine.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: *entry})
		if err != nil {
			break
		}
		all = f.outline(entry, level+1, append(all, Bookmark{Title: title.Title, Level: level, Page: f.destination(*entry)}))
		next, err := f.engine.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: f.handle, Bookmark: *entry})
		if err != nil {
			break
		}
		entry = next.Bookmark
	}
	return all
}

func (f *file) destination(entry references.FPDF_BOOKMARK) (page int) {
	to, err := f.engine.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: f.handle, Bookmark: entry})
	if err != nil || to.Dest == nil {
		return 0
	}
	index, err := f.engine.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: f.handle, Dest: *to.Dest})
	if err != nil {
		return 0
	}
	return index.Index + 1
}
