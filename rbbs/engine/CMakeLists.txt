throng_library(rule_engine
  SOURCES book.cpp deeds.cpp doubts.cpp engine.cpp explanation.cpp judge.cpp knowledge.cpp library.cpp
          matching.cpp resolver.cpp vocabulary.cpp
  USES rbbs_language)
