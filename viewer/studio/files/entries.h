// Edits that depend on the meaning of a file's entries.
#pragma once

#include <array>

#include "viewer/studio/files/forms.h"

namespace throng::studio {

/// Returns `stem`, with a number appended if an entry of `list` already has that name.
std::string unique_name(const TomlNode& list, const std::string& stem);

/// Appends an entry to a list, with `fields` or else the form's defaults, and makes its name
/// unique. Returns the new entry's path.
TomlPath add_entry(TomlDocument& document, const TomlPath& list, const Form& form,
                   TomlDocument::Fields fields = {});

/// Renames an entry of a top-level list, and updates the references to it in the same file. `form`
/// is the form of the whole file.
void rename_entry(TomlDocument& document, const Form& form, const TomlPath& entry,
                  const std::string& name);

/// Returns a label such as `crowd 2` for an entry of a top-level list.
std::string label_of(const TomlPath& entry);

/// The TOML source of a point's x, y and z.
using Axes = std::array<std::string, 3>;

/// `key` decides how a single number, or a missing value, expands to three axes.
Axes axes_at(const TomlDocument& document, const TomlPath& table, const std::string& key);
std::string toml_point(const Axes& axes, std::size_t count);
/// Adds `offset` to the TOML source of a number or of a formula over settings.
std::string add_to_formula(const std::string& source, double offset);

/// Connects an output to an input, or disconnects them if connected. Each is `object.port`.
void toggle_wire(TomlDocument& scenario, const std::string& from, const std::string& to);

}  // namespace throng::studio
