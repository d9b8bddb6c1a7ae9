"""Draws small OpenStreetMap files in metres."""
from xml.sax.saxutils import quoteattr

PER_LON, PER_LAT = 111_319.5, 110_574.3


def lon_lat(point):
    return round(point[0] / PER_LON, 7), round(point[1] / PER_LAT, 7)


def position(point):
    return 'lon="{:.7f}" lat="{:.7f}"'.format(*lon_lat(point))


def tag_xml(tags):
    return "".join(f'<tag k="{key.replace("__", ":")}" v={quoteattr(str(value))}/>'
                   for key, value in tags.items())


def ring(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


class Sketch:
    """Ways that pass through the same point share a node. `__` in a key stands for a colon."""

    def __init__(self):
        self.nodes, self.ways, self.relations = {}, [], []

    def node(self, point, **tags):
        number, known = self.nodes.setdefault(point, (len(self.nodes) + 1, {}))
        known.update(tags)
        return number

    def way(self, points, **tags):
        self.ways.append(([self.node(point) for point in points], tags))
        return len(self.ways)

    def relation(self, ways, **tags):
        self.relations.append((ways, tags))

    def elements(self):
        for point, (number, tags) in self.nodes.items():
            yield f'<node id="{number}" {position(point)}>{tag_xml(tags)}</node>\n'
        for number, (nodes, tags) in enumerate(self.ways, 1):
            refs = "".join(f'<nd ref="{node}"/>' for node in nodes)
            yield f'<way id="{number}">{refs}{tag_xml(tags)}</way>\n'
        for number, (ways, tags) in enumerate(self.relations, 1):
            members = "".join(f'<member type="way" ref="{way}" role="outer"/>' for way in ways)
            yield f'<relation id="{number}">{members}{tag_xml(tags)}</relation>\n'

    def save(self, path, head="", order=1):
        body = "".join(list(self.elements())[::order])
        path.write_text(f'<osm version="0.6">{head}\n{body}</osm>\n')
        return path
