package netbird

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
)

// ReadCA returns the certificates in a PEM file and nothing else of it: they are copied to the
// routing pods, and such files sometimes hold a private key too.
func ReadCA(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--netbird-ca-file: reading the CA: %w", err)
	}
	var certificates []byte
	for block, rest := pem.Decode(bytes.TrimPrefix(content, []byte("\ufeff"))); block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseCertificate(block.Bytes); block.Type == "CERTIFICATE" && err == nil {
			certificates = append(certificates, pem.EncodeToMemory(block)...)
		}
	}
	if len(certificates) == 0 {
		return nil, fmt.Errorf("--netbird-ca-file: %s holds no PEM certificate", path)
	}
	return certificates, nil
}
