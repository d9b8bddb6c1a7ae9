#pragma once

#include "viewer/studio/files/project_folder.h"

namespace throng::studio {

/// Lists the files that the studio edits, and those that they name, such as maps and meshes.
std::vector<Path> inputs_of(const ProjectFolder& folder);

}  // namespace throng::studio
