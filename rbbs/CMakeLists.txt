add_subdirectory(language)
add_subdirectory(engine)

throng_library(rbbs
  SOURCES completion.cpp desk.cpp gatekeeper.cpp help.cpp inquiries.cpp rbbs_service.cpp
          directory.cpp rule_watch.cpp wording.cpp mind_wording.cpp
  USES rule_engine proto)
