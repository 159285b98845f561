package dedupe

import (
	"math/bits"
	"strings"
	"sync"
)

// opposites has the two sides of one matter on each line, and room for 32 lines.
const opposites = `raise raises raised hikes increase increases boosts rise rises rose gains jumps soars surges up / cut cuts lowers lowered reduces decrease decreases fall falls fell drops plunges down
	win wins won beats victory / lose loses lost defeat
	approve approves approved accepts passes passed backs allows upholds / reject rejects rejected blocks blocked fails bans overturns opposes
	high higher highest more above best / low lower lowest less fewer below worst
	open opens opened reopens starts begins resumes launches / close closes closed ends stops halts suspends cancels
	add adds added enable enables enabled / remove removes removed drops disable disables disabled
	buy buys bought / sell sells sold
	profit profits surplus / loss losses deficit
	guilty convicted / innocent acquitted cleared
	joins hires hired / leaves quits fires fired
	faster better stronger / slower worse weaker
	before / after
	for / against`

// sides gives a word the low bit of its line when it is on the left, and the high bit on the right.
var sides = sync.OnceValue(func() map[string]uint64 {
	found := map[string]uint64{}
	for i, line := range strings.Split(opposites, "\n") {
		for side, words := range strings.Split(line, "/") {
			for word := range strings.FieldsSeq(words) {
				found[word] |= 1 << (i + 32*side)
			}
		}
	}
	return found
})

// opposed reports whether a and b take different sides of one matter.
func opposed(a, b uint64) bool { return bits.RotateLeft64(a&^b, 32)&(b&^a) != 0 }
