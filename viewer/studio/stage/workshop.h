#pragma once

#include "viewer/studio/desk.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/stage/sketch.h"

namespace throng::studio {

/// Models a kind of object in 3D, where one stands alone.
class Workshop {
 public:
  Workshop(Desk& desk, Sketch& sketch) : desk_(desk), sketch_(sketch) {}

  /// Within the bar. `steering` is null until the run has started.
  void show_buttons(const Item& item, viewer::Steering* steering);
  /// The handles. This is in handles.cpp.
  void work_on(const Item& item, const smartobjects::Kind& kind, const viewer::Session& session);

 private:
  enum class Mode : std::uint8_t { move, turn, scale };

  /// One of an entry's points or sizes, in the making.
  struct Target {
    Address entry;
    std::string key;
    std::size_t axes = 3;
    /// What it comes to with the usual settings.
    Vec3 value;
  };

  /// The handle that is held, as it was when it was taken.
  struct Drag {
    Axes spelling;
    float value = 0;
    /// The pixels that the mouse has to go for one metre or one degree.
    Vec2 way;
  };

  void offer_additions(const Item& item);
  void offer_looks(const Item& item);
  void add(const Item& item, const char* list, Document::Fields fields);

  void show_part(const smartobjects::Part& part, const Address& entry, const osg::Matrixf& outer);
  void show_arrows(const Target& target, const osg::Matrixf& frame, Rgb colour);
  void show_rings(const Target& target, const Vec3& pivot, const osg::Matrixf& outer);
  /// `way` is how the handle moves in the city for a unit more on that axis.
  void drag(const Target& target, std::size_t axis, const Vec3& handle, const Vec3& way);
  void show_pin(const Address& entry, const std::string& name, const Vec3& point, Rgb colour);
  bool is_chosen(const Address& entry) const;

  Desk& desk_;
  Sketch& sketch_;
  Mode mode_ = Mode::move;
  bool snaps_ = true;
  int testers_ = 0;
  Drag drag_;

  /// These hold for one frame.
  const Item* item_ = nullptr;
  smartobjects::Values values_;
};

}  // namespace throng::studio
