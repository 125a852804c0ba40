"""analytic derive."""

from argparse import ArgumentParser, Namespace

from . import options as flags
from .messages import FINE
from .output import write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("expression", metavar="EXPR", help="a game, a threshold or a constant")
    flags.add_digits(parser)
    flags.add_output(parser, ("text", "markdown", "latex", "json"))
    flags.add_definitions(parser)
    flags.add_timeout(parser)


def run(options: Namespace) -> int:
    from ..publish.derivation import derive

    layout = flags.layout_of(options)
    shared = ("let", "digits", "decimals", "rounding", "timeout")
    derivation = derive(options.expression, **{name: getattr(options, name) for name in shared})
    write([derivation.render(layout.format, standalone=layout.standalone)], options.output)
    return FINE
