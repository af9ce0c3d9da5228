// Package jsondepth keeps one deeply nested object from making a whole kind unreadable.
//
// Go's JSON decoders stop at 10,000 levels. The API server stores an object that only just fits, and a list or a watch
// event adds levels around it. Any object can be that deep, in its managedFields if not in its spec.
package jsondepth

import "io"

// truncatingReader empties each object and list that lies more than limit levels deep. The empty one stays, so that
// the value is still seen to be too deep. It streams, since a watch never ends.
type truncatingReader struct {
	source io.ReadCloser
	limit  int

	depth             int
	inString, escaped bool
}

func (r *truncatingReader) Read(buffer []byte) (kept int, err error) {
	// Callers take a run of empty reads for a broken reader.
	for kept == 0 && err == nil && len(buffer) > 0 {
		var read int
		read, err = r.source.Read(buffer)
		for _, next := range buffer[:read] {
			before := r.depth
			r.scan(next)
			if min(before, r.depth) <= r.limit {
				buffer[kept] = next
				kept++
			}
		}
	}
	return kept, err
}

func (r *truncatingReader) scan(next byte) {
	switch {
	case r.escaped:
		r.escaped = false
	case next == '"':
		r.inString = !r.inString
	case r.inString:
		r.escaped = next == '\\'
	case next == '{' || next == '[':
		r.depth++
	case next == '}' || next == ']':
		r.depth--
	}
}

func (r *truncatingReader) Close() error { return r.source.Close() }

// Exceeds says whether a JSON value is nested more than limit levels deep.
func Exceeds(encoded []byte, limit int) bool {
	var r truncatingReader
	for _, next := range encoded {
		if r.scan(next); r.depth > limit {
			return true
		}
	}
	return false
}
