package netbird

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

type Identified interface {
	Identity() string
}

var errOddReply = errors.New("not what NetBird's API sends")

// list decodes one item at a time, so that only the fields that T has stay in memory. Anything but
// a whole array of objects with ids is an error: an odd reply must never pass for an empty account.
func list[T Identified](ctx context.Context, c *Client, route string) ([]T, error) {
	return listWith[T](ctx, c, call{route: route})
}

func listWith[T Identified](ctx context.Context, c *Client, op call) ([]T, error) {
	var items []T
	op.method = http.MethodGet
	err := c.do(ctx, op, func(decoder *json.Decoder) error {
		opening, err := decoder.Token()
		if err != nil {
			return err
		}
		if opening != json.Delim('[') {
			return errOddReply
		}
		for decoder.More() {
			item, err := decodeItem[T](decoder, "")
			if err != nil {
				return err
			}
			items = append(items, item)
		}
		_, err = decoder.Token()
		return err
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

func decodeItem[T Identified](decoder *json.Decoder, wantID string) (T, error) {
	var item T
	if err := decoder.Decode(&item); err != nil {
		return item, err
	}
	if id := item.Identity(); id == "" || (wantID != "" && id != wantID) {
		return item, errOddReply
	}
	return item, nil
}

func fetch[T Identified](ctx context.Context, c *Client, op call) (T, error) {
	var item T
	err := c.do(ctx, op, func(decoder *json.Decoder) (err error) {
		item, err = decodeItem[T](decoder, op.subject())
		return err
	})
	return item, err
}

// save creates an object in the collection at route, or replaces the one with the given id.
func save[T Identified, Body any](ctx context.Context, c *Client, body Body, id, route string, parentIDs ...string) (T, error) {
	op := call{method: http.MethodPost, route: route, ids: parentIDs}
	if id != "" {
		op = call{method: http.MethodPut, route: route + "/{id}", ids: append(parentIDs, id)}
	}
	var err error
	if op.body, err = json.Marshal(body); err != nil {
		var none T
		return none, fmt.Errorf("encoding %s: %w", op, err)
	}
	return fetch[T](ctx, c, op)
}

func (c *Client) remove(ctx context.Context, route string, ids ...string) error {
	return c.do(ctx, call{method: http.MethodDelete, route: route + "/{id}", ids: ids}, func(decoder *json.Decoder) error {
		// NetBird answers {}. A proxy's own JSON with status 200 proves nothing.
		var reply *struct{}
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&reply); err != nil {
			return err
		}
		if reply == nil {
			return errOddReply
		}
		return nil
	})
}

// IDs is a list of ids. NetBird takes strings, and answers with strings, objects or null.
type IDs []string

// MarshalJSON never writes null, which NetBird refuses in several places.
func (ids IDs) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]string{}, ids...))
}

// UnmarshalJSON accepts each of NetBird's forms, and gives nil for every empty one.
func (ids *IDs) UnmarshalJSON(data []byte) error {
	var items []idForm
	if err := json.Unmarshal(data, &items); err != nil {
		return err
	}
	*ids = nil
	for _, item := range items {
		*ids = append(*ids, string(item))
	}
	return nil
}

type idForm string

func (id *idForm) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(id))
	}
	object := struct {
		ID *string `json:"id"`
	}{(*string)(id)}
	return json.Unmarshal(data, &object)
}
