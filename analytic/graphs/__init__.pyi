from .hypergraphs import Hypergraph as Hypergraph
from .hypergraphs import hypergraph as hypergraph
from .sampling import random_graph as random_graph
from .simple import Graph as Graph
from .simple import complete as complete
from .simple import graph as graph
