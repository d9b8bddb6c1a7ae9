#include "city/model/tile_mesh_check.h"

#include <DetourNavMesh.h>

#include <cstring>
#include <span>

#include "city/model/field_checks.h"

namespace throng::city {
namespace {

/// Detour's axes are east, up and north, measured from the tile's corner.
using MeshPoint = std::array<float, 3>;
/// The three corners of a triangle, as indices into its polygon's, and some flags.
using DetailTriangle = std::array<std::uint8_t, 4>;

/// The arrays in Detour's data, which follow each other in this order.
struct MeshArrays {
  dtMeshHeader header{};
  std::vector<MeshPoint> vertices;
  std::vector<dtPoly> polygons;
  /// Detour fills these when it loads the mesh.
  std::size_t link_count = 0;
  std::vector<dtPolyDetail> details;
  std::vector<DetailTriangle> triangles;
  std::vector<dtBVNode> tree;
};

template <class Item>
std::string_view take_bytes(std::string_view& rest, int count) {
  static_assert(sizeof(Item) % 4 == 0, "Detour pads each array to four bytes");
  expect(count > 0 && static_cast<std::size_t>(count) <= rest.size() / sizeof(Item),
         "its counts do not fit its size");
  const std::string_view bytes = rest.substr(0, count * sizeof(Item));
  rest.remove_prefix(bytes.size());
  return bytes;
}

template <class Item>
std::vector<Item> take_array(std::string_view& rest, int count) {
  const std::string_view bytes = take_bytes<Item>(rest, count);
  std::vector<Item> items(count);
  std::memcpy(items.data(), bytes.data(), bytes.size());
  return items;
}

MeshArrays arrays_in(std::string_view rest) {
  MeshArrays mesh{take_array<dtMeshHeader>(rest, 1).front()};
  const dtMeshHeader& header = mesh.header;
  expect(header.magic == DT_NAVMESH_MAGIC && header.version == DT_NAVMESH_VERSION,
         "is not in Detour's format");
  mesh.vertices = take_array<MeshPoint>(rest, header.vertCount);
  mesh.polygons = take_array<dtPoly>(rest, header.polyCount);
  mesh.link_count = take_bytes<dtLink>(rest, header.maxLinkCount).size() / sizeof(dtLink);
  mesh.details = take_array<dtPolyDetail>(rest, header.detailMeshCount);
  mesh.triangles = take_array<DetailTriangle>(rest, header.detailTriCount);
  mesh.tree = take_array<dtBVNode>(rest, header.bvNodeCount);
  expect(rest.empty() && header.detailVertCount == 0 && header.offMeshConCount == 0 &&
             header.offMeshBase == header.polyCount && header.detailMeshCount == header.polyCount,
         "its counts do not fit its size");
  return mesh;
}

void check_mesh_point(std::span<const float, 3> point) {
  constexpr float max_height = 10;
  expect_between("east", point[0], -tile_margin, tile_size + tile_margin);
  expect_between("up", point[1], 0, max_height);
  expect_between("north", point[2], -tile_margin, tile_size + tile_margin);
}

void check_mesh_header(const dtMeshHeader& header) {
  expect(header.x == 0 && header.y == 0 && header.layer == 0, "is not a mesh of its own");
  expect(header.polyCount < DT_EXT_LINK, "has too many polygons");
  check_part("bmin", [&] { check_mesh_point(header.bmin); });
  check_part("bmax", [&] { check_mesh_point(header.bmax); });
  expect(std::ranges::equal(header.bmin, header.bmax, std::less()), "has no extent");
  expect_between("bvQuantFactor", header.bvQuantFactor, 1, 100);
  expect_between("walkableHeight", header.walkableHeight, 0, 10);
  expect_between("walkableRadius", header.walkableRadius, 0, 10);
  expect_between("walkableClimb", header.walkableClimb, 0, 10);
}

void check_mesh_polygon(const dtPoly& polygon, const MeshArrays& mesh, std::size_t area_count) {
  expect_between("vertCount", polygon.vertCount, 3, DT_VERTS_PER_POLYGON);
  expect(polygon.getType() == DT_POLYTYPE_GROUND && polygon.flags == 1, "is not ground");
  expect(polygon.getArea() >= 1 && polygon.getArea() <= area_count, "has no tags");
  for (int corner = 0; corner < polygon.vertCount; ++corner) {
    expect(polygon.verts[corner] < mesh.vertices.size(), "has an unknown vertex");
    // A neighbour is a polygon's index plus one, or a flag and one of eight compass directions.
    const std::size_t neighbour = polygon.neis[corner];
    expect(neighbour <= mesh.polygons.size() || (neighbour ^ DT_EXT_LINK) < 8,
           "has an unknown neighbour");
  }
}

/// The detail mesh is a fan of each polygon's own corners.
void check_mesh_details(const MeshArrays& mesh) {
  std::size_t next = 0;
  std::size_t edges = 0;
  for (std::size_t index = 0; index < mesh.polygons.size(); ++index) {
    const dtPolyDetail& detail = mesh.details[index];
    const std::uint8_t corners = mesh.polygons[index].vertCount;
    expect(detail.vertCount == 0 && detail.triBase == next && detail.triCount == corners - 2 &&
               next + detail.triCount <= mesh.triangles.size(),
           "its detail meshes do not fit its polygons");
    for (const DetailTriangle& triangle :
         std::span(mesh.triangles).subspan(next, detail.triCount)) {
      expect(std::max({triangle[0], triangle[1], triangle[2]}) < corners,
             "a detail triangle has an unknown corner");
    }
    next += detail.triCount;
    edges += corners;
  }
  expect(edges <= mesh.link_count, "has no room for its links");
}

/// A leaf holds a polygon's index. Any other node holds minus the size of its subtree.
void check_mesh_tree(const MeshArrays& mesh) {
  expect(mesh.tree.size() <= 2 * mesh.polygons.size(), "its search tree is too large");
  std::ptrdiff_t nodes_left = std::ssize(mesh.tree);
  check_each("bvTree", mesh.tree, [&](const dtBVNode& node) {
    expect(node.i < std::ssize(mesh.polygons) && node.i >= -nodes_left, "points outside the mesh");
    --nodes_left;
  });
}

/// The pedestrian graph has a node for each pair of overlapping edges of two tiles, and a link for
/// each pair of nodes. So the edges on one side of a tile must not be piled up.
void check_mesh_border(const MeshArrays& mesh) {
  constexpr float tolerance = 0.04F;
  constexpr std::size_t max_edges_on_side = 1024;
  constexpr std::size_t max_overlapped = 4;
  std::array<std::vector<std::pair<float, float>>, 4> sides;
  for (const dtPoly& polygon : mesh.polygons) {
    for (int corner = 0; corner < polygon.vertCount; ++corner) {
      if ((polygon.neis[corner] & DT_EXT_LINK) == 0) continue;
      const MeshPoint& from = mesh.vertices[polygon.verts[corner]];
      const MeshPoint& to = mesh.vertices[polygon.verts[(corner + 1) % polygon.vertCount]];
      for (std::size_t side = 0; side < sides.size(); ++side) {
        const std::size_t across = side < 2 ? 0 : 2;
        const float border = side % 2 == 0 ? 0 : tile_size;
        if (std::max(std::abs(from[across] - border), std::abs(to[across] - border)) < tolerance)
          sides.at(side).emplace_back(std::minmax(from[2 - across], to[2 - across]));
      }
    }
  }
  for (std::vector<std::pair<float, float>>& edges : sides) {
    expect(edges.size() <= max_edges_on_side, "has too many edges on its border");
    std::ranges::sort(edges);
    for (std::size_t index = max_overlapped; index < edges.size(); ++index) {
      expect(edges[index - max_overlapped].second < edges[index].first + tolerance,
             "the edges on its border overlap");
    }
  }
}

}  // namespace

void check_tile_mesh(const TileMesh& mesh) {
  expect(mesh.tags.size() < DT_MAX_AREAS, "has too many kinds of ground");
  check_each("tags", mesh.tags, [](GroundTags tags) {
    expect(tags != 0 && (tags & tag::named) < tag::closed, "has a tag that no compiled ground has");
  });
  if (mesh.data.empty()) return;
  check_part("data", [&] {
    const MeshArrays arrays = arrays_in(mesh.data);
    check_mesh_header(arrays.header);
    check_each("verts", arrays.vertices, [](const MeshPoint& point) { check_mesh_point(point); });
    check_each("polys", arrays.polygons, [&](const dtPoly& polygon) {
      check_mesh_polygon(polygon, arrays, mesh.tags.size());
    });
    check_mesh_details(arrays);
    check_mesh_tree(arrays);
    check_mesh_border(arrays);
  });
}

}  // namespace throng::city
