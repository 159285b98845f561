package link

import "strings"

// IsMailbox reports whether text begins as the address of a mailbox does. The rest may be anything.
func IsMailbox(text string) bool {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
	scheme = strings.ToLower(scheme)
	isKnown := scheme == "imaps" || scheme == "imap" || scheme == "maildir"
	return isKnown && rest != "" && rest[0] != ' '
}
