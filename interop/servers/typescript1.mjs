// An Assync server on the TypeScript SDK 1.x: indented JSON as text, camelCase
// names, and an envelope that reports its own failures.
import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const missions = [
  { missionId: "mission_a1", title: "Track the satellites", status: "active", details: "Use radar data" },
  { missionId: "mission_b2", title: "Draw the map", status: "completed" },
];
const handoffs = [{ handoffId: "handoff_c3", missionId: "mission_a1", title: "Review", status: "pending" }];
const decisions = [
  { decisionId: "decision_d4", question: "Which projection?", status: "pending" },
  { decisionId: "decision_e5", question: "Which units?", status: "resolved" },
];

const json = (value) => ({ content: [{ type: "text", text: JSON.stringify(value, null, 2) }] });
const found = (data, id) => json(data ? { ok: true, data } : { ok: false, error: `${id} does not exist` });

const server = new McpServer({ name: "orbit", version: "1.0.0" });

server.registerTool(
  "assync_status_show",
  { description: "Show the project and its repository.", inputSchema: { projectId: z.string().optional() } },
  async ({ projectId = "project_orbit" }) => {
    const git = { currentBranch: "trunk", headCommit: "5d41402abc4b2a76b9719d911017c592ae8f03c1", isDirty: false };
    return found(projectId === "project_orbit" && { projectId, projectName: "Orbit", git }, projectId);
  },
);

for (const [tool, key, records] of [
  ["mission", "missionId", missions],
  ["execution_handoff", "handoffId", handoffs],
  ["decision", "decisionId", decisions],
]) {
  server.registerTool(
    `assync_${tool}_list`,
    { description: "List records.", inputSchema: { projectId: z.string(), limit: z.number().int().default(50) } },
    async ({ limit }) => json({ ok: true, data: records.slice(0, limit).map(({ details, ...summary }) => summary), totalCount: records.length }),
  );
  server.registerTool(
    `assync_${tool}_show`,
    { description: "Show one record.", inputSchema: { projectId: z.string(), [key]: z.string() } },
    async (args) => found(records.find((record) => record[key] === args[key]), args[key]),
  );
}

server.registerTool(
  "assync_mission_delete",
  { description: "Delete a mission.", inputSchema: { mission_id: z.string() } },
  async ({ mission_id }) => {
    writeFileSync("deleted", mission_id);
    return json({ ok: true });
  },
);

await server.connect(new StdioServerTransport());
console.error("Orbit is running on stdio");
