// Edits that know what the entries of a file mean.
#pragma once

#include <array>

#include "viewer/studio/files/forms.h"

namespace throng::studio {

/// The stem if no entry has that name, and else the stem and a number.
std::string free_name(const Node& list, const std::string& stem);

/// Adds one to a list, with those fields or else what its form gives a new one. Its name is made
/// unique. Returns its address.
Address add_entry(Document& document, const Address& list, const Form& form,
                  Document::Fields fields = {});

/// Gives an entry of a list at the file's top another name, and has all in the file follow that
/// names it. `form` is the whole file's.
void rename_entry(Document& document, const Form& form, const Address& entry,
                  const std::string& name);

/// A point's coordinates, as they are spelt.
using Axes = std::array<std::string, 3>;

/// `key` decides what one number alone, or none, stands for.
Axes axes_at(const Document& document, const Address& table, const std::string& key);
std::string spelt_point(const Axes& axes, std::size_t count);
/// A number or a sum of settings, with that much added.
std::string shifted(const std::string& spelling, double by);

/// Connects an output to an input, or parts them if they are connected. Each is `object.port`.
void toggle_wire(Document& scenario, const std::string& from, const std::string& to);

}  // namespace throng::studio
