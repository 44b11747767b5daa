package pages

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"auditdesk/model"
)

// Limits, each far above any real report.
const (
	maxPages      = 2000
	maxCharacters = 5_000_000
	maxBookmarks  = 20_000
	maxPageLinks  = 2000
	// maxMemory is PDFium's, in pages of 64 KiB.
	maxMemory = 512 << 4
)

// compiled keeps PDFium's machine code, which takes seconds to make, in the user's cache folder if there is one.
func compiled() wazero.CompilationCache {
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "auditdesk", "pdfium")); err == nil {
			return cache
		}
	}
	return wazero.NewCompilationCache()
}

// start is called once in a process, whose end frees the engine.
func start() (pdfium.Pdfium, error) {
	runtime := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory).
		WithCompilationCache(compiled())
	pool, err := webassembly.Init(webassembly.Config{
		MaxTotal: 1, RuntimeConfig: runtime,
		// Without this, the whole disk would be mounted.
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return nil, err
	}
	return pool.GetInstance(maxStall)
}

func explain(err error) *model.Problem {
	if problem, worded := errors.AsType[*model.Problem](err); worded || err == nil {
		return problem
	}
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return &model.Problem{
			Cause:  "is an encrypted PDF, which opens only with a password or a certificate",
			Remedy: "Save a copy without it, as with `qpdf --decrypt --password=PASSWORD REPORT.pdf copy.pdf`, and import that",
		}
	case errors.Is(err, pdferrors.ErrFormat):
		return damaged()
	}
	return &model.Problem{Cause: "is a PDF that cannot be read: " + err.Error(), Remedy: "Print it to a new PDF, or ask for another copy"}
}

func damaged() *model.Problem {
	return &model.Problem{Cause: "is a PDF that is damaged or incomplete", Remedy: "Download it again, or ask the auditor for another copy"}
}

func tooLarge(limit int, what string) error {
	return &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d %s", limit, what), Remedy: "Split the PDF"}
}

// file is an open PDF.
type file struct {
	engine     pdfium.Pdfium
	handle     references.FPDF_DOCUMENT
	characters int
	widths     letterWidths
}

func read(data []byte, progress func(done, total int)) (*Document, error) {
	engine, err := start()
	if err != nil {
		return nil, err
	}
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return nil, err
	}
	f := &file{engine: engine, handle: opened.Document, widths: letterWidths{}}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.handle})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, tooLarge(maxPages, "pages")
	}
	doc := &Document{}
	for index := range count.PageCount {
		page, err := f.page(index)
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", index+1, err)
		}
		doc.Pages = append(doc.Pages, page)
		progress(index+1, count.PageCount)
	}
	f.widths.markMonospaced(doc.Pages)
	doc.Outline = f.outline(nil, 1, nil)
	if author, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: f.handle, Tag: "Author"}); err == nil {
		doc.Author = author.Value
	}
	return doc, nil
}
