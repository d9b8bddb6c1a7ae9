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

  struct Dialog {
    Action action = Action::create;
    ItemType type = ItemType::scenario;
    std::string name, error;
    /// Whether the dialog has yet to be opened.
    bool is_new = true;
  };

  void show_undo_buttons();
  void show_list();
  void show_row(const Item& item);
  void show_details(const Item& item);
  void show_links(const char* title, const std::vector<const Item*>& items);
  void show_dialog();
  void warn_of_users(const Item& item);
  /// Throws InputError if the action fails.
  void perform_action();
  void rename(const Item& item, const std::string& name);

  AppState& app_;
  Widgets& widgets_;
  std::string search_;
  /// The selected item's path.
  std::string selected_;
  std::set<ItemType> collapsed_;
  Dialog dialog_{.is_new = false};
};

}  // namespace throng::studio
