package feed

import (
	"net/url"
	"slices"
	"strings"

	ext "github.com/mmcdole/gofeed/extensions"
)

// maxCaptions bounds the descriptions kept from one item's pictures and films.
const maxCaptions = 20

// extensions are the elements of other namespaces in a feed or item, by prefix and name.
type extensions ext.Extensions

func (e extensions) first(prefix, name string) ext.Extension {
	if found := e[prefix][name]; len(found) > 0 {
		return found[0]
	}
	return ext.Extension{}
}

func (e extensions) text(prefix, name string) string {
	return e.first(prefix, name).Value
}

func (e extensions) texts(prefix, name string) []string {
	var texts []string
	for _, element := range e[prefix][name] {
		texts = append(texts, element.Value)
	}
	return texts
}

// complete adds what an item says only in its extensions, as on YouTube, Mastodon and many podcasts.
func (e extensions) complete(item *Item, base *url.URL) {
	if len(e) == 0 {
		return
	}
	item.Transcript = Resolve(base, e.transcript())
	descriptions, recording := e.media()
	if item.Enclosure == "" {
		item.Enclosure = Resolve(base, recording)
	}
	if item.Body.source == "" {
		item.Body = fullest(
			fullest(descriptions...),
			HTMLBody(e.text("itunes", "summary")),
			HTMLBody(e.text("dc", "description")),
			HTMLBody(e.text("atom", "summary")),
			HTMLBody(e.text("atom", "content")))
	}
	item.Body.captions = descriptions[:min(len(descriptions), maxCaptions)]
}

// transcript returns the address of an episode's transcript. Of several in the first one's language, it takes the
// format that is likeliest to name the speakers.
func (e extensions) transcript() string {
	var offered []ext.Extension
	for _, elements := range e { // the prefix is usually "podcast", but a feed may choose another
		offered = append(offered, elements["transcript"]...)
	}
	offered = slices.DeleteFunc(offered, func(tag ext.Extension) bool { return tag.Attrs["url"] == "" })
	if len(offered) == 0 {
		return ""
	}
	for _, format := range []string{"json", "vtt", "srt", "subrip", "text"} {
		for _, tag := range offered {
			if strings.Contains(tag.Attrs["type"], format) && tag.Attrs["language"] == offered[0].Attrs["language"] {
				return tag.Attrs["url"]
			}
		}
	}
	return offered[0].Attrs["url"]
}

// media returns the Media RSS descriptions of an item, and the address of its first sound or film.
func (e extensions) media() (descriptions []Body, recording string) {
	media := e["media"]
	written := slices.Clone(media["description"])
	contents := slices.Clone(media["content"])
	for _, group := range media["group"] {
		written = append(written, group.Children["description"]...)
		contents = append(contents, group.Children["content"]...)
	}
	for _, content := range contents {
		written = append(written, content.Children["description"]...)
		if recording == "" && isRecording(content) {
			recording = content.Attrs["url"]
		}
	}
	for _, description := range written {
		body := untypedBody(description.Value)
		if description.Attrs["type"] == "html" {
			body = HTMLBody(description.Value)
		}
		descriptions = append(descriptions, body)
	}
	return descriptions, recording
}

func isRecording(content ext.Extension) bool {
	kind, _, _ := strings.Cut(content.Attrs["type"], "/")
	if kind == "" {
		kind = content.Attrs["medium"]
	}
	return kind == "audio" || kind == "video"
}
