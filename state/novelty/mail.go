package novelty

import (
	"maps"
	"strconv"

	"github.com/rss-ingest/rss-ingest/internal/source/feed"
)

// DecideMail is Decide for some messages of a mailbox. A message never changes, so its guid alone says
// whether it was seen, and seen has those of earlier documents. The decision has no marks.
func DecideMail(past Past, seen map[uint64]bool, sighting Sighting) Decision {
	decision := Decision{
		Fates:    make([]Fate, len(sighting.Items)),
		Keys:     make([]uint64, len(sighting.Items)),
		Activity: lastActivity(past, nil, sighting.Now),
	}
	met := map[uint64]bool{}
	maps.Copy(met, seen)
	var unseen []*entry
	for i, identity := range sighting.Identities() {
		if met[identity.GUID] {
			decision.Fates[i] = Repeat
			continue
		}
		met[identity.GUID] = true
		unseen = append(unseen, &entry{Identity: identity, item: &sighting.Items[i], position: i, mark: noMark})
	}
	judgeUnseen(unseen, past, sighting, decision.Activity, true)
	for _, e := range unseen {
		decision.Fates[e.position] = e.fate
		decision.Keys[e.position] = feed.Sum(sighting.FeedID + strconv.FormatUint(e.GUID, 16))
	}
	return decision
}
