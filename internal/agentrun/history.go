package agentrun

import (
	"slices"

	"assync/internal/agent/model"
)

// HistoryBudget is how much text of earlier turns a request holds, in bytes.
const HistoryBudget = 256 << 10

// ImageBudget keeps a request, in base64, under the API's limit of 50 MB.
const ImageBudget = 30 << 20

// staleOutput stands for a tool's output in later turns, which read the ledger afresh.
const staleOutput = "[Left out: the ledger may have changed. Read it again if you need it.]"

// Turn is a question and its checked answer, with the model's own steps between
// them. It holds no copy of the ledger.
type Turn []model.Item

// Size is the bytes of text and of images in the turn.
func (t Turn) Size() (text, images int) {
	for _, item := range t {
		text += max(len(item.Raw), len(item.Text)+len(item.Arguments))
		for _, attached := range item.Attached {
			text += len(attached)
		}
		for _, image := range item.Images {
			images += len(image)
		}
	}
	return text, images
}

// Newest returns the last turns that fit the budgets. A turn that would not fit
// alone loses its attachments, so that one large file does not end the memory
// of the conversation.
func Newest(history []Turn) []Turn { return newest(history, ImageBudget) }

func newest(history []Turn, imagesLeft int) []Turn {
	textLeft, first := HistoryBudget, len(history)
	var kept []Turn
	for ; first > 0; first-- {
		turn := history[first-1]
		text, images := turn.Size()
		if text > HistoryBudget || images > max(imagesLeft, 0) {
			turn = turn.withoutAttachments()
			text, images = turn.Size()
		}
		if textLeft, imagesLeft = textLeft-text, imagesLeft-images; textLeft < 0 {
			break
		}
		kept = append(kept, turn)
	}
	slices.Reverse(kept)
	return kept
}

func (t Turn) withoutAttachments() Turn {
	lighter := slices.Clone(t)
	for i, item := range lighter {
		if len(item.Attached)+len(item.Images) > 0 {
			lighter[i].Attached, lighter[i].Images = []string{"[Attachments left out for their size.]"}, nil
		}
	}
	return lighter
}
