throng_embed(studio_forms forms.toml)
throng_embed(studio_templates templates/*)
throng_embed(script_manual ${PROJECT_SOURCE_DIR}/docs/scripts.md ${PROJECT_SOURCE_DIR}/docs/mind-scripts.md)

# The parts of the studio that need no window.
throng_library(studio_files
  SOURCES catalogue.cpp checks.cpp diagram.cpp document.cpp document_edits.cpp entries.cpp
          folder.cpp forms.cpp ground.cpp highlighting.cpp mentions.cpp modelling.cpp project.cpp
          script_help.cpp suggestions.cpp toml_text.cpp
  USES mind_library object_kinds rbbs_language region)
