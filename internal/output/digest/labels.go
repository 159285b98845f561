package digest

import (
	"fmt"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
)

const titleDash = " — "

// labels are the digest's own words in one language. Those with a % are formats.
type labels struct {
	lang, title, period, counts, empty                 string
	summary, forYou, widelyTold, otherItems, onlyItems string
	undated, untitled, alsoIn, recordedIn, repeat      string
	vault, newPage, updated, now, method, failed       string
	skipped, onInterest, fromOutlets, testing          string

	items, sources, notes, moreItems, morePages, moreNotes, waiting func(int) string
}

func labelsFor(lang string) *labels {
	if lang == "zh" {
		return chinese()
	}
	return english()
}

func english() *labels {
	return &labels{
		lang:        "en",
		title:       "RSS digest",
		period:      "%s to %s",
		counts:      "%s from %s.",
		empty:       "No new items.",
		summary:     "Summary",
		forYou:      "For you",
		widelyTold:  "Widely told",
		otherItems:  "More from your feeds",
		onlyItems:   "Items",
		undated:     "no date",
		untitled:    "(untitled)",
		alsoIn:      "also in: ",
		recordedIn:  "recorded in: ",
		repeat:      "The same story was in %s earlier.",
		vault:       "In your vault",
		newPage:     "new page",
		updated:     "updated",
		method:      "Summaries: %s.",
		failed:      "Feeds that failed: %s.",
		onInterest:  "On %s: %s",
		fromOutlets: "From %d outlets: %s",
		now:         "Now: ",
		skipped:     "Skipped by your agent",
		testing:     "This is a test. Your digests will arrive here.",
		items:       func(n int) string { return prose.Count(n, "item") },
		sources:     func(n int) string { return prose.Count(n, "source") },
		notes:       func(n int) string { return prose.Count(n, "note") },
		moreItems:   func(n int) string { return prose.Count(n, "more item") + " not shown." },
		morePages:   func(n int) string { return prose.Count(n, "more page") + " changed." },
		moreNotes:   func(n int) string { return prose.Count(n, "earlier note") + " not shown." },
		waiting: func(n int) string {
			if n == 1 {
				return "1 newer item waits for tomorrow's digest."
			}
			return fmt.Sprintf("%d newer items wait for tomorrow's digest.", n)
		},
	}
}

func chinese() *labels {
	counting := func(format string) func(int) string {
		return func(n int) string { return fmt.Sprintf(format, n) }
	}
	return &labels{
		lang:        "zh",
		title:       "RSS 每日摘要",
		period:      "%s 至 %s",
		counts:      "共 %s，来自 %s。",
		empty:       "今天没有新条目。",
		summary:     "概要",
		forYou:      "你关注的",
		widelyTold:  "多家报道",
		otherItems:  "其他条目",
		onlyItems:   "条目",
		undated:     "无日期",
		untitled:    "（无标题）",
		alsoIn:      "另见：",
		recordedIn:  "已记入：",
		repeat:      "与此前 %s 的报道相同。",
		vault:       "知识库动态",
		newPage:     "新页面",
		updated:     "已更新",
		method:      "摘要方式：%s。",
		failed:      "获取失败的订阅源：%s。",
		onInterest:  "关于%s：%s",
		fromOutlets: "%d 家媒体报道：%s",
		now:         "现状：",
		skipped:     "助手已跳过",
		testing:     "这是一条测试消息。你的摘要将发送到这里。",
		items:       counting("%d 条"),
		sources:     counting("%d 个来源"),
		notes:       counting("%d 条笔记"),
		moreItems:   counting("另有 %d 条未列出。"),
		morePages:   counting("另有 %d 个页面有更新。"),
		moreNotes:   counting("另有 %d 条较早的笔记未列出。"),
		waiting:     counting("另有 %d 条新条目留待明天的摘要。"),
	}
}
