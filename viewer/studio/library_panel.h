#pragma once

#include "viewer/studio/app/app_state.h"

namespace throng::studio {

/// The list of all items, with the details and actions of the selected one.
class LibraryPanel {
 public:
  explicit LibraryPanel(AppState& app) : app_(app), widgets_(app.widgets) {}

  /// Call inside a pane.
  void show();

 private:
  enum class Action : std::uint8_t { create, clone, rename, remove };

  void show_undo_buttons();
  void show_list();
  void show_row(const Item& item);
  void show_details(const Item& item);
  void show_links(const char* title, const std::vector<const Item*>& items);
  void open_dialog(Action action, ItemType type, std::string name);
  void show_dialog();
  void warn_of_users(const Item& item);
  /// Throws InputError if the action fails.
  void perform_action();
  void create();
  void rename(const Item& item);

  AppState& app_;
  Widgets& widgets_;
  std::string search_;
  /// The selected item's path.
  std::string selected_;
  std::set<ItemType> collapsed_;

  /// The state of the dialog.
  Action action_ = Action::create;
  ItemType type_ = ItemType::scenario;
  std::string name_, error_;
  bool should_open_dialog_ = false;
};

}  // namespace throng::studio
