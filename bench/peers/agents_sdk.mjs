// assync-agent's job on the JavaScript Agents SDK: node agents_sdk.mjs QUESTION
import { Agent, MCPServerStdio, createMCPToolStaticFilter, run, setTracingDisabled } from "@openai/agents";

const readTools = [
  "assync_status_show",
  "assync_mission_list",
  "assync_mission_show",
  "assync_execution_handoff_list",
  "assync_execution_handoff_show",
  "assync_decision_list",
  "assync_decision_show",
];

setTracingDisabled(true);
const server = new MCPServerStdio({
  command: "assync",
  args: ["mcp"],
  env: { ASSYNC_HOME: process.env.ASSYNC_HOME },
  cacheToolsList: true,
  toolFilter: createMCPToolStaticFilter({ allowed: readTools }),
});
await server.connect();
try {
  const agent = new Agent({
    name: "assync",
    instructions: `Answer briefly, from the Assync tools only. Today is ${new Date().toDateString()}.`,
    model: "gpt-5.4-mini",
    mcpServers: [server],
  });
  console.log((await run(agent, process.argv[2])).finalOutput);
} finally {
  await server.close();
}
