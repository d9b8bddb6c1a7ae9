#pragma once

#include "viewer/studio/desk.h"

namespace throng::studio {

/// The list of all items, with the details and actions of the selected one.
class LibraryPanel {
 public:
  explicit LibraryPanel(Desk& desk) : desk_(desk), widgets_(desk.widgets) {}

  /// Call inside a pane.
  void show();

 private:
  enum class Deed : std::uint8_t { create, clone, rename, remove };

  void show_history();
  void show_list();
  void show_row(const Item& item);
  void show_details(const Item& item);
  void show_links(const char* title, const std::vector<const Item*>& items);
  void ask(Deed deed, Sort sort, std::string name);
  void show_question();
  void warn_of_users(const Item& item);
  /// Throws InputError if the action fails.
  void carry_out();
  void create();
  void rename(const Item& item);

  Desk& desk_;
  Widgets& widgets_;
  std::string search_;
  /// The selected item's path.
  std::string marked_;
  std::set<Sort> folded_;

  /// The state of the dialog.
  Deed deed_ = Deed::create;
  Sort sort_ = Sort::scenario;
  std::string name_, refusal_;
  bool is_to_be_asked_ = false;
};

}  // namespace throng::studio
