from .pseudo_draws import PseudoDraw as PseudoDraw
from .pseudo_draws import pseudo_draw as pseudo_draw
