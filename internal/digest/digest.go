// Package digest makes short fingerprints. They are stored in markers and annotations, so the method must not change.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

func Of[T any](value T) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(value); err != nil {
		panic(fmt.Sprintf("digest of a value that is not JSON: %v", err))
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
