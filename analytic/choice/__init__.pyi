from .constants import cost_alpha as cost_alpha
from .constants import cost_beta as cost_beta
from .cost import cost_switch as cost_switch
from .cost import cost_win as cost_win
