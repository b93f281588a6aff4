package tracker

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"assync/internal/shared/textfile"
)

// document is a Markdown file.
type document struct {
	// path is relative to the folder that is being read.
	path string
	// front is the YAML front matter.
	front *fields
	body  string
}

func (d document) stem() string { return strings.TrimSuffix(path.Base(d.path), path.Ext(d.path)) }

// readDocuments reads the Markdown files at and below dir, in the order of
// their names, and accounts for every other file.
func readDocuments(folder fs.FS, dir string, summary *Summary) (documents []document) {
	var names []string
	eachFile(folder, dir, summary, func(name string) {
		switch {
		case !isMarkdown(name):
			summary.leaveOut("files that are not Markdown")
		case isFrontPage(name):
			summary.leaveOut("README, index and template files")
		default:
			names = append(names, name)
		}
	})
	read, failures := make([]document, len(names)), make([]error, len(names))
	var readers sync.WaitGroup
	for first, step := 0, runtime.GOMAXPROCS(0); first < step; first++ {
		readers.Go(func() {
			for i := first; i < len(names); i += step {
				read[i], failures[i] = readDocument(folder, names[i])
			}
		})
	}
	readers.Wait()
	for i, err := range failures {
		if err != nil {
			summary.skip(names[i], err)
		} else {
			documents = append(documents, read[i])
		}
	}
	return documents
}

// eachFile visits the files at and below dir that are not hidden.
func eachFile(folder fs.FS, dir string, summary *Summary, visit func(name string)) {
	// The walk cannot fail, since each error goes to the summary.
	_ = fs.WalkDir(folder, dir, func(name string, entry fs.DirEntry, err error) error {
		hidden := name != dir && strings.HasPrefix(path.Base(name), ".")
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			summary.skip(name, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			visit(name)
		}
		return nil
	})
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(name)))
}

// isFrontPage reports whether a file is about its folder, and no record itself.
func isFrontPage(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(document{path: name}.stem()), isSeparator)
	// A template is named like a record with no title: adr-template, ADR-0000-template.
	if at := slices.Index(words, "adr"); at >= 0 && !strings.ContainsAny(strings.Join(words[:at], ""), "123456789") {
		words = words[at+1:]
	}
	// Its number is a placeholder, such as 0000, xxx or nnnn.
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "0xn") == "" })
	title := strings.Join(words, " ")
	return title == "readme" || title == "index" || strings.HasPrefix(title+" ", "template ")
}

func isSeparator(r rune) bool { return strings.ContainsRune("-_ .", r) }

func readText(folder fs.FS, name string) (string, error) {
	// A named pipe would wait for ever, and a symbolic link could lead to a private file.
	if info, err := fs.Lstat(folder, name); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), maxItem+1))
	text := cleanText(string(data))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxItem:
		return "", errTooLong
	case !utf8.Valid(data):
		return "", errNotUTF8
	case text == "":
		return "", errors.New("it is empty")
	case hasConflict(text):
		return "", errConflict
	}
	return text, nil
}

// hasConflict looks for git's first marker outside fenced code, where it would be an example.
func hasConflict(text string) bool {
	fence := ""
	for line := range strings.Lines(text) {
		if fence = fenceAfter(line, fence); fence == "" && strings.HasPrefix(line, "<<<<<<< ") {
			return true
		}
	}
	return false
}

func readDocument(folder fs.FS, name string) (document, error) {
	text, err := readText(folder, name)
	if err != nil {
		return document{}, err
	}
	front, body := cutFrontMatter(text)
	doc := document{path: name, body: body}
	if doc.front, err = yamlFields(front); err != nil {
		return doc, fmt.Errorf("its front matter cannot be read: %w", err)
	}
	return doc, nil
}

// cutFrontMatter leaves the opening --- on the front matter, so that a YAML
// error gives the file's own line number.
func cutFrontMatter(text string) (front, body string) {
	first, _, _ := strings.Cut(text, "\n")
	front, body, isClosed := strings.Cut(text, "\n---")
	if strings.TrimSpace(first) != "---" || !isClosed {
		return "", text
	}
	return front + "\n", strings.TrimLeft(body, "-") // As in Backlog.md, the text may begin on the closing line.
}

// yamlFields reads every value as text, since the id 4.10 is not the number 4.1.
func yamlFields(text string) (*fields, error) {
	var root yaml.Node
	err := yaml.Unmarshal([]byte(text), &root)
	if err != nil {
		// YAML forbids a value that starts with @, but Backlog.md accepts it, and people write it.
		err = yaml.Unmarshal([]byte(bareMention().ReplaceAllString(text, `$1"$2"`)), &root)
	}
	f := &fields{}
	for _, top := range root.Content {
		if top.Kind != yaml.MappingNode && top.ShortTag() != "!!null" {
			return f, errors.New("it is not a list of names and values")
		}
		for pair := range slices.Chunk(top.Content, 2) {
			f.add(pair[0].Value, yamlTexts(pair[1])...)
		}
	}
	return f, err
}

func yamlTexts(node *yaml.Node) (texts []string) {
	switch {
	case node.Kind == yaml.SequenceNode:
		for _, element := range node.Content {
			texts = append(texts, yamlTexts(element)...)
		}
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			texts = append(texts, pair[0].Value+": "+strings.Join(yamlTexts(pair[1]), ", "))
		}
	case node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode:
		return yamlTexts(node.Alias)
	case node.ShortTag() != "!!null":
		texts = append(texts, node.Value)
	}
	return texts
}
