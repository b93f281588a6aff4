//go:build unix

package chat_test

import (
	"bufio"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

// newcomer has neither a key nor agent.yaml.
func newcomer(t *testing.T) *user {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only D-Bus lets a test stay out of the user's own keychain")
	}
	u := newUser(t, echo)
	u.Setenv("OPENAI_API_KEY=")
	if err := os.RemoveAll(u.path()); err != nil {
		t.Fatal(err)
	}
	return u
}

// startKeyring gives the user a bus of their own, with an unlocked gnome-keyring on it.
func startKeyring(t *testing.T, u *user) {
	t.Helper()
	testkit.Need(t, "dbus-run-session", "dbus-send", "gnome-keyring-daemon")
	u.Setenv("XDG_RUNTIME_DIR=" + shortTempDir(t))
	cmd := u.Command("dbus-run-session", "--", "sh", "-c", `
		printf pw | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
		until dbus-send --session --print-reply --dest=org.freedesktop.DBus / \
			org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null; do kill -0 $! || exit; sleep 0.05; done
		echo "$DBUS_SESSION_BUS_ADDRESS"; wait`)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal("gnome-keyring did not start: ", err)
	}
	u.Setenv("DBUS_SESSION_BUS_ADDRESS=" + strings.TrimSpace(address))
}

func TestRealSecretService(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	startKeyring(t, u)
	sent := func() []string { return u.lastRequest().Header.Values("Authorization") }
	has(t, u.pipe(2, "", "key", "status").Stderr, "OPENAI_API_KEY_REQUIRED", "key set")

	first := u.terminal().expect("API key").send(testkit.Key + "\r").expect("Model (gpt-5.4-mini)").send("gpt-5.5\r").expect("> ").ask("one").leave()
	second := u.terminal().expect("> ").ask("two").leave()
	equal(t, append(sent(), u.lastRequest().Model), "Bearer "+testkit.Key, "gpt-5.5")
	lacks(t, first+second+u.stored(), testkit.Key[:10])
	has(t, u.pipe(0, "", "key", "status").Stdout, "in the keychain")
	has(t, u.Run("assync-agent", "hello").Stderr, "OPENAI_API_KEY_REQUIRED", "keychain")

	elsewhere := fakemodel.Start(t, echo)
	has(t, u.pipe(2, "hello\n", "--base-url", elsewhere.URL).Stderr, "no API key for "+elsewhere.URL)
	equal(t, []int{len(elsewhere.Requests())}, 0)

	u.pipe(0, "\ufeff piped-key\r\n", "key", "set", "--no-model")
	u.terminal("init").expect("Enter keeps").send("\r").expect("Model (gpt-5.5)").send("\r").ends(0)
	u.pipe(0, "three\n")
	equal(t, sent(), "Bearer piped-key")
	lacks(t, u.terminal("key", "set").expect("API key").send("typed-key\r").ends(0), "typed")
	u.pipe(0, "four\n")
	equal(t, sent(), "Bearer typed-key")

	has(t, u.pipe(0, "", "key", "delete").Stdout, "Deleted")
	has(t, u.pipe(0, "", "key", "delete").Stdout, "has no key")
	u.pipe(2, "", "key", "status", "--no-model")
	u.pipe(2, "five\n")
}

func TestKeychainThatNeverReplies(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	bus, err := net.Listen("unix", filepath.Join(shortTempDir(t), "bus"))
	if err != nil {
		t.Fatal(err)
	}
	defer bus.Close()
	var asked atomic.Int32
	go func() {
		if client, err := bus.Accept(); err == nil {
			defer client.Close()
			asked.Add(1)
			<-t.Context().Done()
		}
	}()
	u.Setenv("DBUS_SESSION_BUS_ADDRESS=unix:path="+bus.Addr().String(), "OPENAI_API_KEY="+testkit.Key)
	u.pipe(0, "hello\n")
	has(t, u.pipe(0, "", "key", "status").Stdout, "comes from OPENAI_API_KEY")
	equal(t, []int32{asked.Load()}, 0)

	u.Setenv("OPENAI_API_KEY=")
	has(t, u.pipe(2, "hello\n").Stderr, "no reply within 4s", "set OPENAI_API_KEY")
	equal(t, []int32{asked.Load()}, 1)

	ahead := u.terminal().expect("Welcome").send(testkit.Key).expect("Waiting for the keychain")
	lacks(t, ahead.send("\x03").ends(130), testkit.Key)
	typing := u.terminal("key", "set").expect("API key").send(testkit.Key + "\r").expect("Waiting for the keychain")
	has(t, typing.send("\x03").ends(130), "may still be stored", "key status")
}

func TestNoKeychain(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	has(t, u.pipe(2, "hello\n").Stderr, "OPENAI_API_KEY_REQUIRED", "keychain is unavailable")
	has(t, u.pipe(2, testkit.Key, "key", "set").Stderr, "KEYCHAIN_UNAVAILABLE", "OPENAI_API_KEY")
	has(t, u.pipe(2, "", "key", "set", testkit.Key).Stderr, "never an argument")
	for _, args := range [][]string{{"key", testkit.Key}, {testkit.Key}, {"--resume", testkit.Key}} {
		u.pipe(2, "", args...) // which checks that the key does not show
	}
	has(t, u.pipe(2, "", "init").Stderr, "needs a terminal")
	u.terminal().expect("API key").send("\x03").ends(130)
	equal(t, []string{u.stored()}, "")

	chat := u.terminal().expect("OPENAI_API_KEY", "not saved").send("\x1b[200~\r" + testkit.Key + "\r\x1b[201~\r")
	chat.expect("Model").send("two words\r").expect("not the name", "Model").send("\r").expect("> ").ask("hello").leave()
	has(t, u.read(u.path("agent.yaml")), "# The API key never goes here", "version: 1\n", "\nmodel: gpt-5.4-mini\n")
	lacks(t, u.stored()+chat.raw(), testkit.Key[:10])
}

func TestInitKeepsTheRestOfTheFile(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.Write(u.path("agent.yaml"), "\ufeff# mine\r\nmodel: old # why\r\ntimeout: 9s\r\n")
	u.terminal("init").expect("Model (old)").send("1.5\r").ends(0)
	has(t, u.read(u.path("agent.yaml")), "# mine\n", "model: \"1.5\" # why\ntimeout: 9s\n")
}

func TestFirstRunWithALocalModel(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	has(t, u.pipe(2, "hello\n", "--local").Stderr, "MODEL_REQUIRED", fakemodel.Model)
	u.terminal("--local").expect("The local server has: "+fakemodel.Model, "Model").send("\r").expect("> ").ask("hello").leave()
	has(t, u.read(u.path("agent.yaml")), "\nlocal: true\n")
}
