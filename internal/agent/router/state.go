package router

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

const domainsFile = "domains.json"

// loadState returns the table that the last run of the agent had, and what it knew of the domains. Both are empty in a new pod.
func loadState(dir string) (*table.Table, table.Domains, error) {
	encoded, tableErr := os.ReadFile(filepath.Join(dir, table.Key))
	text, domainsErr := os.ReadFile(filepath.Join(dir, domainsFile))
	if errors.Is(tableErr, fs.ErrNotExist) {
		return &table.Table{}, table.Domains{}, nil
	}
	domains := table.Domains{}
	last, decodeErr := table.Decode(encoded)
	if err := errors.Join(tableErr, domainsErr, decodeErr, json.Unmarshal(text, &domains)); err != nil {
		return &table.Table{}, table.Domains{}, err
	}
	return last, domains, nil
}

func saveDomains(dir string, domains table.Domains) error {
	text, err := json.Marshal(domains)
	if err != nil {
		return err
	}
	return replaceFile(filepath.Join(dir, domainsFile), text)
}

func replaceFile(path string, content []byte) error {
	if err := os.WriteFile(path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
