#pragma once

#include <list>

#include "base/error.h"
#include "viewer/studio/app/widgets.h"
#include "viewer/studio/files/project.h"

namespace throng::studio {

/// The state of one open editor.
struct Editor {
  enum class Page : std::uint8_t { form, file, script };

  int serial = 0;
  ItemType type = ItemType::scenario;
  std::string path;
  Page page = Page::form;
  /// The entry that is expanded in the form, and that has handles in the viewport.
  TomlPath selected_entry;
  bool scrolls_to_selected = false;
  /// Keys that the form shows although the file does not set them.
  std::set<TomlPath> revealed;
  /// The code field's last text, and the cursor's byte offset in it.
  std::string typed;
  std::size_t cursor = 0;
  bool shows_all_calls = false;
  double used_at = 0;
  bool is_closed = false;
};

/// The state that all of the studio's panels share.
class AppState {
 public:
  /// The ImGui payload type of a drag from the library. The payload is the item's path.
  static constexpr const char* item_payload_type = "item";

  AppState(const Path& folder, viewer::Gui& gui) : project(folder), widgets(gui) {}

  const Catalogue& catalogue() const { return project.catalogue(); }
  const Validator& validator() const { return project.validator(); }
  /// Call between frames. Closes the least recently used editors beyond `max_editors`.
  void refresh(std::size_t max_editors);

  /// Opens an editor for the item, or returns the one that is already open.
  Editor& open(const Item& item) { return open(item.type, item.path); }
  /// Opens an editor for an item that is not in the catalogue yet.
  Editor& open(ItemType type, const std::string& path);
  /// Opens the item's editor with `entry` expanded.
  void select_entry(const Item& item, const TomlPath& entry);
  /// Returns null if the item is not open.
  Editor* editor_of(const Item& item) { return find_by(editors, &Editor::path, item.path); }
  /// Returns the item that is being dragged from the library, or null.
  const Item* dragged() const;
  /// Returns the item that was dropped on the last control, if `is_wanted` accepts it, or null.
  const Item* dropped(const std::function<bool(const Item&)>& is_wanted) const;

  /// Runs `action`. If that throws, shows the error as a notice and returns false.
  bool try_run(const std::function<void()>& action);
  /// Like `try_run`, for an action that changes files.
  bool try_edit(const std::function<void()>& action);
  bool edit(const Item& item, const std::string& label,
            const std::function<void(TomlDocument&)>& change) {
    return try_edit([&] { project.edit(item, label, change); });
  }
  /// Appends an entry to a top-level list, and selects it. Empty `fields` mean the defaults.
  void add(const Item& item, const char* list, TomlDocument::Fields fields);
  /// An empty `value` removes the key.
  void set(const Item& item, const TomlPath& toml_path, const std::string& value);

  void set_notice(std::string notice) {
    notice_ = std::move(notice);
    notice_set_at_ = ImGui::GetTime();
  }
  /// Returns the last notice, or an empty string once it has expired.
  std::string notice() const {
    constexpr double seconds_shown = 20;
    return ImGui::GetTime() - notice_set_at_ < seconds_shown ? notice_ : "";
  }

  Project project;
  Widgets widgets;
  std::list<Editor> editors;
  /// The paths of the running scenario and of the workshop's object kind. Empty if there is none.
  std::string scenario, workshop_item;
  bool is_in_workshop = false;
  /// Whether a code field has the keyboard focus.
  bool is_in_code = false;

 private:
  /// Finds an item again by name. A stock item's path changes on its first edit, and on undo.
  void relocate(ItemType type, std::string& path) const;

  /// The paths of the scenarios that have run, most recent last.
  std::vector<std::string> scenarios_;
  bool has_edited_ = false;
  int editors_opened_ = 0;
  std::string notice_;
  double notice_set_at_ = 0;
};

}  // namespace throng::studio
