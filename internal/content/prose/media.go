package prose

import (
	"cmp"
	"html"
	"path"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/content/text"
)

// maxDescription is the most characters kept of what a picture says. The joke of a comic must fit.
const maxDescription = 600

// DescribePicture returns what an image's alt and title attributes say, or ""
// when they hold only a file name or a bare label. An emoji stands for itself.
func DescribePicture(alt, title string) string {
	alt = Clean(alt)
	title = Clean(title)
	if alt != "" && !strings.ContainsFunc(alt, isLetterOrDigit) {
		return alt
	}
	var said []string
	if isDescription(alt) && !strings.Contains(title, alt) {
		said = append(said, alt)
	}
	if isDescription(title) && (title == alt || !strings.Contains(alt, title)) {
		said = append(said, title)
	}
	if len(said) == 0 {
		return ""
	}
	return "(image: " + Truncate(strings.Join(said, " — "), maxDescription) + ")"
}

func isDescription(said string) bool {
	switch strings.ToLower(path.Ext(said)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg":
		return false
	}
	isSentence := strings.HasSuffix(said, ".") || strings.HasSuffix(said, "!") || strings.HasSuffix(said, "?")
	return isSentence || strings.Contains(said, " ") || strings.ContainsFunc(said, text.IsCJK)
}

func (w *walker) picture(raw string) {
	if w.isSpeck() || w.current().invisible {
		return
	}
	description := DescribePicture(w.attribute("alt"), w.attribute("title"))
	w.emit(piece{kind: mediaPiece, text: description, markup: strings.Replace(raw, "<xhtml:", "<", 1)})
}

// player passes on the address of a frame, film or sound, always as an empty iframe.
// When it has none, a source element inside it may.
func (w *walker) player(opened *element) {
	address := cmp.Or(w.attribute("data-src"), w.attribute("src"))
	opened.wantsMedia = address == ""
	if address == "" || w.isSpeck() || opened.invisible {
		return
	}
	if strings.HasPrefix(address, "//") {
		address = "https:" + address
	}
	description := ""
	if target := URL(address); target != "" {
		description = Clean("(embedded: " + target + ")")
	}
	markup := `<iframe src="` + html.EscapeString(address) + `"></iframe>`
	w.emit(piece{kind: mediaPiece, text: description, markup: markup})
}

// isSpeck reports whether the element that is being entered is too small to see, as trackers are.
func (w *walker) isSpeck() bool {
	width := w.attribute("width")
	height := w.attribute("height")
	return width == "0" || width == "1" || height == "0" || height == "1"
}
