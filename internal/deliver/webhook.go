package deliver

import (
	"context"
	"net/http"
)

// Webhook posts the digest of day in the json format.
func Webhook(ctx context.Context, client *http.Client, url, day, markdown string) error {
	receiver, err := NewReceiver(url, JSON, "")
	if err != nil {
		return err
	}
	return receiver.Post(ctx, client, jsonPart(day, markdown))
}

// FitsWebhook reports whether Webhook posts markdown whole.
func FitsWebhook(markdown string) bool { return !jsonPart("", markdown).Cut }
