"""An Assync server on the Python SDK 2.x: Pydantic models, pages, and a required project."""

from enum import Enum
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

mcp = MCPServer("orbit")


class State(str, Enum):
    ACTIVE = "Active"
    COMPLETED = "Completed"
    PENDING = "Pending"
    RESOLVED = "Resolved"


class Summary(BaseModel):
    id: str
    title: str
    state: State


class Record(Summary):
    description: str = ""
    parent_id: str | None = None


class Page(BaseModel):
    results: list[Summary]
    count: int
    has_more: bool = False


class Repository(BaseModel):
    branch: str
    commit: str
    clean: bool


class Project(BaseModel):
    id: str
    name: str
    repository: Repository


RECORDS = [
    Record(id="mission_a1", title="Track the satellites", state=State.ACTIVE, description="Use radar data"),
    Record(id="mission_b2", title="Draw the map", state=State.COMPLETED),
    Record(id="handoff_c3", title="Review", state=State.PENDING, parent_id="mission_a1"),
    Record(id="decision_d4", title="Which projection?", state=State.PENDING),
    Record(id="decision_e5", title="Which units?", state=State.RESOLVED),
]


def page(kind: str, state: State | None) -> Page:
    found = [Summary(**r.model_dump()) for r in RECORDS if r.id.startswith(kind) and state in (None, r.state)]
    return Page(results=found, count=len(found))


def find(id: str) -> Record:
    for record in RECORDS:
        if record.id == id:
            return record
    raise ToolError(f"No record has the id {id}")


@mcp.tool()
def assync_status_show(project_id: str = "project_orbit") -> Project:
    """Show the project and its repository."""
    if project_id != "project_orbit":
        raise ToolError(f"No project has the id {project_id}")
    repository = Repository(branch="trunk", commit="5d41402abc4b2a76b9719d911017c592ae8f03c1", clean=True)
    return Project(id=project_id, name="Orbit", repository=repository)


@mcp.tool()
async def assync_mission_list(project_id: str, state: State | None = None) -> Page:
    """List missions."""
    return page("mission", state)


@mcp.tool()
async def assync_mission_show(project_id: str, id: str) -> Record:
    """Show one mission."""
    return find(id)


@mcp.tool()
async def assync_execution_handoff_list(project_id: str, state: State | None = None) -> Page:
    """List handoffs."""
    return page("handoff", state)


@mcp.tool()
async def assync_execution_handoff_show(project_id: str, id: str) -> Record:
    """Show one handoff."""
    return find(id)


@mcp.tool()
async def assync_decision_list(project_id: str, state: State | None = None) -> Page:
    """List decisions."""
    return page("decision", state)


@mcp.tool()
async def assync_decision_show(project_id: str, id: str) -> Record:
    """Show one decision."""
    return find(id)


@mcp.tool()
def assync_mission_delete(mission_id: str) -> None:
    """Delete a mission."""
    Path("deleted").write_text(mission_id)


if __name__ == "__main__":
    mcp.run()
