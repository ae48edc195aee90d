package paging

import (
	"crypto/sha256"
	"encoding/json"
)

type fingerprint [sha256.Size]byte

// collection gathers elements, leaving out the objects that an earlier page had.
type collection struct {
	elements []any
	seen     map[fingerprint]bool
	// pages holds the IDs of each page, which show a repeat even when other fields have moved.
	pages map[fingerprint]bool
}

// add reports whether the page brought anything new.
func (c *collection) add(page []any) (fresh bool) {
	if c.seen == nil {
		c.elements, c.seen, c.pages = []any{}, map[fingerprint]bool{}, map[fingerprint]bool{}
	}
	if ids, ok := fingerprintIDs(page); ok {
		if c.pages[ids] {
			return false
		}
		c.pages[ids] = true
	}

	var kept []any
	prints := make([]fingerprint, len(page))
	for i, element := range page {
		prints[i] = fingerprintOf(element)
		_, isObject := element.(map[string]any)
		if known := c.seen[prints[i]]; !known || !isObject {
			kept, fresh = append(kept, element), fresh || !known
		}
	}
	for _, print := range prints {
		c.seen[print] = true
	}
	if fresh {
		c.elements = append(c.elements, kept...)
	}
	return fresh
}

// fingerprintIDs fails unless the elements all have IDs, and different ones.
func fingerprintIDs(page []any) (fingerprint, bool) {
	ids := make([]any, len(page))
	distinct := map[fingerprint]bool{}
	for i, element := range page {
		object, _ := element.(map[string]any)
		if ids[i] = object["id"]; ids[i] == nil {
			return fingerprint{}, false
		}
		distinct[fingerprintOf(ids[i])] = true
	}
	return fingerprintOf(ids), len(page) > 0 && len(distinct) == len(page)
}

// fingerprintOf takes decoded JSON, which always encodes, and with its keys in order.
func fingerprintOf(element any) fingerprint {
	text, _ := json.Marshal(element)
	return sha256.Sum256(text)
}
