from .derivation import derive as derive
from .plotting import plot as plot
from .tabulation import Table as Table
from .tabulation import table as table
from .working import Derivation as Derivation
