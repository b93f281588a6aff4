// An Assync server on the TypeScript SDK 2.x: Markdown, with no JSON at all.
import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const ledger = {
  mission: [
    { id: "mission_a1", title: "Track the satellites", state: "active", notes: "Use radar data" },
    { id: "mission_b2", title: "Draw the map", state: "completed" },
  ],
  execution_handoff: [{ id: "handoff_c3", title: "Review", state: "pending", notes: "For mission_a1" }],
  decision: [
    { id: "decision_d4", title: "Which projection?", state: "pending" },
    { id: "decision_e5", title: "Which units?", state: "resolved" },
  ],
};

const markdown = (...lines) => ({ content: [{ type: "text", text: lines.join("\n") }] });

serveStdio(() => {
  const server = new McpServer({ name: "orbit", version: "1.0.0" });

  server.registerTool("assync_status_show", { description: "Show the project and its repository." }, async () =>
    markdown("# Orbit", "", "- **Project:** `project_orbit`", "- **Branch:** `trunk`", "- **HEAD:** `5d41402abc4b2a76b9719d911017c592ae8f03c1`"),
  );

  for (const [kind, records] of Object.entries(ledger)) {
    server.registerTool(`assync_${kind}_list`, { description: "List records." }, async () =>
      markdown(`Found ${records.length}:`, "", ...records.map((r) => `- **${r.title}** (\`${r.id}\`): ${r.state}`)),
    );
    server.registerTool(
      `assync_${kind}_show`,
      { description: "Show one record.", inputSchema: z.object({ id: z.string() }) },
      async ({ id }) => {
        const record = records.find((r) => r.id === id);
        if (!record) throw new Error(`Unknown id: ${id}`);
        return markdown(`## ${record.title}`, "", `**ID:** ${id}`, `**Status:** ${record.state}`, "", record.notes ?? "");
      },
    );
  }

  server.registerTool(
    "assync_mission_delete",
    { description: "Delete a mission.", inputSchema: z.object({ mission_id: z.string() }) },
    async ({ mission_id }) => {
      writeFileSync("deleted", mission_id);
      return markdown("Deleted");
    },
  );
  return server;
});
