#pragma once

#include "viewer/studio/viewport/workshop_handles.h"

namespace throng::studio {

/// The workshop's buttons, which add parts to an object kind, write its plans and try it out.
class WorkshopBar {
 public:
  WorkshopBar(AppState& app, WorkshopHandles& handles) : app_(app), handles_(handles) {}

  /// Call inside the viewport's bar. `orders` is null until the run has started.
  void show(const Item& item, viewer::OrderSender* orders);

 private:
  AppState& app_;
  WorkshopHandles& handles_;
  int tester_count_ = 0;
};

}  // namespace throng::studio
