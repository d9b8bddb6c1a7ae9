#pragma once

#include <list>

#include "base/error.h"
#include "viewer/studio/files/project.h"
#include "viewer/studio/widgets.h"

namespace throng::studio {

/// An item that is open, and how it is being looked at.
struct Editor {
  enum class Page : std::uint8_t { form, file, script };

  int serial = 0;
  Sort sort = Sort::scenario;
  std::string path;
  Page page = Page::form;
  /// What is unfolded in the form, and has handles in the city.
  Address chosen;
  bool scrolls_to_chosen = false;
  /// Keys that are shown although they are not set.
  std::set<Address> revealed;
  /// What the text field had last, and where its cursor is.
  std::string typed;
  std::size_t cursor = 0;
  bool shows_all_calls = false;
  double used_at = 0;
  bool is_closed = false;
};

/// What all of the studio's panels work on.
class Desk {
 public:
  /// What is dragged out of the library is an item's path.
  static constexpr const char* dragged_item = "item";

  Desk(const Path& folder, viewer::Gui& gui) : project(folder), widgets(gui) {}

  const Catalogue& catalogue() const { return project.catalogue(); }
  /// Between two frames. It keeps that many editors, those that were used last.
  void refresh(std::size_t most_editors);

  /// Or finds the editor that it has.
  Editor& open(const Item& item);
  /// For one that is not in the catalogue yet.
  Editor& open(Sort sort, const std::string& path);
  /// Opens it with that entry unfolded.
  void choose(const Item& item, const Address& entry);
  /// Null if it is not open.
  Editor* editor_of(const Item& item);
  /// What is being dragged out of the library, or null.
  const Item* dragged() const;
  /// What has been dropped on the last control, if it passes that test. Else null.
  const Item* dropped(const std::function<bool(const Item&)>& is_wanted) const;

  /// Returns false, and tells why, if the action fails.
  bool guard(const std::function<void()>& action);
  /// The same, for one that changes files.
  bool attempt(const std::function<void()>& action);
  bool edit(const Item& item, const std::string& label,
            const std::function<void(Document&)>& change);
  /// An empty value takes the key out.
  void set(const Item& item, const Address& address, const std::string& value);

  void tell(std::string notice);
  /// Empty once it is old.
  std::string notice() const;

  Project project;
  Widgets widgets;
  std::list<Editor> editors;
  /// The paths of what runs in the city and in the workshop. Empty for nothing.
  std::string scenario, model;
  bool is_in_workshop = false;
  /// The cursor is in some file's text.
  bool is_in_code = false;

 private:
  /// A stock item's path changes when it is first edited, and when that is undone.
  void follow(Sort sort, std::string& path) const;

  /// If its file has gone, as when a rename is undone, it goes back to the last that is there.
  void follow_the_scenario();

  /// Those that have run, with the latest last.
  std::vector<std::string> scenarios_;
  bool has_edited_ = false;
  int editors_opened_ = 0;
  std::string notice_;
  double told_at_ = 0;
};

}  // namespace throng::studio
