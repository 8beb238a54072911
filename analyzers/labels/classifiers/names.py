"""How much of each class's name a text holds. It tells most for classes with few reports."""

from dataclasses import dataclass
from typing import Self

from scipy.sparse import csr_array

from analyzers.arrays.storage import Array


@dataclass(eq=False)
class Names:
    """Term `terms[i]` is that share of the name of class `classes[i]`."""

    shares: Array
    terms: Array
    classes: Array

    @classmethod
    def of(cls, bags: csr_array) -> Self:
        """From the names' TF-IDF, whose squares add up to one."""
        entries = bags.tocoo()
        return cls(entries.data**2, entries.col, entries.row)

    def matrix(self, term_count: int, class_count: int) -> csr_array:
        return csr_array((self.shares, (self.terms, self.classes)), (term_count, class_count))
