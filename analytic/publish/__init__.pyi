from .tabulation import Table as Table
from .tabulation import table as table
