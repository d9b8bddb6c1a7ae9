// Edits that depend on the meaning of a file's entries.
#pragma once

#include <array>

#include "viewer/studio/files/forms.h"

namespace throng::studio {

/// Returns `stem`, with a number appended if an entry of `list` already has that name.
std::string free_name(const Node& list, const std::string& stem);

/// Appends an entry to a list, with `fields` or else the form's defaults, and makes its name
/// unique. Returns the new entry's path.
Address add_entry(Document& document, const Address& list, const Form& form,
                  Document::Fields fields = {});

/// Renames an entry of a top-level list, and updates the references to it in the same file. `form`
/// is the form of the whole file.
void rename_entry(Document& document, const Form& form, const Address& entry,
                  const std::string& name);

/// The TOML source of a point's x, y and z.
using Axes = std::array<std::string, 3>;

/// `key` decides how a single number, or a missing value, expands to three axes.
Axes axes_at(const Document& document, const Address& table, const std::string& key);
std::string spelt_point(const Axes& axes, std::size_t count);
/// Adds `by` to the TOML source of a number or of a formula over settings.
std::string shifted(const std::string& spelling, double by);

/// Connects an output to an input, or disconnects them if connected. Each is `object.port`.
void toggle_wire(Document& scenario, const std::string& from, const std::string& to);

}  // namespace throng::studio
