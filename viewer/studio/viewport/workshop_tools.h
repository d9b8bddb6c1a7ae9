#pragma once

#include "viewer/studio/app/app_state.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/viewport/gizmos.h"

namespace throng::studio {

/// The workshop's buttons, and the handles that move, turn and scale an object kind's parts. These
/// are drawn from the file, so they follow the mouse at once, while the run catches up.
class WorkshopTools {
 public:
  WorkshopTools(AppState& app, Gizmos& gizmos) : app_(app), gizmos_(gizmos) {}

  /// Call inside the viewport's bar. `orders` is null until the run has started.
  void show_buttons(const Item& item, viewer::OrderSender* orders);
  /// Draws the handles and applies their drags.
  void update(const Item& item, const smartobjects::Kind& kind, const viewer::Session& session);

 private:
  enum class Mode : std::uint8_t { move, turn, scale };
  /// The position, rotation or size of an entry that a handle edits.
  struct Target {
    TomlPath entry;
    std::string key;
    std::size_t axes = 3;
    /// The key's value, evaluated with the kind's default settings.
    Vec3 value;
  };

  /// The state of the dragged handle at the start of the drag.
  struct Drag {
    Axes source;
    float value = 0;
    /// The mouse movement in pixels that corresponds to one metre or one degree.
    Vec2 mouse_per_unit;
  };

  void show_part(const smartobjects::Part& part, const TomlPath& entry, const osg::Matrixf& parent);
  void show_arrows(const Target& target, const osg::Matrixf& frame);
  void show_rings(const Target& target, const Vec3& pivot, const osg::Matrixf& parent);
  /// `dir` is the handle's movement in the world for one unit more on `axis`.
  void drag(const Target& target, std::size_t axis, const Vec3& handle, const Vec3& dir);
  bool is_selected(const TomlPath& entry) const {
    const Editor* editor = app_.editor_of(*item_);
    return editor != nullptr && editor->selected_entry == entry;
  }

  AppState& app_;
  Gizmos& gizmos_;
  Mode mode_ = Mode::move;
  bool snaps_ = true;
  int tester_count_ = 0;
  Drag drag_;

  /// `item_` and `values_` are valid for one frame.
  const Item* item_ = nullptr;
  smartobjects::Values values_;
};

}  // namespace throng::studio
