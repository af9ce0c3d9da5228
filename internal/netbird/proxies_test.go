package netbird_test

import (
	"encoding/json"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestAProxyServiceIsWrittenBackWithWhatIsNotManaged(t *testing.T) {
	const written = `"access_groups":["a"],"access_restrictions":{"allowed_cidrs":["192.0.2.0/24"]},` +
		`"auth":{"bearer_auth":{"enabled":true,"distribution_groups":["a"]},"pin_auth":{"enabled":true,"pin":""}},` +
		`"domain":"web.example","enabled":true,"later":1,"mode":"http","name":"web","pass_host_header":true,"private":false,` +
		`"targets":[{"target_id":"r","target_type":"host","protocol":"http","port":80,"enabled":true,"options":{"skip_tls_verify":true}}]`
	var service netbird.ProxyService
	must(0, json.Unmarshal([]byte(`{"id":"s","meta":{"status":"active"},"proxy_cluster":"example","terminated":false,`+written+`}`), &service))
	wantEqual(t, [2]string{service.ID, service.State}, [2]string{"s", netbird.ProxyServiceActive})
	wantEqual(t, string(must(json.Marshal(service.Settings))), "{"+written+"}")
}

func TestHasSecret(t *testing.T) {
	for auth, want := range map[string]bool{
		`{}`:                                  false,
		`{"bearer_auth":{"enabled":true}}`:    false,
		`{"password_auth":{"enabled":false}}`: false,
		`{"password_auth":{"enabled":true}}`:  true,
		`{"header_auths":[]}`:                 false,
		`{"header_auths":[{"enabled":false},{"enabled":true}]}`: true,
	} {
		var decoded netbird.ProxyAuth
		if must(0, json.Unmarshal([]byte(auth), &decoded)); decoded.HasSecret() != want {
			t.Errorf("HasSecret of %s is %t", auth, !want)
		}
	}
}
