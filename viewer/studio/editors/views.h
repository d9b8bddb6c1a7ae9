// The views that make up an editor. Each is implemented in a file of its own.
#pragma once

#include "agentlib/mind/library/parts.h"
#include "viewer/studio/app/app_state.h"
#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/text/highlighting.h"

namespace throng::studio {

/// An item and its editor, valid for one frame. The views that need state of their own extend it.
struct EditorContext {
  AppState& app;
  Editor& editor;
  const Item& item;
  Widgets& widgets = app.widgets;

  void edit(const std::string& label, const std::function<void(TomlDocument&)>& change) const {
    app.edit(item, label, change);
  }
  const TomlNode& at(const TomlPath& toml_path) const { return item.root().at(toml_path); }
};

void show_editor(AppState& app, Editor& editor, const Box& box);

/// For `show_form` and `show_field`, the item must have a document.
void show_form(const EditorContext& context);
/// Shows one key of the table at `table`. The key's type must not be `table`.
void show_field(const EditorContext& context, const FormKey& key, const TomlPath& table);

/// `path` is either the item's own file or its script.
void show_code(const EditorContext& context, const std::string& path, Language language);

/// Shows a blueprint's diagram, the weights of its processes, and its attributes.
void show_blueprint(const EditorContext& context);

/// Shows the list at `schedule` on a 24-hour timeline.
void show_schedule(const EditorContext& context, const TomlPath& schedule);

/// The keys that files use, in the order of proto::Adjustment::Aspect.
inline constexpr std::array<const char*, 4> aspect_names{"value", "optimum", "tolerance", "weight"};

struct SliderChange {
  /// An index into `aspect_names`.
  std::size_t aspect = 0;
  float number = 0;
};

/// One slider for an attribute's value, optimum and tolerance. Returns a change while dragged.
std::optional<SliderChange> attribute_slider(Widgets& widgets, const std::string& name,
                                             const mind::Attribute& attribute, float least,
                                             float most);

}  // namespace throng::studio
