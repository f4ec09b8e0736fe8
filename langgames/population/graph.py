"""A network as two arrays, which kernels read directly."""

import hashlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx
import numpy as np
from scipy.sparse import coo_array, csgraph, csr_array


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def adjacency(size: int, first: np.ndarray, second: np.ndarray) -> csr_array:
    """The symmetric matrix of these edges, without self-loops or repeats."""
    kept = first != second
    first, second = first[kept].astype(np.int32), second[kept].astype(np.int32)
    ends = np.concatenate([first, second]), np.concatenate([second, first])
    return coo_array((np.ones(len(ends[0]), bool), ends), shape=(size, size)).tocsr()


def _natural_order(node: Hashable) -> tuple:
    if isinstance(node, tuple):
        return 2, tuple(map(_natural_order, node))
    text = str(node)
    return (0, int(text), text) if text.removeprefix("-").isdecimal() else (1, text)


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An undirected network. Robot i stands on `nodes[i]`."""

    matrix: csr_array
    nodes: Sequence[Hashable]
    name: str
    notices: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        edges: Sequence[tuple[Hashable, Hashable]],
        name: str,
        nodes: Iterable[Hashable] = (),
        notices: Iterable[str] = (),
    ) -> "Graph":
        # Sorted, so that one network gives one run, in whatever order or format it was saved.
        ordered = sorted(
            dict.fromkeys([*nodes, *(n for edge in edges for n in edge)]), key=_natural_order
        )
        number = {node: i for i, node in enumerate(ordered)}
        first, second = (
            np.fromiter((number[n] for edge in edges for n in edge), int).reshape(-1, 2).T
        )
        matrix = adjacency(len(ordered), first, second)
        loops = int((first == second).sum())
        dropped = {"self-loop": loops, "repeated edge": len(edges) - loops - matrix.nnz // 2}
        if any(dropped.values()):
            listed = " and ".join(count(n, noun) for noun, n in dropped.items() if n)
            notices = [*notices, f"Dropped {listed}."]
        return cls(matrix, ordered, name, tuple(f"{name}: {notice}" for notice in notices))

    @classmethod
    def from_networkx(cls, graph: nx.Graph, name: str | None = None) -> "Graph":
        notices = ["The directions of edges are not used."] if graph.is_directed() else []
        if any("weight" in data for *_, data in graph.edges(data=True)):
            notices.append("The weights of edges are not used.")
        return cls.of(list(graph.edges()), name or graph.name or "graph", graph.nodes, notices)

    def to_networkx(self) -> nx.Graph:
        graph = nx.Graph(name=self.name)
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from((self.nodes[i], self.nodes[j]) for i, j in self.pairs)
        return graph

    @property
    def size(self) -> int:
        return len(self.nodes)

    @property
    def edges(self) -> int:
        return self.matrix.nnz // 2

    @property
    def degree(self) -> float:
        """The mean number of neighbours."""
        return self.matrix.nnz / self.size

    @cached_property
    def offsets(self) -> np.ndarray:
        """Robot i's neighbours are `neighbours[offsets[i]:offsets[i + 1]]`."""
        return self.matrix.indptr.astype(np.int64)

    @cached_property
    def neighbours(self) -> np.ndarray:
        return self.matrix.indices.astype(np.int32, copy=False)

    @cached_property
    def pairs(self) -> np.ndarray:
        """Each edge once, shape (edges, 2)."""
        owners = np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.offsets))
        return np.column_stack([owners, self.neighbours])[owners < self.neighbours]

    @cached_property
    def piece_of(self) -> np.ndarray:
        """The number of the connected piece that each robot is in."""
        return csgraph.connected_components(self.matrix, connection="strong")[1]

    @cached_property
    def piece_sizes(self) -> np.ndarray:
        return np.bincount(self.piece_of)

    @cached_property
    def largest_piece(self) -> "Graph":
        kept = np.flatnonzero(self.piece_of == self.piece_sizes.argmax())
        if len(kept) == self.size:
            return self
        notice = f"{self.name}: Kept the largest piece, {len(kept):,} of {self.size:,} nodes."
        return replace(
            self,
            matrix=self.matrix[kept][:, kept].sorted_indices(),
            nodes=[self.nodes[i] for i in kept.tolist()],
            notices=(*self.notices, notice),
        )

    @cached_property
    def depth(self) -> int:
        """The most steps from robot 0 to another: between half the diameter and all of it."""
        order, parents = csgraph.breadth_first_order(self.matrix, 0)
        steps, robot = 0, order[-1]
        while robot != 0:
            steps, robot = steps + 1, parents[robot]
        return steps

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.blake2b(self.offsets.tobytes() + self.neighbours.tobytes()).hexdigest()

    def describe(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Graph {self.name}: {count(self.size, 'node')}, {count(self.edges, 'edge')}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)
