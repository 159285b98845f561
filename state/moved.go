package state

import "github.com/rss-ingest/rss-ingest/state/lists"

// These have moved to package lists, and are about to be removed here.
type (
	Subscription = lists.Subscription
	FeedList     = lists.FeedList
	FeedHeaders  = lists.FeedHeaders
	Interest     = lists.Interest
	InterestList = lists.InterestList
)
