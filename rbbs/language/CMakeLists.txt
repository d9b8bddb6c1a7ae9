throng_embed(stock_rules ../stock.rules)
throng_library(rbbs_language
  SOURCES rule_file.cpp sentence.cpp words.cpp
  USES proto
  PRIVATE taocpp::pegtl)
