package text

import (
	"github.com/rss-ingest/rss-ingest/internal/lazy"
)

// stopWords are the English words that only hold a sentence together. The last
// line has the pieces that Words makes of contractions such as "isn't".
const stopWords = `
	a an the this that these those some any each every all both either neither no other another such same own
	i me my we us our ours you your yours he him his she her hers it its they them their theirs
	myself ourselves yourself himself herself itself themselves anyone anything someone something
	what which who whom whose when where why how whether
	am is are was were be been being have has had having do does did doing done
	can could may might must shall should will would
	about above across after against along among around as at before below between by during for from in into
	of off on onto out over per through to toward towards under until up upon via with within without
	and or but nor so yet if then than because while although though unless since
	not also just only very too here there now again ever more most much many
	t ll re ve isn aren wasn weren hasn haven hadn don doesn didn couldn shouldn wouldn`

var isStopWord = lazy.WordSet(stopWords)

// IsStopWord reports whether a folded word, not yet stemmed, says nothing of what a
// text is about. It knows English only.
func IsStopWord(word string) bool {
	return isStopWord(word)
}
