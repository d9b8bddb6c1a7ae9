#include "viewer/draw/gl/mesh.h"

#include <osg/LOD>
#include <osg/TriangleFunctor>
#include <osgUtil/Tessellator>

namespace throng::viewer {
namespace {

constexpr float chunk_size = 128;

bool is_convex(const Ring& ring) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 next = ring[(i + 1) % ring.size()];
    if (cross(next - ring[i], ring[(i + 2) % ring.size()] - next) < -1e-4F) return false;
  }
  return true;
}

struct TriangleList {
  std::vector<Triangle2D> all;

  void operator()(const Vec3& a, const Vec3& b, const Vec3& c) {
    const float turn = cross(xy_of(b - a), xy_of(c - a));
    if (turn != 0) all.push_back({xy_of(a), xy_of(turn > 0 ? b : c), xy_of(turn > 0 ? c : b)});
  }
};

/// Keeps the point farthest from the chord, and recurses on both sides of it.
void douglas_peucker(std::span<const Vec2> line, float tolerance, Ring& kept) {
  const Segment chord{line.front(), line.back()};
  const auto farthest =
      std::ranges::max_element(line, {}, [&](Vec2 point) { return chord.distance_to(point); });
  if (chord.distance_to(*farthest) <= tolerance) return kept.push_back(line.front());
  douglas_peucker({line.begin(), farthest + 1}, tolerance, kept);
  douglas_peucker({farthest, line.end()}, tolerance, kept);
}

/// Distances are measured from the chunk's centre for all of its meshes, so that a coarse mesh
/// appears exactly when the fine one disappears.
osg::ref_ptr<osg::LOD> make_lod(float nearest, float farthest, ChunkKey chunk, osg::Node* node) {
  osg::ref_ptr range = new osg::LOD;
  range->addChild(node, nearest, farthest);
  const Vec2 corner{static_cast<float>(chunk.second), static_cast<float>(chunk.first)};
  range->setCenter(with_z((corner + Vec2{0.5F, 0.5F}) * chunk_size, 0));
  return range;
}

class LazyMesh : public osg::Group {
 public:
  explicit LazyMesh(std::function<Mesh()> build) : build_(std::move(build)) {}

  void traverse(osg::NodeVisitor& visitor) override {
    if (build_ && visitor.getVisitorType() == osg::NodeVisitor::CULL_VISITOR)
      addChild(std::exchange(build_, nullptr)().geometry());
    osg::Group::traverse(visitor);
  }

 private:
  std::function<Mesh()> build_;
};

template <class Array>
void assign(osg::Array* array, const auto& values) {
  static_cast<Array*>(array)->assign(values.begin(), values.end());
  array->dirty();
}

}  // namespace

std::vector<Triangle2D> triangles_of(const Shape& shape) {
  osg::TriangleFunctor<TriangleList> triangles;
  if (shape.rings.size() == 1 && is_convex(shape.rings.front())) {
    const Ring& ring = shape.rings.front();
    for (std::size_t i = 2; i < ring.size(); ++i) {
      triangles(with_z(ring[0], 0), with_z(ring[i - 1], 0), with_z(ring[i], 0));
    }
  } else if (!shape.empty()) {
    const osg::ref_ptr outline = new osg::Geometry;
    const osg::ref_ptr points = new osg::Vec3Array;
    outline->setVertexArray(points);
    for (const Ring& ring : shape.rings) {
      outline->addPrimitiveSet(new osg::DrawArrays(GL_POLYGON, static_cast<int>(points->size()),
                                                   static_cast<int>(ring.size())));
      for (const Vec2 point : ring) {
        points->push_back(with_z(point, 0));
      }
    }
    const osg::ref_ptr tessellator = new osgUtil::Tessellator;
    tessellator->setTessellationType(osgUtil::Tessellator::TESS_TYPE_GEOMETRY);
    tessellator->setTessellationNormal(osg::Z_AXIS);
    tessellator->retessellatePolygons(*outline);
    outline->accept(triangles);
  }
  return std::move(triangles.all);
}

Shape simplified(Shape shape, float tolerance) {
  for (Ring& ring : shape.rings) {
    // Starts the ring at an extreme point, which is certain to be a corner.
    std::ranges::rotate(ring, std::ranges::max_element(
                                  ring, {}, [](Vec2 point) { return point.x + 0.618F * point.y; }));
    Line closed = ring;
    closed.push_back(ring.front());
    Ring kept;
    douglas_peucker(closed, tolerance, kept);
    if (kept.size() > 2) ring = std::move(kept);
  }
  return shape;
}

std::uint32_t Mesh::add_vertex(const Vec3& point, const Vec3& normal) {
  points_.push_back(point);
  normals_.push_back(normal);
  colours_.push_back(colour);
  texcoords_.push_back(texcoord);
  return static_cast<std::uint32_t>(points_.size() - 1);
}

void Mesh::add_fan(std::size_t count) {
  const auto first = static_cast<std::uint32_t>(points_.size() - count);
  for (std::uint32_t last = first + 2; last < points_.size(); ++last) {
    add_triangle(first, last - 1, last);
  }
}

void Mesh::add_face(std::initializer_list<Vec3> corners) {
  const Vec3* corner = corners.begin();
  const Vec3 normal = normalised((corner[2] - corner[0]) ^ (*std::prev(corners.end()) - corner[1]));
  for (const Vec3& point : corners) {
    add_vertex(point, normal);
  }
  add_fan(corners.size());
}

void Mesh::add_shape(const Shape& shape, float z) {
  for (const auto& [a, b, c] : triangles_of(shape)) {
    add_face({with_z(a, z), with_z(b, z), with_z(c, z)});
  }
}

void Mesh::add_quad(const Segment& first, float first_z, const Segment& second, float second_z) {
  add_face({with_z(first.from, first_z), with_z(first.to, first_z), with_z(second.to, second_z),
            with_z(second.from, second_z)});
}

void Mesh::add_beam(const Segment& middle, float width, float low, float high) {
  const Vec2 aside = left_of(middle.direction()) * (width / 2);
  const Segment right{middle.from - aside, middle.to - aside};
  const Segment left{middle.from + aside, middle.to + aside};
  const Shape top{{{right.from, right.to, left.to, left.from}}};
  top.for_each_edge([&](const Segment& side) { add_wall(side, low, high); });
  add_quad(right, high, left, high);
}

void Mesh::add_line(const Vec3& from, const Vec3& to) {
  mode_ = GL_LINES;
  indices_.push_back(add_vertex(from, osg::Z_AXIS));
  indices_.push_back(add_vertex(to, osg::Z_AXIS));
}

void Mesh::add_outline(const Shape& shape, float z) {
  shape.for_each_edge(
      [&](const Segment& edge) { add_line(with_z(edge.from, z), with_z(edge.to, z)); });
}

void Mesh::add_point(const Vec3& point) {
  mode_ = GL_POINTS;
  indices_.push_back(add_vertex(point, osg::Z_AXIS));
}

osg::ref_ptr<osg::Geometry> Mesh::geometry(osg::StateSet* state) const {
  osg::ref_ptr geometry = new osg::Geometry;
  geometry->setStateSet(state);
  geometry->setUseDisplayList(false);
  geometry->setUseVertexBufferObjects(true);
  geometry->setVertexArray(new osg::Vec3Array);
  geometry->setNormalArray(new osg::Vec3Array, osg::Array::BIND_PER_VERTEX);
  geometry->setColorArray(new osg::Vec4Array, osg::Array::BIND_PER_VERTEX);
  geometry->setTexCoordArray(0, new osg::Vec4Array, osg::Array::BIND_PER_VERTEX);
  geometry->addPrimitiveSet(new osg::DrawElementsUInt);
  refill(*geometry);
  return geometry;
}

void Mesh::refill(osg::Geometry& geometry) const {
  set_visible(geometry, !empty());
  assign<osg::Vec3Array>(geometry.getVertexArray(), points_);
  assign<osg::Vec3Array>(geometry.getNormalArray(), normals_);
  assign<osg::Vec4Array>(geometry.getColorArray(), colours_);
  assign<osg::Vec4Array>(geometry.getTexCoordArray(0), texcoords_);
  auto& elements = static_cast<osg::DrawElementsUInt&>(*geometry.getPrimitiveSet(0));
  elements.setMode(mode_);
  elements.assign(indices_.begin(), indices_.end());
  elements.dirty();
  geometry.dirtyBound();
}

void add_horizon_plane(Mesh& mesh, Box hole, float z) {
  // The plane is made of rings of growing width, because haze is computed per vertex and would be
  // wrong across very deep triangles.
  for (int ring = 0; ring < 11; ++ring) {
    const Ring inner = Shape::of(hole).rings.front();
    hole = hole.grown(std::ldexp(100.0F, ring));
    const Ring outer = Shape::of(hole).rings.front();
    for (std::size_t side = 0; side < 4; ++side) {
      const std::size_t next = (side + 1) % 4;
      mesh.add_quad({outer[side], outer[next]}, z, {inner[side], inner[next]}, z);
    }
  }
}

ChunkKey chunk_at(Vec2 point) {
  return {floor_to_int(point.y / chunk_size), floor_to_int(point.x / chunk_size)};
}

NodePtr lazy_chunk(ChunkKey chunk, float nearest, float farthest, std::function<Mesh()> build) {
  const osg::ref_ptr range = make_lod(nearest, farthest, chunk, new LazyMesh(std::move(build)));
  range->setRadius(0.71F * chunk_size + 60);
  return range;
}

Mesh& ChunkedMesh::at(Vec2 point, const Colour& colour) {
  Mesh& mesh = chunks_[chunk_at(point)];
  mesh.colour = colour;
  return mesh;
}

void ChunkedMesh::clip_to_chunks(const Ring& polygon, const Colour& colour,
                                 const std::function<void(Mesh&, const Ring&)>& visit) {
  const Box bounds = Shape{{polygon}}.bounds();
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    const float border = (std::floor(bounds.low.*axis / chunk_size) + 1) * chunk_size;
    if (bounds.high.*axis <= border) continue;
    std::array<Ring, 2> parts;
    Shape{{polygon}}.for_each_edge([&](const Segment& edge) {
      const bool ends_beyond = edge.to.*axis >= border;
      if ((edge.from.*axis >= border) != ends_beyond) {
        Vec2 crossing = edge.at((border - edge.from.*axis) / (edge.to.*axis - edge.from.*axis));
        crossing.*axis = border;
        parts[0].push_back(crossing);
        parts[1].push_back(crossing);
      }
      parts.at(ends_beyond ? 1 : 0).push_back(edge.to);
    });
    clip_to_chunks(parts[0], colour, visit);
    return clip_to_chunks(parts[1], colour, visit);
  }
  visit(at(bounds.centre(), colour), polygon);
}

NodePtr ChunkedMesh::node(osg::StateSet* state, float nearest, float farthest) const {
  const osg::ref_ptr group = group_of({}, state);
  for (const auto& [chunk, mesh] : chunks_) {
    if (!mesh.empty()) group->addChild(make_lod(nearest, farthest, chunk, mesh.geometry()));
  }
  return group;
}

osg::ref_ptr<osg::Group> group_of(std::initializer_list<NodePtr> children, osg::StateSet* state) {
  osg::ref_ptr group = new osg::Group;
  group->setStateSet(state);
  for (const NodePtr& child : children) {
    group->addChild(child);
  }
  return group;
}

}  // namespace throng::viewer
