package netbird

import (
	"encoding/json"
	"errors"
	"maps"
)

// Members are those of a JSON object that the operator does not manage. An update sends them back as they came.
type Members map[string]json.RawMessage

// splitMembers decodes an object into known, and returns its members but for the named ones.
func splitMembers[T any](data []byte, known *T, names ...string) (rest Members, err error) {
	err = errors.Join(json.Unmarshal(data, known), json.Unmarshal(data, &rest))
	for _, name := range names {
		delete(rest, name)
	}
	if len(rest) == 0 {
		return nil, err
	}
	return rest, err
}

// joinMembers encodes known, with the rest beside its own members.
func joinMembers[T any](known T, rest Members) ([]byte, error) {
	encoded, err := json.Marshal(known)
	if err != nil {
		return nil, err
	}
	all := Members{}
	maps.Copy(all, rest)
	if err := json.Unmarshal(encoded, &all); err != nil {
		return nil, err
	}
	return json.Marshal(all)
}
