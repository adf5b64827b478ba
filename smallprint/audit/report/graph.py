"""Where to draw a site and its parties: a column for each step by which a party was loaded."""

from dataclasses import dataclass
from itertools import count

from smallprint.audit.result import SiteAudit, ThirdParty

NODE_WIDTH, NODE_HEIGHT = 220, 44
_COLUMN, _ROW = 310, 54
_DEEPEST = 8


@dataclass(frozen=True)
class Node:
    x: float
    y: float
    party: ThirdParty | None  # None is the site.


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    width: float
    height: float


def lay_out(audit: SiteAudit) -> Graph:
    parties = {party["domain"]: party for party in audit["third_parties"]}
    rows = count()
    nodes: list[Node] = []
    edges: list[tuple[Node, Node]] = []
    unplaced = dict(parties)

    def place(party: ThirdParty | None, domains: list[str], depth: int) -> Node:
        children = [unplaced.pop(domain) for domain in domains if domain in unplaced]
        placed = []
        for child in children:
            loaded = [domain for domain, other in unplaced.items() if child["domain"] in other["via"]]
            placed.append(place(child, loaded if depth < _DEEPEST else [], depth + 1))
        # Parties that lie deeper, or only name each other as their cause, hang from the site.
        while party is None and unplaced:
            placed.append(place(unplaced.pop(next(iter(unplaced))), [], 1))
        y = (placed[0].y + placed[-1].y) / 2 if placed else next(rows) * _ROW
        nodes.append(Node(depth * _COLUMN, y, party))
        edges.extend((nodes[-1], each) for each in placed)
        return nodes[-1]

    place(
        None, [domain for domain, party in parties.items() if not party["via"] or set(party["via"]) - set(parties)], 0
    )
    width, height = max(node.x for node in nodes) + NODE_WIDTH, max(node.y for node in nodes) + NODE_HEIGHT
    return Graph(nodes, edges, width, height)
