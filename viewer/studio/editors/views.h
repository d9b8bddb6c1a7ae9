// What an editor is made of. Each part is in a file of its own.
#pragma once

#include "agentlib/mind/library/parts.h"
#include "viewer/studio/desk.h"
#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/highlighting.h"

namespace throng::studio {

/// One item in its editor, for one frame.
struct Sheet {
  Desk& desk;
  Editor& editor;
  const Item& item;

  Widgets& widgets() const { return desk.widgets; }
  const Node& at(const Address& address) const { return item.root().at(address); }
};

/// Left of each field.
inline constexpr float label_width = 96;

void show_editor(Desk& desk, Editor& editor, const Box& box);

/// These two need the item to have a document.
void show_form(const Sheet& sheet);
/// A key that holds no tables, of the table at that address.
void show_field(const Sheet& sheet, const Key& key, const Address& table);

/// `path` is the item's file or its script.
void show_code(const Sheet& sheet, const std::string& path, Language language);

/// Its diagram, the weights of its processes, and its attributes.
void show_blueprint(const Sheet& sheet);

/// The list at that address on a day's timeline.
void show_day(const Sheet& sheet, const Address& schedule);

/// In order of proto::Adjustment::Aspect, and as files call them.
inline constexpr std::array<const char*, 4> aspect_names{"value", "optimum", "tolerance", "weight"};

struct Nudge {
  /// A position in `aspect_names`.
  std::size_t aspect = 0;
  float number = 0;
};

/// One slider for an attribute's value, optimum and tolerance. Returns what is being dragged.
std::optional<Nudge> attribute_slider(Widgets& widgets, const std::string& name,
                                      const mind::Attribute& attribute, float least, float most);

}  // namespace throng::studio
