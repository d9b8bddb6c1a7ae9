#pragma once

#include "viewer/studio/desk.h"
#include "viewer/studio/files/ground.h"
#include "viewer/studio/stage/sketch.h"

namespace throng::studio {

/// The tools for editing the running scenario on its map.
class MapTools {
 public:
  MapTools(Desk& desk, Sketch& sketch) : desk_(desk), sketch_(sketch) {}

  /// Call inside the viewport's bar.
  void show_buttons();
  /// The scenario must have a document.
  void work_on(const Item& scenario, const viewer::Session& session);

 private:
  enum class Tool : std::uint8_t { select, crowd, place, object, paint, rub_out, wire };

  /// An entry of the scenario that has a position on the map.
  struct Mark {
    Address entry;
    std::string name;
    Rgb colour = 0;
    Point pin;
    std::vector<std::vector<Point>> rings;
    /// In degrees. Set only for an entry that has an `at` point, such as an object.
    std::optional<double> heading;
  };

  Vec3 in_the_city(Point point) const;
  std::optional<Point> pointed_at() const;
  void outline(const std::vector<std::vector<Point>>& rings, Rgb colour, Point shift = {}) const;
  Document::Fields on_this_level(Document::Fields fields) const;

  // These are defined in map_markers.cpp.

  void find_marks();
  void show_mark(const Mark& mark);
  void turn_by_handle(const Mark& mark);
  void move(const Mark& mark, Point by);
  void connect_ports();

  void draw_on_the_ground();
  void finish_drawing();
  void add(const char* list, const char* form, Document::Fields fields);
  void add_object(const std::string& kind, Point at, double heading);
  void paint_stroke();

  Desk& desk_;
  Sketch& sketch_;
  Tool tool_ = Tool::select;
  std::string kind_ = "bench";
  std::string tag_ = "avoid";
  float brush_ = 2;

  /// `scenario_`, `session_` and `height_` are valid for one frame.
  const Item* scenario_ = nullptr;
  const viewer::Session* session_ = nullptr;
  float height_ = 0;

  std::shared_ptr<const Document> marked_;
  std::vector<Mark> marks_;
  /// The mouse's path on the ground since the button was pressed.
  std::vector<Point> stroke_;
};

}  // namespace throng::studio
