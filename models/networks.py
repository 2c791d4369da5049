"""Each network by its name, with the batches that it learns from."""

from collections.abc import Callable, Iterator

from datasets.chance import Chance
from models.batches.finder import for_finder
from models.batches.index import for_index
from models.batches.material import Batch, Material
from models.batches.reader import for_reader
from models.finder import Finder
from models.index import IndexReader
from models.reader import Reader

Network = Finder | Reader | IndexReader
NETWORKS: dict[str, type[Network]] = {"finder": Finder, "reader": Reader, "index": IndexReader}
BATCHES: dict[str, Callable[[Material, Chance], Iterator[Batch]]] = {
    "finder": for_finder,
    "reader": for_reader,
    "index": for_index,
}
