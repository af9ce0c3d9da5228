// Image builds the operator's multi-platform image from Linux binaries, without a container engine.
//
//	go run ./hack/image -name REPOSITORY:TAG [-archive FILE] [-push] ARCH=BINARY...
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

type options struct {
	name, archive string
	push          bool
	// binaries are each ARCH=PATH.
	binaries []string
}

func main() {
	log.SetFlags(0)
	var given options
	flag.StringVar(&given.name, "name", "", "the image's repository and tag")
	flag.StringVar(&given.archive, "archive", "", "write an OCI archive to this file")
	flag.BoolVar(&given.push, "push", false, "push the image, with the credentials of docker login or podman login")
	flag.Parse()
	given.binaries = flag.Args()
	reference, err := run(given)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reference)
}

// run returns the image's name with its digest.
func run(given options) (string, error) {
	if len(given.binaries) == 0 || given.archive == "" && !given.push {
		return "", errors.New("give -archive or -push, and at least one ARCH=BINARY")
	}
	tag, err := name.NewTag(given.name)
	if err != nil {
		return "", fmt.Errorf("parse -name: %w", err)
	}
	index, err := buildIndex(given.binaries, tag.TagStr())
	if err != nil {
		return "", err
	}
	if given.archive != "" {
		if err := writeArchive(given.archive, tag, index); err != nil {
			return "", fmt.Errorf("write %s: %w", given.archive, err)
		}
	}
	if given.push {
		if err := remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
			return "", fmt.Errorf("push %s: %w", tag, err)
		}
	}
	digest, err := index.Digest()
	return fmt.Sprintf("%s@%s", tag, digest), err
}
