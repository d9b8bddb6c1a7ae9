#pragma once

#include "viewer/studio/desk.h"

namespace throng::studio {

/// The list of all items, and what can be done with the one that is marked.
class LibraryPanel {
 public:
  explicit LibraryPanel(Desk& desk) : desk_(desk), widgets_(desk.widgets) {}

  /// Within a pane.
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
  /// Throws InputError.
  void carry_out();
  void create();
  void rename(const Item& item);

  Desk& desk_;
  Widgets& widgets_;
  std::string search_;
  /// A path.
  std::string marked_;
  std::set<Sort> folded_;

  /// The question that is being asked.
  Deed deed_ = Deed::create;
  Sort sort_ = Sort::scenario;
  std::string name_, refusal_;
  bool is_to_be_asked_ = false;
};

}  // namespace throng::studio
