package rank

import (
	"strings"
	"testing"
)

func TestAnInterestIsReadAsItsTopics(t *testing.T) {
	for interest, want := range map[string]string{
		"tennis, rowing and golf":                        "tennis|rowing|golf",
		"I want to follow tennis, but not doubles":       "tennis",
		"I really adore baroque opera":                   "baroque opera",
		"I'd like to hear about the history of Rome":     "history of Rome",
		"I’m interested in skin care and I love cycling": "skin care|cycling",
		"We are keen on heat pumps":                      "heat pumps",
		"I need to track interest rates":                 "interest rates",
		"Keep me posted on Mars":                         "Mars",
		"Tell me the latest on religion":                 "religion",
		"anything about the WHO":                         "WHO",
		"Interested in tennis":                           "tennis",
		"I follow IT jobs":                               "IT jobs",
		"news on Mars":                                   "Mars",
		"news":                                           "news",
		"World War I veterans":                           "World War I veterans",
		"Me Too movement":                                "Me Too movement",
		"The Who":                                        "The Who",
		"attacks on journalists":                         "attacks on journalists",
		"databases, especially SQLite":                   "databases|SQLite",
		"我对人工智能和芯片感兴趣":                                   "人工智能|芯片",
		"我喜欢足球新闻":                                        "足球",
	} {
		got := strings.Join(topicsOf(interest), "|")
		if got != want {
			t.Errorf("%q: got %q, want %q", interest, got, want)
		}
	}
}
