"""An Assync server on the Python SDK 1.x: plain dicts, bare lists, upper-case states."""

from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("orbit")

MISSIONS = [
    {"mission_id": "mission_a1", "name": "Track the satellites", "status": "ACTIVE", "notes": "Use radar data"},
    {"mission_id": "mission_b2", "name": "Draw the map", "status": "COMPLETED", "notes": None},
]
HANDOFFS = [{"handoff_id": "handoff_c3", "mission_id": "mission_a1", "summary": "Review", "status": "PENDING"}]
DECISIONS = [
    {"decision_id": "decision_d4", "summary": "Which projection?", "status": "PENDING"},
    {"decision_id": "decision_e5", "summary": "Which units?", "status": "RESOLVED"},
]


def find(records: list[dict], field: str, wanted: str) -> dict:
    for record in records:
        if record[field] == wanted:
            return record
    raise ValueError(f"{wanted} not found")


@mcp.tool()
def assync_status_show(project_id: str | None = None) -> dict:
    """Show the project and its repository."""
    if project_id not in (None, "project_orbit"):
        raise ValueError(f"{project_id} not found")
    return {
        "project": {"project_id": "project_orbit", "name": "Orbit"},
        "git": {"current_branch": "trunk", "head_sha": "5d41402abc4b2a76b9719d911017c592ae8f03c1", "is_dirty": False},
    }


@mcp.tool()
def assync_mission_list(project_id: str | None = None, status: str | None = None) -> list[dict]:
    """List missions."""
    return [{k: m[k] for k in ("mission_id", "name", "status")} for m in MISSIONS if status in (None, m["status"])]


@mcp.tool()
def assync_mission_show(mission_id: str) -> dict:
    """Show one mission."""
    return find(MISSIONS, "mission_id", mission_id)


@mcp.tool()
def assync_execution_handoff_list(project_id: str | None = None) -> list[dict]:
    """List handoffs."""
    return HANDOFFS


@mcp.tool()
def assync_execution_handoff_show(handoff_id: str) -> dict:
    """Show one handoff."""
    return find(HANDOFFS, "handoff_id", handoff_id)


@mcp.tool()
def assync_decision_list(project_id: str | None = None) -> list[dict]:
    """List decisions."""
    return DECISIONS


@mcp.tool()
def assync_decision_show(decision_id: str) -> dict:
    """Show one decision."""
    return find(DECISIONS, "decision_id", decision_id)


@mcp.tool()
def assync_mission_delete(mission_id: str) -> str:
    """Delete a mission."""
    Path("deleted").write_text(mission_id)
    return "Deleted"


if __name__ == "__main__":
    mcp.run()
