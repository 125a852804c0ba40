from .answers import Opinion as Opinion
from .checking import cross_check as cross_check
from .listing import list_names as list_names
from .reading import evaluate as evaluate
