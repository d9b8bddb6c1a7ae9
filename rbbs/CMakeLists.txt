throng_library(rbbs_language SOURCES sentence.cpp USES base schemas PRIVATE taocpp::pegtl)
throng_library(rbbs SOURCES rbbs_service.cpp wording.cpp USES rbbs_language proto)
