//go:build unix

package chat_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"assync/internal/testkit"
)

const png = "\x89PNG\r\n\x1a\n pixels"

func dataURL(kind, image string) string {
	return "data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(image))
}

func TestImageOutlivesItsFile(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	path := u.Write("screen shot.png", png)
	chat := u.terminal().expect("> ").send("/image \x1b[200~" + strings.ReplaceAll(path, " ", `\ `) + " \x1b[201~\r").expect("Attached screen shot.png")
	id := u.sessionIn(chat.ask("What is this?").leave())
	has(t, u.lastRequest().Body, dataURL("png", png))
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	u.pipe(0, "And now?\n", "--resume", id)
	equal(t, []int{strings.Count(u.lastRequest().Body, dataURL("png", png))}, 1)
	lacks(t, u.read(u.path("sessions", id+".jsonl")), "base64")

	stored := u.path("media", fmt.Sprintf("%x", sha256.Sum256([]byte(png))))
	equal(t, []string{u.read(stored)}, png)
	u.Write(stored, "rotten")
	u.pipe(0, "Still?\n", "--resume", id)
	has(t, u.lastRequest().Body, "no longer at hand")
}

func TestToolImageIsKept(t *testing.T) {
	t.Parallel()
	u := newUser(t, lookUp)
	u.Write(u.path("agent.yaml"), "media_store: pictures\n")
	result := `{"content":[{"type":"image","mimeType":"image/png","data":"` + base64.StdEncoding.EncodeToString([]byte(png)) + `"}]}`
	u.pipe(0, "one\n", "--server", "standin -show-result '"+result+"'")
	has(t, u.lastRequest().Body, dataURL("png", png))
	equal(t, []string{u.read(u.path("pictures", fmt.Sprintf("%x", sha256.Sum256([]byte(png)))))}, png)
}

func TestPathsAsTerminalsDropThem(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	images := map[string]string{"jpeg": "\xff\xd8\xff\xe0", "gif": "GIF89a", "webp": "RIFF\x00\x00\x00\x00WEBPVP8 "}
	for kind, image := range images {
		u.Write(filepath.Join(u.Home, "it's a "+kind), image)
	}
	for _, form := range []string{
		`HOME/it's a KIND`, `"HOME/it's a KIND"`, `'HOME/it'\''s a KIND' `, `HOME/it\'s\ a\ KIND`, `file://HOME/it%27s%20a%20KIND`, `"~/it's a KIND"`,
	} {
		input := ""
		for kind := range images {
			input += "/image " + strings.NewReplacer("HOME", u.Home, "KIND", kind).Replace(form) + "\n"
		}
		u.pipe(0, input+"Look\n")
		for kind, image := range images {
			has(t, u.lastRequest().Body, dataURL(kind, image))
		}
	}
}

func TestTextFile(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.Write("a.txt", "\xff\xfeh\x00\xe9\x00\r\x00\n\x00")
	u.Write("b.txt", "\ufeffsecond")
	u.pipe(0, "/file a.txt b.txt\nRead\nNext\n")
	u.pipe(0, "Again\n", "--continue")
	for _, request := range u.model.Requests() {
		has(t, request.Input[0].Content.String(), "\"a.txt\":\n\nhé\n", "\"b.txt\":\n\nsecond")
		equal(t, []int{strings.Count(request.Body, "a.txt")}, 1)
	}
}

func TestAttachmentsThatAreRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.Write("notes.png", "text")
	u.Write("program", "\x00\x01")
	u.Write("long.txt", strings.Repeat("a", 1<<20+1))
	for _, err := range []error{
		os.Truncate(u.Write("huge.png", png), 20<<20+1), syscall.Mkfifo(filepath.Join(u.Dir, "fifo"), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	got := u.pipe(1, "/image notes.png\n/image huge.png\n/file program\n/file long.txt\n/file fifo\n/file long gone\x1b[2J\n/image\n/file $(date)\nhello\n")
	has(t, got.Stderr, "not a PNG", "limit of 20 MiB", "not UTF-8", "limit of 1 MiB", "not a regular file", "long gone: no such file", "no path", "8 of the lines")
	equal(t, []int{len(u.lastRequest().Input[0].Content)}, 1)
}

func TestKeysReachNeitherDiskNorModel(t *testing.T) {
	t.Parallel()
	const other = "sk-proj-Ab3dEf6hIj9kLm2nOp5qRs8t"
	u := newUser(t, echo)
	u.Write(".env", "A="+testkit.Key+"\nB="+other+"\n")
	input := fmt.Sprintf("%s\n/system use %s\n/model %[1]s\n/file .env\nis %[2]s like sk-learn-upgrade-to-version-2?\n/export\n", testkit.Key, other)
	got := u.pipe(1, input)
	has(t, got.Stdout, "is [key] like sk-learn-upgrade-to-version-2?")
	has(t, got.Stderr, "an API key in .env")
	lacks(t, u.stored()+u.lastRequest().Body+got.Stderr+u.read(filepath.Join(u.Dir, u.sessionIn(got.Stderr)+".md")), testkit.Key, other)
}

func TestTokensAndPasswordsAreHidden(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("q7Rw", 9)
	const database = "host=db user=app password=hunter2"
	u := newUser(t, lookUp)
	u.Setenv("ASSYNC_DATABASE_URL=" + database)
	result := `{"content":[{"type":"text","text":"cannot reach ` + database + ` with ` + token + `"}]}`
	got := u.pipe(0, "a "+token+"\nb%20"+token+"\n"+`c\n`+token+"\nis hunter2 right\n", "--server", "standin -show-result '"+result+"'")
	has(t, got.Stderr, "a GitHub token in what you sent", "a key or password in what you sent")
	has(t, u.stored(), "b%20[key]", "is [key] right", "cannot reach [key] with [key]")
	lacks(t, u.stored()+got.Stdout+got.Stderr, token, "hunter2")
	lacks(t, u.lastRequest().Body, token, "is hunter2")
}
