from .boards import Tchoukaillon as Tchoukaillon
from .boards import tchoukaillon as tchoukaillon
from .boards import tchoukaillon_bin as tchoukaillon_bin
from .boards import tchoukaillon_least as tchoukaillon_least
from .boards import tchoukaillon_period as tchoukaillon_period
from .congruences import tchoukaillon_with as tchoukaillon_with
