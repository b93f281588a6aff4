"""assync-agent's job on the Python Agents SDK: agents_sdk.py QUESTION"""

import asyncio
import datetime
import os
import sys

from agents import Agent, Runner, set_tracing_disabled
from agents.mcp import MCPServerStdio, create_static_tool_filter

READ_TOOLS = [
    "assync_status_show",
    "assync_mission_list",
    "assync_mission_show",
    "assync_execution_handoff_list",
    "assync_execution_handoff_show",
    "assync_decision_list",
    "assync_decision_show",
]


async def main() -> None:
    set_tracing_disabled(True)
    async with MCPServerStdio(
        {"command": "assync", "args": ["mcp"], "env": {"ASSYNC_HOME": os.environ["ASSYNC_HOME"]}},
        cache_tools_list=True,
        tool_filter=create_static_tool_filter(allowed_tool_names=READ_TOOLS),
    ) as server:
        agent = Agent(
            name="assync",
            instructions=f"Answer briefly, from the Assync tools only. Today is {datetime.date.today():%A %F}.",
            model="gpt-5.4-mini",
            mcp_servers=[server],
        )
        result = await Runner.run(agent, sys.argv[1])
        print(result.final_output, flush=True)


asyncio.run(main())
