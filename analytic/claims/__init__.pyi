from .reports import Report as Report
from .resemblance import Resemblance as Resemblance
from .resemblance import identify as identify
from .verdicts import Verdict as Verdict
from .verification import verify as verify
