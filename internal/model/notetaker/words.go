package notetaker

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rss-ingest/rss-ingest/internal/model/llm"
)

const (
	// TopicsPerCall is the most interests that Words takes.
	TopicsPerCall    = 20
	maxWordsPerTopic = 20
)

type wordsReply struct {
	Topics []struct {
		Number int      `json:"number"`
		Words  []string `json:"words"`
	} `json:"topics"`
}

const wordsInstructions = `Each line inside <topics> is a numbered topic that someone follows in the news. We find ` +
	`its stories by their words. Give each topic up to 15 words, names or short phrases that its headlines often ` +
	`have and other headlines seldom do, in the language of the topic. One match is enough and endings are ignored, ` +
	`so leave out any word that has another common meaning in any of its forms.`

var errUnknownTopic = errors.New("it numbers a topic that was not given")

// Words asks for the words by which each topic's stories are found. They are in the order of the topics.
func (n Notetaker) Words(ctx context.Context, topics []string) ([][]string, error) {
	data := "<topics>\n"
	for i, topic := range topics {
		data += fmt.Sprintf("%d. %s\n", i+1, asData(topic, maxHeadlineBytes))
	}
	const tokensPerTopic = 150
	request := llm.Request{
		Instructions: wordsInstructions, Data: data + "</topics>\n", MaxTokens: 200 + tokensPerTopic*len(topics),
	}
	reply, err := llm.AskJSON(ctx, n.Client, request, func(reply wordsReply) error {
		for _, topic := range reply.Topics {
			if topic.Number < 1 || topic.Number > len(topics) {
				return errUnknownTopic
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	words := make([][]string, len(topics))
	for _, topic := range reply.Topics {
		var usable []string
		for _, word := range topic.Words {
			word = plainText(word, nil)
			// These marks have a meaning in the file of interests.
			if word != "" && len(word) <= maxLabelBytes && !strings.ContainsAny(word, "|｜:：=#") {
				usable = append(usable, word)
			}
		}
		words[topic.Number-1] = usable[:min(len(usable), maxWordsPerTopic)]
	}
	return words, nil
}
