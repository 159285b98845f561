package dedupe

import (
	"math/bits"
	"strings"
	"sync"
)

// opposites lists the two sides of each matter. There is room for 32 matters.
var opposites = [...][2]string{
	{
		"raise raises raised hikes increase increases boosts rise rises rose gains jumps soars surges up",
		"cut cuts lowers lowered reduces decrease decreases fall falls fell drops plunges down",
	},
	{
		"approve approves approved accepts passes passed backs allows upholds",
		"reject rejects rejected blocks blocked fails bans overturns opposes",
	},
	{"win wins won beats victory", "lose loses lost defeat"},
	{"high higher highest more above best", "low lower lowest less fewer below worst"},
	{
		"open opens opened reopens starts begins resumes launches",
		"close closes closed ends stops halts suspends cancels",
	},
	{"add adds added enable enables enabled", "remove removes removed drops disable disables disabled"},
	{"buy buys bought", "sell sells sold"},
	{"profit profits surplus", "loss losses deficit"},
	{"guilty convicted", "innocent acquitted cleared"},
	{"joins hires hired", "leaves quits fires fired"},
	{"faster better stronger", "slower worse weaker"},
	{"before", "after"},
	{"for", "against"},
}

// sides gives a word one bit for each matter: in the lower half for the first side, in the upper for the second.
var sides = sync.OnceValue(func() map[string]uint64 {
	found := map[string]uint64{}
	for i, matter := range opposites {
		for side, words := range matter {
			for word := range strings.FieldsSeq(words) {
				found[word] |= 1 << (i + 32*side)
			}
		}
	}
	return found
})

// opposed reports whether a and b take different sides of one matter.
func opposed(a, b uint64) bool { return bits.RotateLeft64(a&^b, 32)&(b&^a) != 0 }
