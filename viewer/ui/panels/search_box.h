#pragma once

#include "viewer/core/session/session.h"
#include "viewer/ui/gui/gui.h"

namespace throng::viewer {

/// Incremental search for places, streets, groups and people.
class SearchBox {
 public:
  void focus(Gui& gui) {
    wants_focus_ = true;
    gui.input.await_focus();
  }
  /// Call inside the toolbar.
  void show(Session& session, Gui& gui);

 private:
  struct Result {
    std::string name, kind;
    std::variant<const Landmark*, Subject> target;
  };

  void search(Session& session);
  void go_to_result(const Result& result, Session& session);
  void show_results(Session& session, Gui& gui, Vec2 corner);

  std::string text_;
  bool wants_focus_ = false;
  std::vector<Result> results_;
  std::size_t highlighted_ = 0;
  /// Whether the search for groups has been answered too. Enter takes effect only then.
  bool is_complete_ = true;
  bool is_entered_ = false;
};

}  // namespace throng::viewer
