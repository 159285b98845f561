package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"
)

const (
	offScreen     = 999  // pixels; text moved this far is out of view
	smallestFont  = 2    // pixels
	faintestAlpha = 0.05 // of a colour, or as an opacity
)

// A style is the declarations of a style attribute, in lower case.
type style map[string]string

func parseStyle(declarations string) style {
	s := style{}
	important := map[string]bool{}
	for declaration := range strings.SplitSeq(strings.ToLower(plainCSS(declarations)), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		property = strings.TrimSpace(property)
		value, _, isImportant := strings.Cut(value, "!")
		value = strings.TrimSpace(value)
		// A browser ignores a display that it does not know, so a later one is not trusted to undo "none".
		if (important[property] && !isImportant) || (property == "display" && s[property] == "none") {
			continue
		}
		s[property] = value
		if isImportant {
			important[property] = true
		}
	}
	return s
}

// plainCSS removes comments and decodes escapes, either of which can disguise a word such as "none".
func plainCSS(css string) string {
	if !strings.Contains(css, "/*") && !strings.Contains(css, `\`) {
		return css
	}
	var plain strings.Builder
	for css != "" {
		switch {
		case strings.HasPrefix(css, "/*"):
			_, css, _ = strings.Cut(css[2:], "*/")
		case css[0] == '\\':
			css = css[1:]
			window := css[:min(len(css), 6)]
			digits := window[:len(window)-len(strings.TrimLeft(window, "0123456789abcdefABCDEF"))]
			if code, err := strconv.ParseInt(digits, 16, 32); err == nil {
				plain.WriteRune(rune(code))
				css = strings.TrimPrefix(css[len(digits):], " ")
			}
		default:
			plain.WriteByte(css[0])
			css = css[1:]
		}
	}
	return plain.String()
}

// apply records what the style does to an element's text.
func (s style) apply(e *element) {
	e.hidden = e.hidden || s.removesBox() || s.movesOutOfView()
	e.struck = e.struck || strings.Contains(s["text-decoration"]+s["text-decoration-line"], "line-through")
	e.unselectable = s["user-select"] == "none" || s["-webkit-user-select"] == "none"
	if visibility := s["visibility"]; visibility == "hidden" || visibility == "collapse" || visibility == "visible" {
		e.invisible = visibility != "visible"
	}
	s.applyFontSize(e)
	s.applyColour(e)
	switch s["vertical-align"] {
	case "super":
		e.shift = superscript
	case "sub":
		e.shift = subscript
	}
	if spacing := s["white-space"]; spacing != "" {
		e.keepsLines = strings.HasPrefix(spacing, "pre") || spacing == "break-spaces"
		// Editors copy code as such a div.
		isCode := spacing == "pre" || (e.keepsLines && strings.Contains(s["font-family"], "mono"))
		if isCode && e.tag == atom.Div {
			e.tag = atom.Pre
			e.block = Code
		}
	}
}

func (s style) removesBox() bool {
	if s["display"] == "none" || s["content-visibility"] == "hidden" || isFaint(s["opacity"]) || isFaint(s["zoom"]) {
		return true
	}
	if s.atMost("max-height", 0) || s.atMost("max-width", 0) {
		return true
	}
	// A box with no height but some padding is the usual frame of a video.
	isClipped := containsAny(s["overflow"]+s["overflow-x"]+s["overflow-y"], "hidden", "clip")
	isPadded := strings.Contains(s["padding"]+s["padding-top"]+s["padding-bottom"], "%")
	if isClipped && !isPadded && (s.atMost("height", 1) || s.atMost("width", 1) || s.atMost("max-height", 1)) {
		return true
	}
	shape := strings.ReplaceAll(s["clip"]+s["clip-path"]+s["transform"]+s["filter"], " ", "")
	return s["scale"] == "0" || containsAny(shape, "rect(0,0,0", "rect(000", "rect(0px,0px,0", "rect(0px0px0",
		"rect(1px,1px,1", "rect(1px1px1", "inset(50%)", "inset(100%)", "circle(0)",
		"scale(0)", "scale(0,", "scalex(0)", "scaley(0)", "opacity(0)")
}

func (s style) movesOutOfView() bool {
	for _, property := range []string{"left", "top"} {
		if distance, ok := pixels(s[property]); ok && distance >= 5*offScreen {
			return true
		}
	}
	_, translation, _ := strings.Cut(s["transform"], "translate")
	offsets := splitFunction(translation)
	for _, property := range []string{
		"left", "top", "right", "bottom", "inset", "text-indent", "margin", "margin-left", "margin-top", "translate",
	} {
		offsets = append(offsets, splitFunction(s[property])...)
	}
	return slices.ContainsFunc(offsets, func(offset string) bool {
		distance, ok := pixels(offset)
		return ok && distance <= -offScreen
	})
}

func (s style) applyFontSize(e *element) {
	size := s["font-size"]
	if size == "" { // the shorthand, as in "font: 0/0 serif"
		for word := range strings.FieldsSeq(s["font"]) {
			word, _, _ = strings.Cut(word, "/")
			if _, isLength := pixels(word); isLength {
				size = word
			}
		}
	}
	height, isLength := pixels(size)
	isRelative := strings.HasSuffix(size, "%") || (strings.HasSuffix(size, "em") && !strings.HasSuffix(size, "rem"))
	switch {
	case isLength:
		e.tiny = height < smallestFont || (e.tiny && isRelative)
	case strings.HasSuffix(size, "small"), size == "medium", strings.HasSuffix(size, "large"), size == "initial":
		e.tiny = false
	}
}

func (s style) applyColour(e *element) {
	colour := cmp.Or(s["-webkit-text-fill-color"], s["color"])
	if colour == "" || colour == "inherit" || colour == "currentcolor" {
		return
	}
	showsBackground := s["background-clip"] == "text" || s["-webkit-background-clip"] == "text" // a gradient heading
	matchesBackground := inHex(colour) == inHex(cmp.Or(s["background-color"], s["background"]))
	e.transparent = !showsBackground && (isTransparent(colour) || matchesBackground)
}

// inHex gives the usual ways to write one colour the same spelling.
func inHex(colour string) string {
	parts := splitFunction(colour)
	switch {
	case colour == "white":
		return "#ffffff"
	case colour == "black":
		return "#000000"
	case len(colour) == len("#fff") && colour[0] == '#':
		return string([]byte{'#', colour[1], colour[1], colour[2], colour[2], colour[3], colour[3]})
	case len(parts) == 4 && parts[0] == "rgb":
		spelled := "#"
		for _, channel := range parts[1:] {
			value, _ := strconv.Atoi(channel)
			spelled += fmt.Sprintf("%02x", value)
		}
		return spelled
	}
	return colour
}

func isTransparent(colour string) bool {
	if digits, isHex := strings.CutPrefix(colour, "#"); isHex {
		return (len(digits) == 4 && digits[3] == '0') || (len(digits) == 8 && digits[6] == '0')
	}
	parts := splitFunction(colour)
	const withAlpha = 5 // the function's name, three channels and the alpha
	return colour == "transparent" || (len(parts) == withAlpha && isFaint(parts[4]))
}

// splitFunction returns the name and arguments of a value such as "rgb(0 0 0 / 50%)".
func splitFunction(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("(), /", r) })
}

func isFaint(alpha string) bool {
	if alpha == "" {
		return false
	}
	digits, isPercentage := strings.CutSuffix(alpha, "%")
	value, err := strconv.ParseFloat(digits, 64)
	if isPercentage {
		value /= 100
	}
	return err == nil && value <= faintestAlpha
}

// atMost reports whether a property is a length of at most limit pixels.
func (s style) atMost(property string, limit float64) bool {
	length, ok := pixels(s[property])
	return ok && length <= limit
}

// pixels returns a CSS length roughly in pixels, with the usual font size and screen.
func pixels(length string) (float64, bool) {
	digits := strings.TrimRight(length, "abcdefghijklmnopqrstuvwxyz%")
	if digits == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(digits, 64)
	switch length[len(digits):] {
	case "em", "rem", "ex", "ch", "pc", "vw", "vh":
		value *= 16
	case "in", "cm":
		value *= 50
	case "%":
		value *= 0.16
	}
	return value, err == nil
}
