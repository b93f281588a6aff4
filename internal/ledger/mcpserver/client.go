//nolint:staticcheck // Roots are deprecated, but they are how Claude Code and editors say where they work.
package mcpserver

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
)

const (
	// From this version of the protocol on, a server asks the client for something
	// by replying with a request, and the client then repeats its call.
	statelessVersion = "2026-07-28"
	rootsKey         = "roots"
	// Some clients declare roots and never list them.
	rootsTimeout = time.Second
)

// clientName is the one name by which the audit log, assignees and handoffs know
// a client. Codex, which says "codex-mcp-client", is "codex" there.
func clientName(request *mcp.CallToolRequest) string {
	if client := request.ClientInfo(); client != nil {
		return ledger.Brief(strings.TrimSuffix(client.Name, "-mcp-client"))
	}
	return ""
}

// clientRoots returns the folders that the client works in, if it tells. It asks
// at each call, since a client can move to a worktree at any time. If ask is not
// nil, it must be sent as the result of the call.
func clientRoots(ctx context.Context, request *mcp.CallToolRequest) (folders []string, ask *mcp.CallToolResult) {
	if capabilities := request.ClientCapabilities(); capabilities == nil || capabilities.RootsV2 == nil {
		return nil, nil
	}
	var listed *mcp.ListRootsResult
	switch {
	case request.ProtocolVersion() < statelessVersion:
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		listed, _ = request.Session.ListRoots(ctx, nil) // The server's own folder will do.
	case request.Params.RequestState != rootsKey:
		return nil, &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}, RequestState: rootsKey}
	default:
		listed, _ = request.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
	}
	if listed == nil {
		return nil, nil
	}
	for _, root := range listed.Roots {
		if folder, ok := folderOf(root); ok {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

// folderOf reads a root's file URI. It returns false if that names nothing on this machine.
func folderOf(root *mcp.Root) (string, bool) {
	if root == nil {
		return "", false
	}
	uri, err := url.Parse(root.URI)
	if err != nil || uri.Scheme != "file" {
		return "", false
	}
	path := uri.Path
	if withDrive := strings.TrimPrefix(path, "/"); filepath.VolumeName(withDrive) != "" {
		path = withDrive // On Windows, file:///C:/shop
	}
	folder, err := filepath.EvalSymlinks(filepath.FromSlash(path))
	return folder, err == nil && filepath.IsAbs(folder)
}

// clientDir is the folder that the client works in. That is the server's own,
// unless a root is another worktree of its repository, or lies below it in a
// working tree of its own. Other roots do not count, since a user may have
// started the server in a project on purpose.
func clientDir(serverDir string, roots []string) string {
	for _, root := range roots {
		server, _ := gitstate.Find(serverDir)
		switch client, _ := gitstate.Find(root); {
		case client.SameTree(server):
			return serverDir
		case client.SameRepository(server) && root == client.Root:
			// The subfolder may be what chooses the project.
			subfolder, _ := filepath.EvalSymlinks(filepath.Join(root, server.Subfolder(serverDir)))
			return cmp.Or(subfolder, root)
		case client.SameRepository(server), gitstate.Holds(serverDir, root):
			return root
		}
	}
	return serverDir
}
