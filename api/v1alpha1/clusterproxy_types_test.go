package v1alpha1

import (
	"encoding/json"
	"testing"
)

func TestAnEmptyGroupPrefixIsNotAnAbsentOne(t *testing.T) {
	for text, want := range map[string]string{`{}`: "netbird:", `{"groupPrefix":""}`: "", `{"user":"Email","groupPrefix":"nb:","machines":[{"name":"ci"}]}`: "nb:"} {
		var identity ProxyIdentity
		err := json.Unmarshal([]byte(text), &identity)
		again, _ := json.Marshal(identity.DeepCopy())
		if err != nil || identity.EffectiveGroupPrefix() != want || string(again) != text {
			t.Errorf("%s gives the prefix %q, is written as %s, and %v", text, identity.EffectiveGroupPrefix(), again, err)
		}
	}
}
