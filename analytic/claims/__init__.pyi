from .reports import Report as Report
from .verdicts import Verdict as Verdict
from .verification import verify as verify
