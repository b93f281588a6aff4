package gitstate

import (
	"strings"
	"testing"
)

func TestRemoteAddress(t *testing.T) {
	const shop = "example.com/acme/shop"
	for remote, want := range map[string]string{
		"https://example.com/acme/shop.git":              shop,
		"https://user:hunter2@Example.com/Acme/Shop/":    shop,
		"https://example.com/acme/shop.git?token=hunter": shop,
		"git@example.com:acme/shop.git":                  shop,
		"example.com:/acme/shop":                         shop,
		"ssh://git@example.com:2222/acme/shop.git":       shop,
		"/srv/git/shop.git":                              "",
		"../shop":                                        "",
		"./with:colon":                                   "",
		`C:\git\shop`:                                    "",
		"file:///srv/git/shop.git":                       "",
	} {
		if got := remoteAddress(remote); got != want {
			t.Errorf("%s gave %q, want %q", remote, got, want)
		}
	}
}

func FuzzRemoteAddressHoldsNoPassword(f *testing.F) {
	f.Add("p@ss/word")
	f.Add("1234#")
	f.Fuzz(func(t *testing.T, start string) {
		const end = "hunter2"
		if got := remoteAddress("https://user:" + start + end + "@example.com/shop"); strings.Contains(got, end) {
			t.Errorf("got %q", got)
		}
	})
}
