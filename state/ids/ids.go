// Package ids writes hashes as the ids of feeds, items and batches.
package ids

import (
	"encoding/base32"
	"encoding/binary"
)

// Short is the length of an id. An item's is longer only if another item has the same beginning.
const Short = 8

// The alphabet has no i, l, o or u, which are misread or make words.
var encoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// Text writes a whole hash. An id is a beginning of it.
func Text(hash uint64) string {
	return encoding.EncodeToString(binary.BigEndian.AppendUint64(nil, hash))
}
