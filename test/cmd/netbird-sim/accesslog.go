package main

import (
	"fmt"
	"net/http"
	"os"
)

func withAccessLog(next http.Handler, log *os.File) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(loggingWriter{ResponseWriter: w, request: r, log: log}, r)
	})
}

// loggingWriter logs before it replies, so a client that has its reply also finds its line.
// It relies on the simulator always setting a status.
type loggingWriter struct {
	http.ResponseWriter
	request *http.Request
	log     *os.File
}

func (w loggingWriter) WriteHeader(status int) {
	if _, err := fmt.Fprintln(w.log, w.request.Method, w.request.URL.RequestURI(), status); err != nil {
		fmt.Fprintln(os.Stderr, "netbird-sim: writing the access log:", err)
	}
	w.ResponseWriter.WriteHeader(status)
}
