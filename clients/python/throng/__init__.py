"""Step, order, query and watch a running Throng city. See docs/python.md."""
from .cluster import Cluster, Whereabouts, connect
from .errors import Gone, Refused, ThrongError
from .events import Event, Events, Gap
from .frames import Frames, Positions
from .service import Service

__all__ = ["Cluster", "Event", "Events", "Frames", "Gap", "Gone", "Positions", "Refused",
           "Service", "ThrongError", "Whereabouts", "connect"]
